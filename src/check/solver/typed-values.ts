// Values that are read from types, because they cannot be traced.
import { getDefaultStatus, isBuiltIn } from "../../core/built-in.ts";
import type { ErrorFacts } from "../compiler/facts.ts";
import { findWirefaultCalls } from "../models/wirefault.ts";
import type { Site } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import { EMPTY, fromBits, fromTerm, MARKERS, mergeEach, type Term, type Value } from "./value.ts";
import { isSameEntry } from "./verdict.ts";

const AMBIGUOUS_ERROR = "the type of the error does not say which entry it is";

export function getTypedContract({ facts, terms }: Analysis, site: Site): Value {
  const entries = facts.getContract(site);
  if (!entries) return MARKERS.unknown;
  const createValue = (): Value => fromTerm({ kind: "contract", entries });
  return terms.intern(["contract", entries], () =>
    terms.intern(["contract", JSON.stringify(entries)], createValue),
  );
}

/** Returns the contract's constructors or the operation that the type at `site` represents. */
export function getTypedCallables({ facts, terms }: Analysis, site: Site): Value | undefined {
  return facts.getCallable(site).kind === "function"
    ? undefined
    : terms.intern(["operation", site], () => fromTerm({ kind: "operation", site }));
}

/** An error that is known only from a type is the project's one entry that fits it, if there is exactly one. */
export function getEntryError(analysis: Analysis, error: ErrorFacts, site: Site): Value {
  const { atoms, facts, index, terms } = analysis;
  if (error.source !== "typed" || error.stage !== "action" || isBuiltIn(error.code))
    return atoms.getError(error);
  const entries = terms.intern(["entries"], () =>
    findWirefaultCalls(index, "defineErrors").flatMap((call) => facts.getContract(call.site) ?? []),
  );
  const fitting = entries.filter(
    ({ code, status }) => code === error.code && (error.status ?? status) === status,
  );
  const [first = error] = fitting;
  return fitting.every((entry) => isSameEntry(first, entry))
    ? atoms.getError(first)
    : atoms.getUnresolved(site, AMBIGUOUS_ERROR);
}

/** Returns the errors that a boundary's constructor at `site` makes from a code and a message. */
export function getTypedErrors({ atoms, facts }: Analysis, site: Site): Value {
  return mergeEach(facts.getErrors(site), (error) => {
    if (!error) return atoms.getUnresolved(site, AMBIGUOUS_ERROR);
    const { code, stage } = error;
    // A handshake's status follows from its HTTP status, which the type does not have.
    const status =
      stage === "handshake"
        ? undefined
        : getDefaultStatus(code, stage === "guard" ? "permission_denied" : undefined);
    return atoms.getError({ code, stage, source: "ad-hoc", status, dataKeys: null });
  });
}

/** Returns the errors in `bits`, moved to the boundary of the constructor at `site`. */
export function createBoundaryErrors({ atoms, facts }: Analysis, site: Site, bits: bigint): Value {
  const stage = facts.getErrors(site)[0]?.stage ?? "action";
  return fromBits(
    atoms.map(bits, ({ error }, bit) => (error ? atoms.getError({ ...error, stage }).bits : bit)),
  );
}

/** Returns the public errors that `term` may be when it is thrown at `site`. */
export function getThrownErrors(analysis: Analysis, { kind }: Term, site: Site): Value {
  const { atoms, facts } = analysis;
  const isUntraced = kind === "unknown" || kind === "input";
  if (!isUntraced && kind !== "external" && kind !== "imported") return EMPTY;
  const errors = facts.getErrors(site);
  if (errors.length > 0)
    return mergeEach(errors, (error) =>
      error ? getEntryError(analysis, error, site) : atoms.getUnresolved(site, AMBIGUOUS_ERROR),
    );
  const { shapes, isUnresolved } = facts.getType(site);
  // A public error is assignable to `Error`, but not to a class with members of its own.
  const mayBePublic =
    shapes.some((shape) => shape === "any" || shape === "generic" || shape === "never") ||
    facts.isPlainError(site);
  return isUnresolved || (isUntraced && mayBePublic)
    ? atoms.getUnresolved(site, "the thrown value cannot be traced")
    : EMPTY;
}
