import type { Facts } from "../compiler/facts.ts";
import { getOrCreate, memoize } from "../memoize.ts";
import { createModel } from "../models/create-model.ts";
import type { Call } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import { applyStep } from "./apply-step.ts";
import { AtomTable } from "./atoms.ts";
import { computeOutcome, evaluate } from "./evaluate.ts";
import { Cell, Fixpoint } from "./fixpoint.ts";
import { ProgramIndex } from "./program-index.ts";
import { substitute, widen } from "./substitute.ts";
import { TermTable } from "./terms.ts";
import type { Demand, FunctionTerm, Outcome, Value } from "./value.ts";

/** The work limit. Real services need about two evaluations for each call in their source. */
const EVALUATIONS_PER_CALL = 500;
const MIN_EVALUATIONS = 1_000_000;

export function createAnalysis(facts: Facts, onProgress: () => void): Analysis {
  const index = new ProgramIndex(facts);
  const terms = new TermTable();
  const callCount = index.files.reduce((sum, { calls }) => sum + calls.length, 0);
  const fixpoint = new Fixpoint(Math.max(MIN_EVALUATIONS, callCount * EVALUATIONS_PER_CALL), onProgress);
  const createCells = (): Map<FunctionTerm, Cell> => new Map();
  const outcomeCells: Record<Outcome, Map<FunctionTerm, Cell>> = {
    thrown: createCells(),
    signaled: createCells(),
    all: createCells(),
    failures: createCells(),
  };

  function createCell(compute: () => Value, demand: Demand, fallback?: Value): Cell {
    return new Cell((previous) => widen(analysis, compute(), previous, demand), fallback);
  }

  /** The solution that all callers share must have none of a tracer's marks. */
  function read(cell: Cell): Value {
    const { tracer } = analysis;
    analysis.tracer = undefined;
    const value = fixpoint.read(cell);
    analysis.tracer = tracer;
    return value;
  }

  const analysis: Analysis = {
    facts,
    index,
    terms,
    atoms: new AtomTable(),
    tracer: undefined,
    evaluate: (expression, self, demand) => evaluate(analysis, expression, self, demand),
    apply: (step, value, demand) => applyStep(analysis, step, value, demand),
    substitute: (value, environment, demand) => substitute(analysis, value, environment, demand),
    getOutcome(term, outcome) {
      const value = read(
        getOrCreate(outcomeCells[outcome], term, () =>
          createCell(() => computeOutcome(analysis, term, outcome), outcome === "all" ? "all" : "failures"),
        ),
      );
      analysis.tracer?.onOutcome(term, outcome, value);
      return value;
    },
    solve(keys, compute, options) {
      const cell = terms.intern(keys, () => createCell(compute, options?.demand ?? "all", options?.fallback));
      return options?.isLocal && analysis.tracer ? analysis.tracer.solveLocally(cell, compute) : read(cell);
    },
    getModel: memoize((call: Call) => createModel(index, call)),
    restrictSelf(self, { thisOwner }) {
      if (!self || thisOwner?.kind !== "class" || index.getSubclasses(thisOwner).length === 0)
        return undefined;
      return index.getAncestors(self).includes(thisOwner) ? self : undefined;
    },
  };
  return analysis;
}
