// Replaces the parameters in a value with a call's arguments, or with those of every caller.
import type { Parameter } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import { mayReach } from "./conditions.ts";
import { findCallers } from "./find-callers.ts";
import { getArgument } from "./invoke.ts";
import { findBinding } from "./terms.ts";
import {
  type Demand,
  EMPTY,
  type Environment,
  fromBits,
  fromTerm,
  MARKERS,
  merge,
  mergeEach,
  type Step,
  type Term,
  type Value,
} from "./value.ts";

/** Past these sizes, a cell's new objects and closures lose detail, and then its new symbolic terms their parameters. */
const MAX_BOUND_TERMS = 16;
const MAX_SYMBOLIC_TERMS = 64;

export function getOperandDemand(step: Step, demand: Demand): Demand {
  switch (step.kind) {
    case "extract":
    case "wrap":
    case "boundary":
    case "unresolved":
      return "failures";
    case "unresolve":
      return step.isSink ? "all" : "failures";
    case "strip":
    case "items":
    case "carry":
    case "concrete":
    case "narrow":
    case "ignore":
      return demand;
    default:
      return "all";
  }
}

export function substitute(
  analysis: Analysis,
  value: Value,
  environment: Environment,
  demand: Demand,
): Value {
  if (!environment || value.terms.length === 0) return value;
  return mergeEach(
    value.terms,
    (term) => substituteTerm(analysis, term, environment, demand),
    fromBits(value.bits),
  );
}

function substituteTerm(analysis: Analysis, term: Term, environment: Environment, demand: Demand): Value {
  if (term.kind === "function" || term.kind === "object")
    return fromTerm(analysis.terms.rebindClosure(term, environment));
  if (term.kind === "parameter") {
    const binding = findBinding(environment, term.owner);
    if (binding === "global") return getEveryArgument(analysis, term, demand);
    return binding ? getArgument(analysis, binding, term, demand) : fromTerm(term);
  }
  if (term.kind !== "step") return fromTerm(term);
  const { step, operand } = term;
  if (step.kind === "guard") {
    const binding = findBinding(environment, step.statement.owner);
    if (!binding) return fromTerm(term);
    return binding === "global" || mayReach(analysis, step.statement, binding.call)
      ? fromBits(step.bits)
      : EMPTY;
  }
  const value = substituteTerm(analysis, operand, environment, getOperandDemand(step, demand));
  return value === EMPTY ? EMPTY : analysis.apply(rebindStep(analysis, step, environment), value, demand);
}

function rebindStep({ terms }: Analysis, step: Step, environment: Environment): Step {
  if (step.kind === "invoke") {
    const bound = terms.rebindCall(step.bound, environment);
    return terms.intern(["invoke", step.outcome, bound], () => ({ ...step, bound }));
  }
  if (step.kind !== "key" || (step.object.kind !== "object" && step.object.kind !== "function")) return step;
  const object = terms.rebindClosure(step.object, environment);
  return terms.intern(["key", step.access, object], () => ({ ...step, object }));
}

/** Returns the arguments for `parameter` at all the calls that name its function. */
function getEveryArgument(analysis: Analysis, parameter: Parameter, demand: Demand): Value {
  const compute = (): Value => {
    const value = mergeEach(findCallers(analysis, parameter.owner), (call) =>
      analysis.substitute(
        getArgument(analysis, analysis.terms.bindCall(call, undefined), parameter, demand),
        "global",
        demand,
      ),
    );
    // A framework may call the function too, as dependency injection does.
    return demand === "all" && findCallers(analysis, parameter.owner).length > 0
      ? merge(value, MARKERS.open)
      : value;
  };
  return analysis.solve(
    ["arguments", demand, parameter],
    compute,
    demand === "all" ? { fallback: MARKERS.unknown } : {},
  );
}

/** Bounds the number of terms in a cell, at the cost of precision. */
export function widen(analysis: Analysis, value: Value, previous: Value, demand: Demand): Value {
  if (value.terms.length + previous.terms.length <= MAX_BOUND_TERMS) return value;
  const existing = new Set(previous.terms);
  let count = existing.size;
  const widenTerm = (term: Term): Value => {
    if (existing.has(term) || ++count <= MAX_BOUND_TERMS) return fromTerm(term);
    // The members of an unknown object are found by its type.
    if (term.kind === "object" || term.kind === "literal") return MARKERS.unknown;
    if (term.kind === "collection") return MARKERS.open;
    if (term.kind === "function")
      return fromTerm(
        term.environment
          ? analysis.terms.rebindClosure(analysis.terms.getClosure(term.summary, term.self), "global")
          : term,
      );
    if (term.kind !== "step") return fromTerm(term);
    return count > MAX_SYMBOLIC_TERMS
      ? widen(analysis, substituteTerm(analysis, term, "global", demand), previous, demand)
      : fromTerm(forgetArguments(analysis, term));
  };
  return mergeEach(value.terms, widenTerm, fromBits(value.bits));
}

/** Keeps the callee of each call in `term` symbolic, and makes its arguments global. */
function forgetArguments(
  analysis: Analysis,
  term: Extract<Term, { kind: "step" | "parameter" }>,
): typeof term {
  if (term.kind === "parameter") return term;
  let { step } = term;
  if (step.kind === "invoke" && step.bound.environment)
    step = rebindStep(
      analysis,
      { ...step, bound: analysis.terms.bindCall(step.bound.call, step.bound.self) },
      "global",
    );
  return analysis.terms.getStepTerm(step, forgetArguments(analysis, term.operand));
}
