// Applies a callee's solution to a call.
import { createLibraryModel } from "../models/library-model.ts";
import { getSite } from "../summaries/expressions.ts";
import type { Call, ClassSummary, Parameter, Site } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import { getCollectionContents } from "./collections.ts";
import { getEntryError } from "./typed-values.ts";
import {
  type BoundCall,
  type Demand,
  EMPTY,
  fromTerm,
  type FunctionTerm,
  MARKERS,
  merge,
  mergeEach,
  type Outcome,
  type Step,
  type Term,
  type Value,
} from "./value.ts";

const TO_REJECTION: Step = { kind: "wrap", layer: "rejected" };
const REJECTIONS: Step = { kind: "extract", layer: "rejected" };

const getDemand = (outcome: Outcome): Demand => (outcome === "all" ? "all" : "failures");

export function invoke(analysis: Analysis, callee: Value, outcome: Outcome, bound: BoundCall): Value {
  let result = EMPTY;
  for (const term of callee.terms) result = merge(result, invokeTerm(analysis, term, outcome, bound));
  return result;
}

function invokeTerm(analysis: Analysis, term: Term, outcome: Outcome, bound: BoundCall): Value {
  switch (term.kind) {
    case "function":
      return invokeFunction(analysis, term, outcome, bound);
    case "class":
      return construct(analysis, term.summary, term.summary, outcome, bound);
    case "instance": {
      // This is `super(…)`, and the instance is `this`.
      const { callee, owner } = bound.call;
      return callee.kind === "super"
        ? constructBase(analysis, owner.thisOwner as ClassSummary, term.summary, outcome, bound)
        : EMPTY;
    }
    case "constructor":
      return outcome === "all" || outcome === "failures" ? analysis.atoms.getError(term.entry) : EMPTY;
    case "parameter":
    case "step":
      return analysis.apply(
        analysis.terms.intern(["invoke", outcome, bound], (): Step => ({ kind: "invoke", outcome, bound })),
        fromTerm(term),
        "all",
      );
    case "collection": {
      const { terms } = getCollectionContents(analysis, term, "all");
      return invoke(
        analysis,
        { bits: 0n, terms: terms.filter(({ kind }) => kind !== "collection") },
        outcome,
        bound,
      );
    }
    case "next":
    case "resolve":
    case "reject":
      return outcome === "signaled" ? getSignal(analysis, term.kind, bound) : EMPTY;
    case "external":
    case "unknown":
    case "input":
    case "imported":
    case "operation":
      return invokeByType(analysis, term, outcome, bound);
    default:
      return EMPTY;
  }
}

function invokeFunction(analysis: Analysis, term: FunctionTerm, outcome: Outcome, bound: BoundCall): Value {
  const { summary, self, environment } = term;
  const open = environment ? analysis.terms.getClosure(summary, self) : term;
  const value = analysis.getOutcome(open, outcome);
  if (value.terms.length === 0) return value;
  // The substitution may call a callback that leads back here, so it has a cell of its own.
  const compute = (): Value =>
    analysis.substitute(
      analysis.getOutcome(open, outcome),
      analysis.terms.extend(environment, summary, bound),
      getDemand(outcome),
    );
  return analysis.solve(["application", outcome, term, bound], compute, {
    isLocal: true,
    demand: getDemand(outcome),
  });
}

function construct(
  analysis: Analysis,
  summary: ClassSummary,
  self: ClassSummary,
  outcome: Outcome,
  bound: BoundCall,
): Value {
  if (outcome === "all") return analysis.terms.getClassValue("instance", self);
  if (outcome === "failures") return EMPTY;
  const { initializer, constructorFunction } = summary;
  const ownValue = mergeEach([initializer, constructorFunction], (method) =>
    method
      ? invokeFunction(
          analysis,
          analysis.terms.getClosure(method, analysis.restrictSelf(self, method), "global"),
          outcome,
          bound,
        )
      : EMPTY,
  );
  return constructorFunction
    ? ownValue
    : merge(ownValue, constructBase(analysis, summary, self, outcome, bound));
}

function constructBase(
  analysis: Analysis,
  summary: ClassSummary,
  self: ClassSummary,
  outcome: Outcome,
  bound: BoundCall,
): Value {
  const [, base] = analysis.index.getAncestors(summary);
  return base && !analysis.index.getAncestors(base).includes(summary)
    ? construct(analysis, base, self, outcome, bound)
    : EMPTY;
}

/** Returns the argument of `bound` for the parameter at `index`. */
export function getArgument(
  analysis: Analysis,
  bound: BoundCall,
  parameter: Pick<Parameter, "index" | "isRest"> & { site?: Site },
  demand: Demand,
): Value {
  const { call, self, environment } = bound;
  const { index, isRest, site } = parameter;
  if (call.form === "entry")
    return site && demand === "all"
      ? analysis.terms.intern(["input", site], () => fromTerm({ kind: "input", site }))
      : EMPTY;
  const args = call.args.slice(
    Math.min(index, call.spreadIndex),
    isRest || index >= call.spreadIndex ? undefined : index + 1,
  );
  return analysis.substitute(
    mergeEach(args, (argument) => analysis.evaluate(argument, self, demand)),
    environment,
    demand,
  );
}

/** An error for `next` is in the direct layer, and one that rejects a promise in the rejected layer. */
function getSignal(analysis: Analysis, sink: "next" | "resolve" | "reject", bound: BoundCall): Value {
  const { call } = bound;
  const site = (call.args[0] && getSite(call.args[0])) ?? call.site;
  const step =
    sink === "resolve"
      ? REJECTIONS
      : analysis.terms.intern(["errors", site], (): Step => ({ kind: "errors", site }));
  const getErrors = (): Value =>
    analysis.apply(
      step,
      getArgument(analysis, bound, { index: 0, isRest: false }, sink === "resolve" ? "failures" : "all"),
      "failures",
    );
  if (sink !== "next") return analysis.apply(TO_REJECTION, getErrors(), "failures");
  return analysis.tracer?.mark(call, getErrors, "signaled") ?? getErrors();
}

/** Calls a function whose body is not known. */
function invokeByType(analysis: Analysis, term: Term, outcome: Outcome, bound: BoundCall): Value {
  const { facts, atoms } = analysis;
  const { call, self, environment } = bound;
  const isCallback = call.form === "callback";
  if (isCallback && term.kind === "external") return outcome === "all" ? MARKERS.external : EMPTY;
  const ownSite = term.kind === "imported" || term.kind === "operation" ? term.site : undefined;
  let callable = facts.getCallable(ownSite ?? call.calleeSite);
  if (term.kind === "operation" && callable.kind === "function")
    callable = facts.getCallable(call.calleeSite);

  if (callable.kind !== "function") {
    const errors = mergeEach(callable.entries, (entry) => getEntryError(analysis, entry, call.site));
    if (callable.kind === "constructor") return outcome === "all" || outcome === "failures" ? errors : EMPTY;
    if (outcome === "signaled" || outcome === "thrown")
      return outcome === "thrown" && callable.result === "value" ? errors : EMPTY;
    const layer = callable.result === "promise" ? "rejected" : "iterated";
    const deferred =
      callable.result === "value" ? EMPTY : { bits: atoms.wrap(errors.bits, layer), terms: [] };
    return outcome === "all" ? merge(deferred, MARKERS.unknown) : deferred;
  }

  if (callable.isNext) return outcome === "signaled" ? getSignal(analysis, "next", bound) : EMPTY;
  const isLibrary =
    callable.origin !== undefined && callable.origin !== "project" && callable.origin !== "hidden";
  const reason = isLibrary
    ? undefined
    : getUnresolvedReason(analysis, term, callable.origin, call, ownSite ?? call.calleeSite);
  const unresolved = reason && outcome === "thrown" ? atoms.getUnresolved(call.site, reason) : EMPTY;
  if (!isLibrary && outcome === "all") return MARKERS.unknown;
  if (isCallback || call.form === "entry" || (!isLibrary && !reason)) return unresolved;
  // A function that cannot be followed may still call its callbacks.
  const isPackageCallback =
    term.kind === "external" || (isLibrary && analysis.index.resolve(call.callee).kind === "parameter");
  const model = analysis.terms.intern(["library", isPackageCallback, call], () =>
    createLibraryModel(analysis.index, call, call.calleeSite, isPackageCallback),
  );
  const modeled = model[outcome === "thrown" || outcome === "signaled" ? outcome : "result"];
  const demand = getDemand(outcome);
  return modeled
    ? merge(unresolved, analysis.substitute(analysis.evaluate(modeled, self, demand), environment, demand))
    : unresolved;
}

function getUnresolvedReason(
  { facts }: Analysis,
  term: Term,
  origin: string | undefined,
  call: Call,
  site: Site,
): string | undefined {
  if (
    origin === "hidden" ||
    (origin && term.kind !== "unknown" && term.kind !== "input" && facts.getSymbol(site)?.isFunction)
  )
    return "the function has only a declaration";
  // The errors of a function that the operation's caller passes in are the caller's.
  if (origin) return term.kind === "input" ? undefined : "the function cannot be traced";
  const { shapes, isUnresolved } = facts.getType(site);
  if (isUnresolved) return "the compiler cannot resolve what it calls";
  if (call.form === "callback" && !shapes.includes("function")) return undefined;
  return shapes.includes("any") ? "it calls a value of type any" : "the function cannot be traced";
}
