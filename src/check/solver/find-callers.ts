// Finds the calls of a function of the project.
import { createCall, getItems } from "../summaries/expressions.ts";
import type { Call, FunctionSummary } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";

export function findCallers(analysis: Analysis, summary: FunctionSummary): Call[] {
  return [...findNamedCallers(analysis, summary), ...findIterationCallers(analysis, summary)];
}

/** Returns the call that each `items.forEach(callback)` or `items.map(callback)` makes of `summary`. */
function findIterationCallers({ index, facts, terms }: Analysis, summary: FunctionSummary): Call[] {
  const callsByCallback = terms.intern(["iterations by callback"], () =>
    Map.groupBy(
      ["forEach", "map", "flatMap"].flatMap((name) => index.getCalls(name)),
      ({ args: [callback] }) => callback && index.resolve(callback),
    ),
  );
  return terms.intern(["iterations", summary], () =>
    (callsByCallback.get(summary) ?? []).flatMap((call) =>
      call.callee.kind === "access" && facts.getSymbol(call.calleeSite)?.origin === "standard"
        ? createCall(call, summary, [getItems(call.callee.object)])
        : [],
    ),
  );
}

/** Returns the calls that name `summary` and may reach it. */
function findNamedCallers(analysis: Analysis, summary: FunctionSummary): Call[] {
  const { index } = analysis;
  const { name, thisOwner } = summary;
  const classes =
    name === "constructor" && thisOwner?.kind === "class"
      ? [thisOwner, ...index.getSubclasses(thisOwner)]
      : undefined;
  const names = classes ? ["super", ...classes.map((each) => each.name)] : [name];
  const getConstructor = (ancestors: readonly { constructorFunction: unknown }[]): unknown =>
    ancestors.find((each) => each.constructorFunction)?.constructorFunction;

  return [...new Set(names.flatMap((each) => (each ? index.getCalls(each) : [])))].filter((call) => {
    if (call.callee.kind === "super") {
      const caller = call.owner.thisOwner;
      return caller?.kind === "class" && getConstructor(index.getAncestors(caller).slice(1)) === summary;
    }
    const target = index.resolve(call.callee);
    if (classes) return target.kind === "class" && getConstructor(index.getAncestors(target)) === summary;
    if (target.kind === "function") return target === summary;
    const { callee } = analysis.getModel(call);
    const value =
      callee &&
      analysis.solve(["callee", call], () =>
        analysis.substitute(analysis.evaluate(callee, undefined, "all"), "global", "all"),
      );
    return value?.terms.some((term) => term.kind === "function" && term.summary === summary);
  });
}
