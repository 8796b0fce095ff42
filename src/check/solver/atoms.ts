// Gives each distinct error and unresolved call one bit for each layer, so that a set of them is a `bigint`.
import type { ErrorFacts } from "../compiler/facts.ts";
import { getOrCreate } from "../memoize.ts";
import { type IgnoreComment, type Layer, LAYERS, type Site } from "../summaries/summary.ts";
import { fromBits, type FunctionTerm, type Outcome, type Value } from "./value.ts";

/** Where an error enters the function that is being traced, and the summaries from which it came. */
export interface TraceMark {
  readonly site: Site;
  readonly action: string;
  readonly sources: readonly (readonly [FunctionTerm, Outcome])[];
}

/** An atom with neither `error` nor `unresolved` is an `AggregateError`, which holds errors but is not public. */
export interface Atom {
  readonly error?: ErrorFacts;
  readonly unresolved?: { readonly site: Site; readonly reason: string };
  /** The comment above a site that it passed through. */
  readonly ignore?: IgnoreComment;
  readonly mark?: TraceMark;
}

const SHIFTS = Object.fromEntries(LAYERS.map((layer, i) => [layer, BigInt(i)])) as Record<Layer, bigint>;
/** One digit in this radix holds the layers of one atom. */
const RADIX = 2 ** LAYERS.length;

export class AtomTable {
  readonly #atoms: Atom[] = [];
  readonly #bits: bigint[] = [];
  readonly #valuesByKey = new Map<unknown, Value>();
  readonly #ignoredBits = new Map<IgnoreComment, Map<Atom, bigint>>();
  #directMask = 0n;

  /** Returns the bit of the new `atom` in the direct layer. */
  add(atom: Atom): bigint {
    const bit = 1n << BigInt((this.#atoms.push(atom) - 1) * LAYERS.length);
    this.#bits.push(bit);
    this.#directMask |= bit;
    return bit;
  }

  /** Gives the bit of an earlier atom to `atom`. */
  replace(bit: bigint, atom: Atom): void {
    this.#atoms[bit.toString(RADIX).length - 1] = atom;
  }

  #intern(key: unknown, atom: Atom): Value {
    return getOrCreate(this.#valuesByKey, key, () => fromBits(this.add(atom)));
  }

  getError(error: ErrorFacts): Value {
    return getOrCreate(this.#valuesByKey, error, () => this.#intern(JSON.stringify(error), { error }));
  }

  getUnresolved(site: Site, reason: string): Value {
    return this.#intern(`${site.index} ${site.file} ${reason}`, { unresolved: { site, reason } });
  }

  getAggregate(): Value {
    return this.#intern("aggregate", {});
  }

  /** Returns the atoms of `layer`, moved to the direct layer. */
  extract(bits: bigint, layer: Layer): bigint {
    return bits && (bits >> SHIFTS[layer]) & this.#directMask;
  }

  wrap(bits: bigint, layer: Layer): bigint {
    return bits && (bits & this.#directMask) << SHIFTS[layer];
  }

  strip(bits: bigint, layer: Layer): bigint {
    return bits ^ (this.extract(bits, layer) << SHIFTS[layer]);
  }

  /** Returns each atom that `bits` has in any layer, with its bit in the direct layer. */
  list(bits: bigint): [Atom, bigint][] {
    const digits = bits.toString(RADIX);
    const atoms: [Atom, bigint][] = [];
    for (let position = digits.length - 1; position >= 0; position--)
      if (digits[digits.length - 1 - position] !== "0")
        atoms.push([this.#atoms[position] as Atom, this.#bits[position] as bigint]);
    return atoms;
  }

  /** Replaces each atom with the direct bits that `transform` returns, in the same layers. */
  map(bits: bigint, transform: (atom: Atom, bit: bigint) => bigint): bigint {
    let result = 0n;
    for (const [atom, bit] of this.list(bits))
      result |= transform(atom, bit) * ((bits / bit) & BigInt(RADIX - 1));
    return result;
  }

  ignore(bits: bigint, comment: IgnoreComment): bigint {
    const copies = getOrCreate(this.#ignoredBits, comment, () => new Map<Atom, bigint>());
    return this.map(bits, (atom, bit) =>
      atom.ignore || atom.mark
        ? bit
        : getOrCreate(copies, atom, () => this.add({ ...atom, ignore: comment })),
    );
  }
}
