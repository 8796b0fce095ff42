// Cheap compile-time checks on the characters of a literal.
import type { Control } from "./tables.ts";

// Each `${any}` except the last matches exactly one character, so these patterns test a length without recursion.
// A character is a UTF-16 code unit up to TypeScript 6, and a code point from 7.
// oxlint-disable-next-line typescript/no-explicit-any -- `${string}` placeholders would merge into one
type Skip2 = `${any}${any}`;
type Skip8 = `${Skip2}${Skip2}${Skip2}${Skip2}`;
type Skip32 = `${Skip8}${Skip8}${Skip8}${Skip8}`;
type Skip224 = `${Skip32}${Skip32}${Skip32}${Skip32}${Skip32}${Skip32}${Skip32}`;
type Skip256 = `${Skip224}${Skip32}`;
type Skip1024 = `${Skip256}${Skip256}${Skip256}${Skip256}`;

/** Each pattern matches a string with more characters than its key. */
export interface LongerThan {
  4: `${Skip2}${Skip2}${Skip2}`;
  30: Skip32;
  64: `${Skip32}${Skip32}${Skip2}`;
  // oxlint-disable-next-line typescript/no-explicit-any -- one more placeholder, as in `Skip2`
  253: `${Skip224}${Skip8}${Skip8}${Skip8}${Skip2}${Skip2}${Skip2}${any}`;
  256: `${Skip256}${Skip2}`;
  4096: `${Skip1024}${Skip1024}${Skip1024}${Skip1024}${Skip2}`;
}

// Inside a conditional type these unions would be rebuilt for every literal. As properties of a
// non-generic interface they are built once; test with `{ text: S } extends HasControl`.
export interface HasControl {
  text: `${string}${Control}${string}`;
}
export interface HasControlBesidesTab {
  text: `${string}${Exclude<Control, "\t">}${string}`;
}

/** Whether every character of `S` is in the union `Alphabet`, which must include `_`, the last chunk's padding. */
export type ConsistsOf<S extends string, Alphabet> = EveryChunk<
  `${S}_______________________________`,
  Alphabet
>;

/** A chunk has 32 characters. Nothing is inferred from a shorter string, which ends the recursion. */
type EveryChunk<S, Alphabet> =
  S extends Chunk<infer Character, infer Rest>
    ? [Character] extends [Alphabet]
      ? [Rest] extends [never]
        ? true
        : EveryChunk<Rest, Alphabet>
      : false
    : never;

/**
 * Always `unknown`, but the compiler infers from the unreachable branch and unions all candidates for `C`. The pattern
 * is never instantiated, which for a union of characters would produce every combination.
 */
type Chunk<C extends string, Rest extends string> = Rest extends unknown
  ? unknown
  : `${Times8<C>}${Times8<C>}${Times8<C>}${Times8<C>}${Rest}`;

type Times8<C extends string> = `${C}${C}${C}${C}${C}${C}${C}${C}`;
