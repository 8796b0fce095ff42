// Rebuilds the shortest call path to an error, after solving. Only the functions on the way are evaluated again.
import { getOrCreate } from "../memoize.ts";
import { getName } from "../summaries/expressions.ts";
import type { Expression, Site } from "../summaries/summary.ts";
import type { Analysis, Tracer } from "./analysis.ts";
import type { Atom, TraceMark } from "./atoms.ts";
import { computeOutcome } from "./evaluate.ts";
import { EMPTY, type FunctionTerm, type Outcome, type Term, type Value } from "./value.ts";

export interface PathStep {
  readonly site: Site;
  /** Such as `calls charge` or `throws SOLD_OUT`. */
  readonly action: string;
}

interface Visit {
  readonly mark: TraceMark;
  readonly previous: Visit | undefined;
}

const ALL_LAYERS = 31n;

function holdsBit(term: Term, mask: bigint): boolean {
  return (
    term.kind === "step" &&
    ((term.step.kind === "guard" && (term.step.bits & mask) !== 0n) || holdsBit(term.operand, mask))
  );
}

/** Returns a function that finds the path by which the error `bit` gets into the value of `compute`. */
export function createPathFinder(analysis: Analysis): (compute: () => Value, bit: bigint) => PathStep[] {
  const { atoms } = analysis;
  /** Marked copies of the error need bits only during one evaluation, so the bits are reused. */
  const spareBits: bigint[] = [];
  const marksByError = new Map<bigint, Map<object, TraceMark[]>>();

  /** Returns the marks of the copies of the error that survive to the result of `compute`. */
  function findMarks(compute: () => Value, bit: bigint): TraceMark[] {
    const [[atom]] = atoms.list(bit) as [[Atom, bigint]];
    const localValues = new Map<object, Value>();
    let sources: [FunctionTerm, Outcome][] = [];
    let usedCount = 0;
    const tracer: Tracer = {
      onOutcome(term, outcome, { bits, terms }) {
        if (bits & (bit * ALL_LAYERS) || terms.some((each) => holdsBit(each, bit)))
          sources.push([term, outcome]);
      },
      solveLocally(key, computeLocally) {
        if (localValues.has(key)) return localValues.get(key) as Value;
        localValues.set(key, EMPTY);
        const value = computeLocally();
        localValues.set(key, value);
        return value;
      },
      mark(expression, computeValue, outcome) {
        const outerSources = sources;
        sources = [];
        const value = computeValue();
        const mark = {
          site: (expression as { site: Site }).site,
          action: describeAction(expression, sources.length > 0, outcome, atom),
          sources,
        };
        sources = outerSources;
        // An error that a call only returns is marked where it is thrown.
        const found =
          value.bits &
          (bit * (outcome === "thrown" || outcome === "signaled" ? ALL_LAYERS : ALL_LAYERS - 1n));
        if (!found || (expression.kind !== "nothing" && "ignore" in expression && expression.ignore))
          return { ...value, bits: value.bits ^ found };
        const copy = (spareBits[usedCount++] ??= atoms.add(atom));
        atoms.replace(copy, { ...atom, mark });
        return { ...value, bits: (value.bits ^ found) | ((found / bit) * copy) };
      },
    };
    analysis.tracer = tracer;
    const { bits } = compute();
    analysis.tracer = undefined;
    const marks = atoms.list(bits).flatMap(([{ mark }]) => mark ?? []);
    // An unmarked copy comes from no call that is written, such as the call of the operation's own function.
    return bits & (bit * ALL_LAYERS) && sources.length > 0
      ? [...marks, { site: sources[0]?.[0].summary.site as Site, action: "", sources }]
      : marks;
  }

  return (compute, bit) => {
    const cache = getOrCreate(marksByError, bit, () => new Map<object, TraceMark[]>());
    const seen = new Set<object>();
    const queue: Visit[] = findMarks(compute, bit).map((mark) => ({ mark, previous: undefined }));
    // The search is breadth-first, and `queue` grows while it is iterated.
    const last =
      queue.values().find((visit) => {
        for (const [term, outcome] of visit.mark.sources) {
          const key = analysis.terms.intern(["traced", outcome, term], () => ({}));
          if (seen.has(key)) continue;
          seen.add(key);
          const marks = getOrCreate(cache, key, () =>
            findMarks(() => computeOutcome(analysis, term, outcome), bit),
          );
          for (const mark of marks) queue.push({ mark, previous: visit });
        }
        return visit.mark.sources.length === 0;
      }) ?? queue.at(-1);
    const path: PathStep[] = [];
    for (let visit = last; visit; visit = visit.previous) if (visit.mark.action) path.push(visit.mark);
    return path.reverse();
  };
}

function describeAction(
  expression: Expression,
  hasSources: boolean,
  outcome: Outcome,
  { error }: Atom,
): string {
  if (expression.kind !== "call") return `throws ${error?.code}`;
  const name = getName(expression.callee) ?? "a function";
  const action = /^[gs]et /.test(name) ? `uses ${name.slice(4)}` : `calls ${name}`;
  if (hasSources) return action;
  if (name === "reject") return `rejects with ${error?.code}`;
  return outcome === "signaled"
    ? `passes ${error?.code} to ${name}`
    : `${action}, which can throw ${error?.code}`;
}
