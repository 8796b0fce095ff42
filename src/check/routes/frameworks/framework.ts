import { HTTP_METHODS } from "../../models/http-methods.ts";
import type { SymbolFacts } from "../../compiler/facts.ts";
import type { ProgramIndex } from "../../solver/program-index.ts";
import type { Call, Expression } from "../../summaries/summary.ts";

/** A call that gives functions to a framework. */
export interface Registration {
  /** `shared` is middleware that applies to many routes. */
  readonly kind: "route" | "shared";
  readonly call: Call;
  readonly name: string;
  /** The middleware, hooks, handlers and declarations. */
  readonly handlers: readonly Expression[];
  /** The third parameter is a function that takes an error, such as `next`. */
  readonly hasErrorCallback?: boolean;
  /** A handler with this many parameters receives an error as its first. */
  readonly errorHandlerArity?: number;
  /** Errors that have another source than a call of `handlers`, such as a schema's transform. */
  readonly errors?: Expression;
  /** If the last handler calls `next()`, the request continues in a later registration. */
  readonly mayFallThrough?: boolean;
  /** The call is a route only if a declaration is among `handlers`. */
  readonly needsDeclaration?: boolean;
}

/** How one framework's registrations are written. */
export interface Framework {
  readonly packageNames: readonly string[];
  /** The names of the functions that may register something. */
  readonly names: readonly string[];
  readonly read: (call: Call, symbol: SymbolFacts, index: ProgramIndex) => Registration[];
}

export function getText(index: ProgramIndex, expression: Expression | undefined): string | undefined {
  const constant = expression && index.resolve(expression);
  if (constant?.kind === "array") return constant.items.map((item) => getText(index, item)).join();
  return constant?.kind === "literal" && typeof constant.value === "string" ? constant.value : undefined;
}

/** Returns the text of the property `name` of an object literal. */
export function getOptionText(
  index: ProgramIndex,
  options: Expression | undefined,
  name: string,
): string | undefined {
  const object = options && index.resolve(options);
  return getText(
    index,
    object?.kind === "object" ? object.members.find((member) => member.name === name)?.expression : undefined,
  );
}

/** Returns the path of `call`, or of the earlier call in its chain that has one. */
function getPath(index: ProgramIndex, call: Call): string | undefined {
  const previous = call.callee.kind === "access" ? call.callee.object : undefined;
  return getText(index, call.args[0]) ?? (previous?.kind === "call" ? getPath(index, previous) : undefined);
}

export function formatRouteName(method: string | undefined, path: string | undefined): string {
  return `${method?.toUpperCase() ?? "ALL"} ${path ?? "(computed path)"}`;
}

/** Reads `app.get(path, ...handlers)` or `app.use(...handlers)`. */
export function readMethodCall(call: Call, name: string, index: ProgramIndex): Registration[] {
  if (call.args.every(({ kind }) => kind === "literal")) return [];
  const isShared = !HTTP_METHODS.includes(name);
  const routeName = isShared ? "shared middleware" : formatRouteName(name, getPath(index, call));
  return [
    { kind: isShared ? "shared" : "route", call, name: routeName, handlers: call.args, mayFallThrough: true },
  ];
}
