// The abstract values of the analysis. A value is a set of errors, held as bits, and a set of terms.
import type { ErrorFacts } from "../compiler/facts.ts";
import type {
  Access,
  Call,
  ClassSummary,
  FileSummary,
  FunctionSummary,
  IgnoreComment,
  MarkerName,
  ObjectLiteral,
  Operator,
  Parameter,
  Reference,
  Site,
  Throw,
} from "../summaries/summary.ts";

/** The subclass that `this` is an instance of. `undefined` represents any subclass. */
export type Self = ClassSummary | undefined;

/** With `failures`, only the errors in a value are needed, so its functions and objects need not be traced. */
export type Demand = "all" | "failures";

/** What a call throws; what it passes to `next` or `reject`; or its result, for either demand. */
export type Outcome = "thrown" | "signaled" | Demand;

/** A call whose arguments may refer to parameters that `environment` binds. */
export interface BoundCall {
  readonly call: Call;
  readonly self: Self;
  readonly environment: Environment;
}

/** Binds the parameters of functions to the arguments of one call each, or with `"global"` to those of every caller. */
export type Environment =
  | undefined
  | "global"
  | {
      readonly owner: FunctionSummary;
      readonly binding: BoundCall | "global";
      readonly next: Environment;
      /** The number of nested calls in `binding` or in `next`, whichever is greater. */
      readonly depth: number;
    };

export type Step =
  | Operator
  | Access
  | { readonly kind: "invoke"; readonly outcome: Outcome; readonly bound: BoundCall }
  /** The member of `object` that the operand names. */
  | {
      readonly kind: "key";
      readonly object: Term;
      readonly access: Access;
      readonly options: readonly string[];
    }
  /** The errors that the guards of `reference` allow. */
  | { readonly kind: "narrow"; readonly reference: Reference }
  | { readonly kind: "ignore"; readonly comment: IgnoreComment }
  /** `bits`, unless a caller's literal arguments show that `statement` is not reached. */
  | { readonly kind: "guard"; readonly statement: Throw; readonly bits: bigint };

export interface FunctionTerm {
  readonly kind: "function";
  readonly summary: FunctionSummary;
  readonly self: Self;
  readonly environment: Environment;
}

export interface ObjectTerm {
  readonly kind: "object";
  readonly summary: ObjectLiteral;
  readonly self: Self;
  readonly environment: Environment;
}

/** A value that depends on a parameter. These terms make a function's result parametric. */
export type SymbolicTerm =
  | Parameter
  | { readonly kind: "step"; readonly step: Step; readonly operand: SymbolicTerm; readonly depth: number };

/** Terms are interned, so two are equal only if they are identical. */
export type Term =
  | FunctionTerm
  | ObjectTerm
  | SymbolicTerm
  | { readonly kind: MarkerName }
  | { readonly kind: "class" | "instance"; readonly summary: ClassSummary }
  | { readonly kind: "module"; readonly file: FileSummary }
  | { readonly kind: "literal"; readonly text: string }
  /** A collection that is created at `site`; a parameter of an operation; a package's export; a result of `operation` or `declareErrors`. */
  | { readonly kind: "collection" | "input" | "imported" | "operation" | "declaration"; readonly site: Site }
  | { readonly kind: "contract"; readonly entries: readonly ErrorFacts[] }
  | { readonly kind: "constructor"; readonly entry: ErrorFacts };

/** An array, a promise or an iterator has the value of its items, so no term represents one. */
export interface Value {
  readonly bits: bigint;
  readonly terms: readonly Term[];
}

const NO_TERMS: readonly Term[] = [];
export const EMPTY: Value = { bits: 0n, terms: NO_TERMS };

export const fromBits = (bits: bigint): Value => (bits === 0n ? EMPTY : { bits, terms: NO_TERMS });
export const fromTerm = (term: Term): Value => ({ bits: 0n, terms: [term] });

const createMarker = (kind: MarkerName): Value => fromTerm({ kind });
export const MARKERS = {
  external: createMarker("external"),
  unknown: createMarker("unknown"),
  open: createMarker("open"),
  next: createMarker("next"),
  resolve: createMarker("resolve"),
  reject: createMarker("reject"),
};

export function isSymbolic(term: Term): term is SymbolicTerm {
  return term.kind === "step" || term.kind === "parameter";
}

/** Returns `first` itself if it contains `second`. */
export function merge(first: Value, second: Value): Value {
  if (second === EMPTY || second === first) return first;
  if (first === EMPTY) return second;
  const bits = first.bits | second.bits;
  let { terms } = first;
  if (second.terms.length > 0) {
    const existing = terms.length > 16 && second.terms.length > 4 ? new Set(terms) : undefined;
    const added = second.terms.filter((term) => !(existing ? existing.has(term) : terms.includes(term)));
    if (added.length > 0) terms = terms.concat(added);
  }
  return bits === first.bits && terms === first.terms ? first : { bits, terms };
}

export function mergeEach<Item>(
  items: Iterable<Item>,
  getValue: (item: Item) => Value,
  initial = EMPTY,
): Value {
  let result = initial;
  for (const item of items) result = merge(result, getValue(item));
  return result;
}
