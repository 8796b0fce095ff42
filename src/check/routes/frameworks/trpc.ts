import type { ProgramIndex } from "../../solver/program-index.ts";
import { getName, NOTHING } from "../../summaries/expressions.ts";
import type { Access, Call, Expression } from "../../summaries/summary.ts";
import type { Framework, Registration } from "./framework.ts";

/** A builder that derives from itself would be a type error, so only that has a longer chain. */
const MAX_CHAIN_LENGTH = 100;
const STEP_METHODS: readonly unknown[] = ["use", "input", "output", "errors"];

/** A formatter sees only the steps after its `.errors()`. Earlier ones belong to the previous formatter, or to the root's. */
export const trpc: Framework = {
  packageNames: ["@trpc/server"],
  names: ["query", "mutation", "subscription"],
  read(call, { name: type, parentName }, index) {
    if (parentName !== "ProcedureBuilder" || call.callee.kind !== "access") return [];
    const name = `${type} ${index.facts.getOperationName(call.site)}`;
    const chain: Call[] = [];
    const errors: Expression = collectSteps(index, call.callee.object, chain)
      ? NOTHING
      : { kind: "unresolved", site: call.site, reason: "the procedure's builder cannot be traced" };
    const routes: Registration[] = [];
    let steps: Call[] = [call];
    const createRoute = (): Registration => ({
      kind: "route",
      call,
      name,
      handlers: steps.flatMap(({ args }) => args),
      errors,
    });
    for (const step of chain) {
      steps.push(step);
      if (getName(step.callee) !== "errors") continue;
      routes.push(createRoute());
      steps = [];
    }
    if (routes.length === 0) return [createRoute()];
    const shared = steps.map((step): Registration => ({
      kind: "shared",
      call: step,
      name: "a step before .errors()",
      handlers: step.args,
    }));
    return [...routes, ...shared];
  },
};

/** Adds the steps of the builder `expression` to `steps`, last first. Returns false if it is not traced to `t.procedure`. */
function collectSteps(
  index: ProgramIndex,
  expression: Expression | undefined,
  steps: Call[],
  path: readonly Expression[] = [],
): boolean {
  const builder = expression && path.length < MAX_CHAIN_LENGTH ? index.resolve(expression) : undefined;
  // A property that is found by its name may lead back to itself.
  if (!builder || path.includes(builder)) return false;
  const collect = (next: Expression | undefined): boolean =>
    collectSteps(index, next, steps, [...path, builder]);
  if (builder.kind === "access") return isRoot(index, builder) || collect(findOnlyValue(index, builder));
  if (builder.kind !== "call" || builder.callee.kind !== "access") return false;
  const { name, object } = builder.callee;
  if (STEP_METHODS.includes(name)) steps.push(builder);
  const isArgumentTraced = (name !== "concat" && name !== "unstable_concat") || collect(builder.args[0]);
  return collect(object) && isArgumentTraced;
}

function isRoot({ facts }: ProgramIndex, { name, site }: Access): boolean {
  return name === "procedure" && facts.getSymbol(site)?.packageName === "@trpc/server";
}

/** Returns the value of the project's only property with the name of `access`, such as a class's field. */
function findOnlyValue(index: ProgramIndex, { name }: Access): Expression | undefined {
  const members = name ? index.getMembers(name) : [];
  return members.length === 1 ? members[0]?.expression : undefined;
}
