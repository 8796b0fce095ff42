// Applies one operation to a value. On a symbolic term, the operation is recorded, and applied after substitution.
import { PASSED_TO_PACKAGE } from "../models/library-model.ts";
import { type Access, type Layer, LAYERS, type Site } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import { getCollectionContents } from "./collections.ts";
import { narrow } from "./conditions.ts";
import { invoke } from "./invoke.ts";
import { getMember } from "./members.ts";
import { createBoundaryErrors, getThrownErrors, getTypedContract } from "./typed-values.ts";
import {
  type Demand,
  EMPTY,
  fromBits,
  fromTerm,
  isSymbolic,
  MARKERS,
  merge,
  mergeEach,
  type Step,
  type SymbolicTerm,
  type Term,
  type Value,
} from "./value.ts";

/** Recursion could nest steps without end. */
const MAX_TERM_DEPTH = 8;
const MAX_ACCESS_DEPTH = 2;
const TO_CONTAINED: Step = { kind: "wrap", layer: "contained" };
const DIRECT_ERRORS: Step = { kind: "extract", layer: "direct" };

export function applyStep(analysis: Analysis, step: Step, value: Value, demand: Demand): Value {
  if (value === EMPTY) return EMPTY;
  let result = value.bits ? applyToBits(analysis, step, value.bits) : EMPTY;
  for (const term of value.terms)
    result = merge(
      result,
      isSymbolic(term)
        ? applyToSymbolic(analysis, step, term, demand)
        : applyToConcrete(analysis, step, term, demand),
    );
  return result;
}

function applyToBits(analysis: Analysis, step: Step, bits: bigint): Value {
  const { atoms } = analysis;
  switch (step.kind) {
    case "extract":
    case "strip":
    case "wrap":
      return fromBits(atoms[step.kind](bits, step.layer));
    case "items":
      return fromBits(atoms.strip(bits, "iterated") | atoms.extract(bits, "contained"));
    case "errors":
      return fromBits(atoms.extract(bits, "direct") | atoms.extract(bits, "contained"));
    case "access": {
      // An index selects an item of an array. A member of an error, such as its `cause`, cannot be traced.
      if (step.name === undefined) return fromBits(bits | atoms.extract(bits, "contained"));
      const contained = atoms.extract(bits, "contained");
      return merge(
        fromBits(contained | atoms.wrap(contained, "contained")),
        atoms.extract(bits, "direct") & ~contained ? MARKERS.unknown : EMPTY,
      );
    }
    case "unresolve": {
      const hasError = atoms
        .list(atoms.extract(bits, "direct"))
        .some(([{ error, unresolved }]) => error ?? unresolved?.reason === PASSED_TO_PACKAGE);
      return hasError && !step.isSink ? atoms.getUnresolved(step.site, step.reason) : EMPTY;
    }
    case "carry":
      return fromBits(carry(analysis, step.site, bits));
    case "boundary":
      return createBoundaryErrors(analysis, step.site, atoms.extract(bits, "direct"));
    case "narrow":
      return fromBits(
        atoms.strip(bits, "direct") | narrow(analysis, step.reference, atoms.extract(bits, "direct")),
      );
    case "ignore":
      return fromBits(atoms.ignore(bits, step.comment));
    case "unresolved":
      return fromBits(
        atoms.map(atoms.extract(bits, "direct"), ({ unresolved }, bit) => (unresolved ? bit : 0n)),
      );
    case "concrete":
      return fromBits(bits);
    default:
      return EMPTY;
  }
}

/** Returns the errors that the result of the library call at `site` holds, out of those that went into it. */
function carry({ atoms, facts }: Analysis, site: Site, bits: bigint): bigint {
  const { shapes } = facts.getType(site);
  // Another library's error wraps the errors that it is given, and is not public itself.
  if (shapes.every((shape) => shape === "primitive" || shape === "undefined" || shape === "error")) return 0n;
  const isPaired =
    atoms.extract(bits, "rejected") && shapes.includes("promise") && facts.resolvesToResult(site);
  const contained = atoms.extract(bits, "direct") | (isPaired ? atoms.extract(bits, "rejected") : 0n);
  const remaining = atoms.strip(isPaired ? atoms.strip(bits, "rejected") : bits, "direct");
  return (
    (shapes.includes("promise") ? atoms.strip(remaining, "retained") : remaining) |
    atoms.wrap(contained, "contained")
  );
}

function applyToConcrete(analysis: Analysis, step: Step, term: Term, demand: Demand): Value {
  switch (step.kind) {
    case "strip":
    case "narrow":
    case "ignore":
    case "concrete":
      return fromTerm(term);
    case "items":
      return term.kind === "input" ? MARKERS.unknown : fromTerm(term);
    case "functions":
      return term.kind === "collection"
        ? {
            bits: 0n,
            terms: getCollectionContents(analysis, term, "all").terms.filter(
              ({ kind }) => kind === "function",
            ),
          }
        : term.kind === "function"
          ? fromTerm(term)
          : EMPTY;
    case "access":
      return getMember(analysis, term, step, step.name, demand);
    case "key": {
      const names =
        term.kind === "literal"
          ? [term.text]
          : (term.kind === "input" && analysis.facts.getType(term.site).stringLiterals) || step.options;
      return term.kind === "open" || term.kind === "collection"
        ? EMPTY
        : mergeEach(names, (name) => getMember(analysis, step.object, step.access, name, demand));
    }
    case "invoke":
      return invoke(analysis, fromTerm(term), step.outcome, step.bound);
    case "errors":
      if (term.kind !== "collection") return getThrownErrors(analysis, term, step.site);
      return applyStep(analysis, DIRECT_ERRORS, getCollectionContents(analysis, term, "failures"), demand);
    case "unresolve":
      return step.isSink && (term.kind === "reject" || term.kind === "next")
        ? analysis.atoms.getUnresolved(step.site, step.reason)
        : EMPTY;
    case "contract":
      if (term.kind === "contract" || term.kind === "open" || term.kind === "collection")
        return term.kind === "contract" ? fromTerm(term) : EMPTY;
      return getTypedContract(analysis, term.kind === "imported" ? term.site : step.site);
    case "pick":
      if (term.kind !== "contract") return fromTerm(term);
      return analysis.terms.intern(["pick", term, step], () => {
        const entries = term.entries.filter(
          ({ code, isCommon }) => step.codes.includes(code) || (isCommon && step.includesCommon),
        );
        return fromTerm({ kind: "contract", entries });
      });
    case "entries":
      return term.kind === "contract"
        ? mergeEach(term.entries, (entry) => analysis.atoms.getError(entry))
        : EMPTY;
    default:
      return EMPTY;
  }
}

/** Returns the layer in which `term` has errors, if it can represent nothing else. */
function getLayer(term: SymbolicTerm): Layer | undefined {
  if (term.kind === "parameter") return undefined;
  const { step } = term;
  if (step.kind === "wrap") return step.layer;
  if (step.kind === "narrow" || step.kind === "ignore") return getLayer(term.operand);
  const isErrors = ["extract", "errors", "guard", "unresolve", "unresolved", "boundary", "entries"].includes(
    step.kind,
  );
  return isErrors || (step.kind === "invoke" && step.outcome === "thrown") ? "direct" : undefined;
}

/** True if `step` is one of the outermost steps of `term` that only remove something. */
function hasFilter(term: SymbolicTerm, isMatch: (step: Step) => boolean): boolean {
  if (term.kind === "parameter" || !["strip", "items", "narrow", "ignore"].includes(term.step.kind))
    return false;
  return isMatch(term.step) || hasFilter(term.operand, isMatch);
}

function countAccesses(term: SymbolicTerm): number {
  return term.kind === "parameter" ? 0 : countAccesses(term.operand) + Number(term.step.kind === "access");
}

/** A function that walks a tree of data would otherwise get a term for every path through it. */
function isDataAccess({ facts }: Analysis, { site, name }: Access, term: SymbolicTerm): boolean {
  const depth = countAccesses(term);
  if (depth >= MAX_ACCESS_DEPTH) return true;
  if (depth === 0 && name !== undefined) return false;
  return facts
    .getType(site)
    .shapes.every((shape) => shape === "any" || shape === "primitive" || shape === "undefined");
}

/** Simplifies where possible, so that passing a promise through many functions does not nest steps. */
function applyToSymbolic(analysis: Analysis, step: Step, term: SymbolicTerm, demand: Demand): Value {
  const layer = getLayer(term);
  const unwrapped = term.kind === "step" && term.step.kind === "wrap" ? term.operand : term;
  const record = (operand: SymbolicTerm): Value => fromTerm(analysis.terms.getStepTerm(step, operand));
  const isTooDeep = term.kind === "step" && term.depth >= MAX_TERM_DEPTH;
  // A retained callback is an unresolved call, and not an error that could be tested or passed on.
  if (term.kind === "step" && term.step.kind === "extract" && term.step.layer === "retained") {
    if (step.kind === "narrow") return fromTerm(term);
    if (step.kind === "carry" || step.kind === "access") return EMPTY;
  }
  switch (step.kind) {
    case "concrete":
      return EMPTY;
    case "extract":
      if (step.layer === "retained" && !layer && term.kind !== "parameter") return EMPTY;
      if (layer) return layer === step.layer ? fromTerm(unwrapped) : EMPTY;
      return hasFilter(term, (each) => each.kind === "strip" && each.layer === step.layer)
        ? EMPTY
        : record(term);
    case "wrap":
      if (layer) return layer === "direct" ? record(term) : EMPTY;
      return record(analysis.terms.getStepTerm(DIRECT_ERRORS, term));
    case "strip":
    case "items":
      if (layer === (step.kind === "strip" ? step.layer : "iterated")) return EMPTY;
      if (layer === "contained" && step.kind === "items") return merge(fromTerm(term), fromTerm(unwrapped));
      return layer || isTooDeep || hasFilter(term, (each) => each === step) ? fromTerm(term) : record(term);
    case "narrow":
    case "ignore":
      if (isTooDeep || hasFilter(term, (each) => each === step)) return fromTerm(term);
      if (unwrapped === term || term.kind !== "step") return record(term);
      return step.kind === "narrow"
        ? fromTerm(term)
        : applyStep(analysis, term.step, applyToSymbolic(analysis, step, unwrapped, demand), demand);
    case "errors":
      if (layer) return layer === "direct" || layer === "contained" ? fromTerm(unwrapped) : EMPTY;
      break;
    case "access":
      if (layer === "contained") return merge(fromTerm(term), fromTerm(unwrapped));
      if (layer && step.name === undefined) return fromTerm(term);
      // A method is found by the receiver's type. Otherwise every method call would be carried to every caller.
      if (step.isMethod || (step.isImplicit && !step.isOption) || isDataAccess(analysis, step, term)) {
        const value = applyToConcrete(analysis, step, MARKERS.unknown.terms[0] as Term, demand);
        // If the project has no implementation, a caller may pass a library's object.
        if (!step.isMethod || value !== MARKERS.unknown) return value;
      }
      break;
    case "carry": {
      if (!layer) break;
      // One probe bit shows the layer to which the call moves every error of this one.
      const { atoms } = analysis;
      const moved = carry(analysis, step.site, atoms.wrap(atoms.getAggregate().bits, layer));
      const target = LAYERS.find((each) => atoms.extract(moved, each));
      if (!target || target === layer) return target ? fromTerm(term) : EMPTY;
      return fromTerm(analysis.terms.getStepTerm(TO_CONTAINED, unwrapped));
    }
    case "invoke":
      if (layer) return EMPTY;
  }
  return isTooDeep
    ? applyStep(analysis, step, analysis.substitute(fromTerm(term), "global", "all"), demand)
    : record(term);
}
