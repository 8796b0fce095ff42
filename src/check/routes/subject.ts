import type { ErrorFacts } from "../compiler/facts.ts";
import type { Analysis } from "../solver/analysis.ts";
import { fromBits, type Outcome, type Value } from "../solver/value.ts";
import type { Call } from "../summaries/summary.ts";

/** Something whose errors are compared with a contract. */
export interface Subject {
  /** A `route` has a declaration, and an `undeclared` one has none. An `unregistered` declaration has no route. */
  readonly kind: "operation" | "route" | "undeclared" | "shared" | "unregistered";
  /** The call at which it is reported. */
  readonly call: Call;
  readonly name?: string;
  /** The call of `declareErrors` or `declareTrpcErrors` that a `route` is checked against. */
  readonly declaration?: Call;
  /** `undefined` if its contract cannot be resolved. */
  readonly entries: readonly ErrorFacts[] | undefined;
  /** The call that lists its codes, and the contract that they are picked from. */
  readonly list?:
    | {
        readonly call: Call;
        readonly contract: readonly ErrorFacts[];
        readonly codes: readonly string[];
        readonly isEditable: boolean;
      }
    | undefined;
  /** The codes that a `mapError` may return, which stay in `list` although no handler throws them. */
  readonly mappedCodes?: readonly string[];
  /** For a `shared` subject, the alternative to making an entry common. */
  readonly remedy?: string;
  /** Returns the errors that escape from it, in the direct layer. */
  readonly getErrors: () => Value;
}

/**
 * Returns the errors that a call throws, returns, rejects with, or throws while its result is iterated.
 * @param includesSignals Adds those that it passes to `next`, `done` or `reply.send`.
 */
export function getEscapingErrors(
  analysis: Analysis,
  getOutcome: (outcome: Outcome) => Value,
  includesSignals: boolean,
): Value {
  const { atoms } = analysis;
  const getBits = (outcome: Outcome): bigint =>
    analysis.substitute(getOutcome(outcome), "global", "failures").bits;
  const result = getBits("failures");
  const direct = getBits("thrown") | result | (includesSignals ? getBits("signaled") : 0n);
  return fromBits(
    atoms.extract(direct, "direct") | atoms.extract(result, "rejected") | atoms.extract(result, "iterated"),
  );
}
