import type { ProgramIndex } from "../solver/program-index.ts";
import type { Expression } from "../summaries/summary.ts";

/** The functions that store their second argument under the property that their first names. */
const SETTERS = [
  ["hono", "set"],
  ["fastify", "decorate"],
  ["fastify", "decorateRequest"],
  ["fastify", "decorateReply"],
] as const;

/** Returns the values that the project gives to a framework to store under the property `name`. */
export function getKeyedValues(index: ProgramIndex, name: unknown): readonly Expression[] {
  return SETTERS.flatMap(([packageName, setter]) =>
    index.getCalls(setter).flatMap(({ calleeSite, args: [key, value] }): Expression | [] => {
      const constant = key && index.resolve(key);
      const isMatch =
        constant?.kind === "literal" &&
        constant.value === name &&
        index.facts.getSymbol(calleeSite)?.packageName === packageName;
      return isMatch && value ? { kind: "global", expression: value } : [];
    }),
  );
}
