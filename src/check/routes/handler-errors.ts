// Calls the functions of a registration as their framework does.
import type { Analysis } from "../solver/analysis.ts";
import { invoke } from "../solver/invoke.ts";
import { fromBits, fromTerm, mergeEach, type Term, type Value } from "../solver/value.ts";
import { createCall, createMarker, EXTERNAL, getSite, NOTHING } from "../summaries/expressions.ts";
import type { Registration } from "./frameworks/framework.ts";
import { getEscapingErrors } from "./subject.ts";

const UNKNOWN = createMarker("unknown");
const NEXT = createMarker("next");

/** Returns the errors that escape from `handlers`, in the direct layer. */
export function getHandlerErrors(
  analysis: Analysis,
  { call, hasErrorCallback, errorHandlerArity }: Registration,
  { bits, terms }: Value,
): Value {
  const { atoms } = analysis;
  const callback = hasErrorCallback ? NEXT : UNKNOWN;
  const getTermErrors = (term: Term): Value => {
    if (term.kind === "unknown") return atoms.getUnresolved(call.site, "the function cannot be traced");
    // The error that an error handler receives is checked where it is thrown.
    const isErrorHandler = term.kind === "function" && term.summary.parameters.length === errorHandlerArity;
    const bound = analysis.terms.intern(["entry", isErrorHandler, hasErrorCallback, call], () =>
      analysis.terms.bindCall(
        createCall(call, NOTHING, [isErrorHandler ? EXTERNAL : UNKNOWN, UNKNOWN, callback, callback]),
        undefined,
      ),
    );
    return getEscapingErrors(
      analysis,
      (outcome) => invoke(analysis, fromTerm(term), outcome, bound),
      !!hasErrorCallback,
    );
  };
  return mergeEach(
    terms,
    getTermErrors,
    fromBits(atoms.extract(bits, "direct") | atoms.extract(bits, "retained")),
  );
}

/**
 * True if the last handler of `registration` may pass the request on. It is then a declaration, a router, a package's
 * middleware on a wildcard path, or a function that calls `next()`.
 * @param lastValue The value of the last of its `handlers`.
 */
export function mayCallNext(
  { index, facts }: Analysis,
  { name, handlers }: Registration,
  lastValue: Value,
): boolean {
  const last = lastValue.terms.findLast(({ kind }) => kind !== "collection" && kind !== "open");
  if (last?.kind === "external") {
    const site = getSite(handlers.at(-1) ?? NOTHING);
    return name.includes("*") || (!!site && facts.hasProperty(site, "use"));
  }
  if (last?.kind !== "function") return last?.kind === "declaration";
  return last.summary.calls.some(({ callee, args }) => {
    const target = args.length === 0 ? index.resolve(callee) : undefined;
    return target?.kind === "parameter" && target.owner === last.summary;
  });
}
