// The model of a library function that has no rule. It follows from the function's type signature.
import type { Shape } from "../compiler/facts.ts";
import type { ProgramIndex } from "../solver/program-index.ts";
import {
  EXTERNAL,
  getDirectErrors,
  getIterationErrors,
  getRejections,
  getRetainedErrors,
  getSite,
  getThrown,
  operate,
  toRejection,
  toRetained,
  unite,
} from "../summaries/expressions.ts";
import type { Call, Expression, Operator, Site } from "../summaries/summary.ts";
import { LibraryCall, type Model } from "./model.ts";

export const PASSED_TO_PACKAGE = "it passes the error to a package";
const RETAINED_CALLBACK = "a package retains a function that throws, and may run it later";
const CONCRETE: Operator = { kind: "concrete" };
/** Options objects nest callbacks no deeper. */
const MAX_OPTIONS_DEPTH = 3;

export const isPrimitive = ({ kind }: Expression): boolean =>
  kind === "nothing" || kind === "literal" || kind === "test";

/** @param mayBeFunction The parameter accepts a function, so the argument's type is worth querying. */
export function isFunction(index: ProgramIndex, argument: Expression, mayBeFunction: boolean): boolean {
  const target = index.resolve(argument);
  if (target.kind === "function") return true;
  if (target.kind === "union")
    return target.operands.some((operand) => isFunction(index, operand, mayBeFunction));
  if (target.kind === "array") return target.items.some((item) => isFunction(index, item, mayBeFunction));
  const site =
    mayBeFunction &&
    (target.kind !== "reference" || target.variable) &&
    target.kind !== "object" &&
    getSite(argument);
  return !!site && index.facts.getType(site).shapes.includes("function");
}

/** Most values are plain data, and querying the type is much cheaper than tracing them. */
export function mayHoldFailure({ facts }: ProgramIndex, expression: Expression): boolean {
  const site = getSite(expression);
  if (!site) return true;
  const { shapes, itemShapes } = facts.getType(site);
  return [...shapes, ...itemShapes].some(
    (shape) => shape === "promise" || shape === "error" || shape === "iterable" || shape === "generic",
  );
}

/** Returns the values inside the object and array literals of `argument`. */
export function flattenLiterals(
  index: ProgramIndex,
  argument: Expression,
  maxDepth = MAX_OPTIONS_DEPTH,
): Expression[] {
  const target = index.resolve(argument);
  if (maxDepth === 0 || (target.kind !== "object" && target.kind !== "array"))
    return isPrimitive(argument) ? [] : [argument];
  const parts =
    target.kind === "array"
      ? target.items
      : [...target.members.map(({ expression }) => expression), ...target.spreads];
  return parts.flatMap((part) => flattenLiterals(index, part, maxDepth - 1));
}

/** True if the value of `expression` is cheap to trace, and may have been built at the top level of a module. */
function mayRetainCallback(index: ProgramIndex, expression: Expression): boolean {
  if (expression.kind === "access")
    return expression.object.kind === "this" || index.resolve(expression) !== expression;
  return expression.kind === "call"
    ? !isInsideFunction(expression)
    : expression.kind === "reference" && !!expression.variable;
}

/** A class's field initializers count as top-level code. */
function isInsideFunction({ owner }: Call): boolean {
  return (
    !!owner.parent &&
    (owner.thisOwner?.kind !== "class" || owner.site.index > (owner.thisOwner.initializer?.site.index ?? 0))
  );
}

/** @param isCallback The callee is a function that a package passed to the project's code, such as `done`. */
export function createLibraryModel(index: ProgramIndex, call: Call, site: Site, isCallback = false): Model {
  const { facts } = index;
  const library = new LibraryCall(call);
  const isStandard = facts.getSymbol(site)?.origin === "standard";
  const receiver = isStandard ? undefined : library.receiver;
  const { parameters, result, throwsArgument } = call.args.every(isPrimitive)
    ? { parameters: [], result: [], throwsArgument: false }
    : facts.getSignature(site);
  const accepts = (i: number, ...shapes: Shape[]): boolean =>
    (parameters[i] ?? parameters.at(-1) ?? []).some((shape) => shapes.includes(shape));

  const functions: Expression[] = [];
  const boundObjects: Expression[] = [];
  const values: Expression[] = [];
  const carried: Expression[] = [];
  const errors: Expression[] = [];
  for (const [i, argument] of call.args.entries()) {
    const parts = flattenLiterals(index, argument);
    const callbacks = parts.filter((part) =>
      isFunction(index, part, part === argument && accepts(i, "function")),
    );
    if (callbacks.length > 0 && returnsSameMembers(index, call, argument, result))
      boundObjects.push(argument);
    else functions.push(...callbacks);
    if (callbacks.includes(argument) || parts.length === 0) continue;
    values.push(...parts);
    carried.push(
      accepts(i, "promise", "generic", "error", "iterable") && mayHoldFailure(index, argument)
        ? argument
        : operate(CONCRETE, argument),
    );
    if (accepts(i, "iterable")) errors.push(getIterationErrors(argument));
    if (throwsArgument) errors.push(getDirectErrors(argument));
    else if (isCallback)
      errors.push(operate({ kind: "unresolve", site: call.site, reason: PASSED_TO_PACKAGE }, argument));
  }

  const stored = isStandard
    ? []
    : [library.receiver, ...values].filter((value) => mayRetainCallback(index, value));
  const retained = unite(...stored.map(getRetainedErrors));
  errors.push(retained);

  // A function that returns a function wraps its callbacks, and does not call them.
  const isWrapper = result.includes("function") && !result.includes("promise");
  const callbacks = (isWrapper ? [] : functions).map((callback) => library.invoke(callback, EXTERNAL));
  errors.push(
    ...callbacks
      .flatMap((callback) => [getThrown(callback), isStandard ? undefined : getIterationErrors(callback)])
      .filter((each) => each !== undefined),
  );
  const thrown = unite(...errors);
  const isAsync = result.includes("promise");
  const isBuilder = !isStandard && !isAsync && !isInsideFunction(call);
  return library.complete({
    ...(!isAsync && { thrown }),
    result: unite(
      !(isWrapper && functions.length > 0) && EXTERNAL,
      isAsync && toRejection(thrown),
      isBuilder &&
        toRetained(
          unite(
            retained,
            operate(
              { kind: "unresolve", site: call.site, reason: RETAINED_CALLBACK },
              unite(...callbacks.flatMap((callback) => [getThrown(callback), getRejections(callback)])),
            ),
          ),
        ),
      ...(isWrapper ? functions : callbacks),
      ...boundObjects,
      operate({ kind: "carry", site: call.site }, unite(operate(CONCRETE, receiver), ...carried)),
    ),
  });
}

/** True if `call` returns an object with the functions of `argument`, as one that binds them does. */
function returnsSameMembers(
  { facts }: ProgramIndex,
  call: Call,
  argument: Expression,
  result: readonly Shape[],
): boolean {
  const [first] = argument.kind === "object" ? argument.members : [];
  return (
    !!first?.name &&
    !result.includes("promise") &&
    !result.includes("undefined") &&
    facts.hasProperty(call.site, first.name)
  );
}
