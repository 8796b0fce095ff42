// One written call may register many routes: in a function that forwards its parameters, or in a loop over a table.
import type { Analysis } from "../solver/analysis.ts";
import { findCallers } from "../solver/find-callers.ts";
import { type Environment, fromTerm, isSymbolic, type SymbolicTerm, type Value } from "../solver/value.ts";
import { NOTHING } from "../summaries/expressions.ts";
import type { Call, Expression, FunctionSummary } from "../summaries/summary.ts";

/** A wrapper that forwards more often than this is most likely recursive. */
const MAX_FORWARDING_DEPTH = 4;

export interface Expansion {
  /** The outermost call. */
  readonly call: Call;
  /** Evaluates an expression of the innermost call, with the arguments of `call`. */
  readonly evaluate: (expression: Expression) => Value;
  /** The bindings of the functions between the two calls, innermost first. */
  readonly environments: readonly Environment[];
}

function getOwner(term: SymbolicTerm): FunctionSummary {
  return term.kind === "parameter" ? term.owner : getOwner(term.operand);
}

function evaluateIn(analysis: Analysis, expression: Expression, environments: readonly Environment[]): Value {
  return environments.reduce(
    (value, environment) => analysis.substitute(value, environment, "all"),
    analysis.evaluate(expression, undefined, "all"),
  );
}

function createExpansion(analysis: Analysis, call: Call, environments: readonly Environment[]): Expansion {
  return { call, environments, evaluate: (each) => evaluateIn(analysis, each, [...environments, "global"]) };
}

function bindCaller({ terms }: Analysis, callee: FunctionSummary, caller: Call): Environment {
  return terms.extend(undefined, callee, terms.bindCall(caller, undefined));
}

/** If `expression` depends on a parameter of a function around `call`, returns each caller of that function instead. */
export function expandForwarding(
  analysis: Analysis,
  call: Call,
  expression: Expression,
  environments: readonly Environment[] = [],
): Expansion[] {
  const symbolic = evaluateIn(analysis, expression, environments).terms.find(isSymbolic);
  const wrapper = symbolic && environments.length < MAX_FORWARDING_DEPTH && getOwner(symbolic);
  const callers = wrapper ? findCallers(analysis, wrapper) : [];
  if (!wrapper || callers.length === 0) return [createExpansion(analysis, call, environments)];
  return callers.flatMap((caller) =>
    // An inline callback of `forEach` is reported at its own registration.
    expandForwarding(analysis, caller.form === "callback" ? call : caller, expression, [
      ...environments,
      bindCaller(analysis, wrapper, caller),
    ]),
  );
}

/** If `handler` calls the function that contains `declaration`, as `errors("SOLD_OUT")` may, binds that call's arguments. */
export function bindFactory(
  analysis: Analysis,
  expansion: Expansion,
  handler: Expression,
  declaration: Call,
): Expansion {
  const { index } = analysis;
  const target = index.resolve(handler);
  const caller = (target.kind === "array" ? target.items : [target])
    .map((item) => index.resolve(item))
    .find((item) => item.kind === "call" && index.resolve(item.callee) === declaration.owner);
  if (caller?.kind !== "call") return expansion;
  const environment = bindCaller(analysis, declaration.owner, caller);
  return createExpansion(analysis, expansion.call, [environment, ...expansion.environments]);
}

/** In `app.get(row.path, row.errors, row.run)`, returns an expansion for each row, so that their members stay paired. */
export function splitByRow(
  analysis: Analysis,
  expansion: Expansion,
  expressions: readonly Expression[],
): Expansion[] {
  const accesses = expressions
    .map((each) => analysis.index.resolve(each))
    .filter((each) => each.kind === "access");
  const table = accesses.find((access, i) =>
    accesses.slice(0, i).some(({ object }) => isSameExpression(object, access.object)),
  )?.object;
  const terms = table ? expansion.evaluate(table).terms : [];
  const rows = terms.filter(({ kind }) => kind !== "collection" && kind !== "open");
  if (rows.length < 2 || rows.some(({ kind }) => kind !== "object" && kind !== "instance"))
    return [expansion];
  const expansions = rows.map((row): Expansion => ({
    ...expansion,
    evaluate(expression) {
      const target = analysis.index.resolve(expression);
      return target.kind === "access" && isSameExpression(target.object, table)
        ? analysis.substitute(analysis.apply(target, fromTerm(row), "all"), "global", "all")
        : expansion.evaluate(expression);
    },
  }));
  // Outside a collection, objects with different members may be the parts of one, as with `Object.assign`.
  const getShape = ({ evaluate }: Expansion): string =>
    accesses.map((access) => evaluate(access).terms.length > 0).join();
  const isTable =
    terms.some(({ kind }) => kind === "collection") || new Set(expansions.map(getShape)).size === 1;
  return isTable ? expansions : [expansion];
}

function isSameExpression(a: Expression | undefined, b: Expression | undefined): boolean {
  if (a?.kind === "reference" && b?.kind === "reference")
    return a.variable === b.variable && !a.variable?.isReassigned;
  if (a?.kind !== "access" || b?.kind !== "access") return a === b && a !== NOTHING;
  return a.name === b.name && isSameExpression(a.key, b.key) && isSameExpression(a.object, b.object);
}
