import type { Facts } from "../compiler/facts.ts";
import type { Model } from "../models/model.ts";
import type { Call, Expression, FunctionSummary } from "../summaries/summary.ts";
import type { AtomTable } from "./atoms.ts";
import type { ProgramIndex } from "./program-index.ts";
import type { TermTable } from "./terms.ts";
import type { Demand, Environment, FunctionTerm, Outcome, Self, Step, Value } from "./value.ts";

/** The state of solving one project, and its mutually recursive operations. */
export interface Analysis {
  readonly facts: Facts;
  readonly index: ProgramIndex;
  readonly atoms: AtomTable;
  readonly terms: TermTable;
  /** Set while a call path is rebuilt. */
  tracer: Tracer | undefined;
  /** Returns a value that may depend on the parameters of the functions around `expression`. */
  evaluate(expression: Expression, self: Self, demand: Demand): Value;
  apply(step: Step, value: Value, demand: Demand): Value;
  substitute(value: Value, environment: Environment, demand: Demand): Value;
  /** Returns the solution for one function, in terms of its parameters. */
  getOutcome(term: FunctionTerm, outcome: Outcome): Value;
  /** Returns the least fixed point of `compute`, which `keys` identify. */
  solve(keys: readonly unknown[], compute: () => Value, options?: CellOptions): Value;
  getModel(call: Call): Model;
  /** Returns `self` if it can affect the code in `owner`. */
  restrictSelf(self: Self, owner: FunctionSummary): Self;
}

interface CellOptions {
  /** Defaults to `all`. */
  readonly demand?: Demand;
  /** The value if the solution is empty. */
  readonly fallback?: Value;
  /** It is a part of one function's body, so a tracer computes it again. */
  readonly isLocal?: boolean;
}

export interface Tracer {
  /** Computes the value of a call, a `throw` or another effect, and marks the traced error as coming from there. */
  mark(expression: Expression, compute: () => Value, outcome: Outcome): Value;
  onOutcome(term: FunctionTerm, outcome: Outcome, value: Value): void;
  solveLocally(key: object, compute: () => Value): Value;
}
