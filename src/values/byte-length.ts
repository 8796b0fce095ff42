// UTF-8 byte counting at compile time. Counts are unary strings of `|`, because a tuple takes ten times the memory.
import type { LongerThan } from "./characters.ts";
import type { LiteralKey } from "./literal.ts";
import type { OneByteTable, SurrogateTable, ThreeByteTable, TwoByteTable } from "./tables.ts";

/**
 * The length of a string literal in UTF-8 bytes, for custom limits: `ByteLength<"ş">` is `2`. It is exact up to at
 * least 4,096 bytes, and `number` for a longer string or a non-literal type.
 */
export type ByteLength<S extends string> = S extends unknown
  ? {} extends LiteralKey<S>
    ? number
    : S extends LongerThan[4096]
      ? number
      : FromUnary<UnaryLength<S>>
  : never;

/** The diagnostic for a literal that is longer than `Limit` bytes. */
export type LengthDiagnostic<
  S extends string,
  Name extends string,
  Limit extends number,
> = S extends LongerThan[4096]
  ? `${Name} is more than 4096 bytes; the limit is ${Limit}`
  : UnaryLength<S> extends `${ToUnary<`${Limit}`>}|${string}`
    ? `${Name} is ${FromUnary<UnaryLength<S>>} bytes; the limit is ${Limit}`
    : never;

type Times10<Unary extends string> =
  `${Unary}${Unary}${Unary}${Unary}${Unary}${Unary}${Unary}${Unary}${Unary}${Unary}`;

type UnaryDigits = ["", "|", "||", "|||", "||||", "|||||", "||||||", "|||||||", "||||||||", "|||||||||"];

/** Converts the decimal string `Digits` to unary. */
export type ToUnary<
  Digits,
  Unary extends string = "",
> = Digits extends `${infer First extends number}${infer Rest}`
  ? ToUnary<Rest, `${Times10<Unary>}${UnaryDigits[First]}`>
  : Unary;

/** The UTF-8 length of `C`. An emoji is two surrogates up to TypeScript 6, and one character from 7. */
type ByteWidth<C extends string> = OneByteTable extends `${string}${C}${string}`
  ? "|"
  : TwoByteTable extends `${string}${C}${string}`
    ? "||"
    : ThreeByteTable extends `${string}${C}${string}`
      ? "|||"
      : SurrogateTable extends `${string}${C}${string}`
        ? "||"
        : "||||";

/** The UTF-8 length of `S`. Each step consumes 16 characters, because the compiler's recursion limit is 1,000. */
type UnaryLength<
  S,
  Unary extends string = "",
> = S extends `${infer A}${infer B}${infer C}${infer D}${infer E}${infer F}${infer G}${infer H}${infer I}${infer J}${infer K}${infer L}${infer M}${infer N}${infer O}${infer P}${infer Rest}`
  ? UnaryLength<
      Rest,
      `${Unary}${ByteWidth<A>}${ByteWidth<B>}${ByteWidth<C>}${ByteWidth<D>}${ByteWidth<E>}${ByteWidth<F>}${ByteWidth<G>}${ByteWidth<H>}${ByteWidth<I>}${ByteWidth<J>}${ByteWidth<K>}${ByteWidth<L>}${ByteWidth<M>}${ByteWidth<N>}${ByteWidth<O>}${ByteWidth<P>}`
    >
  : UnaryTailLength<S, Unary>;

type UnaryTailLength<S, Unary extends string> = S extends `${infer C}${infer Rest}`
  ? UnaryTailLength<Rest, `${Unary}${ByteWidth<C>}`>
  : Unary;

type FromUnary<Unary> = ToNumber<Digits<Unary, [ToUnary<"1000">, ToUnary<"100">, ToUnary<"10">, "|"]>>;

/** The decimal digits of `Unary`, by repeated subtraction of each of `Units`: thousands, hundreds and so on. */
type Digits<Unary, Units, Quotient extends 0[] = []> = Units extends [
  infer Unit extends string,
  ...infer Smaller,
]
  ? Unary extends `${Unit}${infer Rest}`
    ? Digits<Rest, Units, [...Quotient, 0]>
    : `${Quotient["length"]}${Digits<Unary, Smaller>}`
  : "";

type ToNumber<S> = S extends `0${infer Rest}`
  ? ToNumber<Rest>
  : S extends `${infer N extends number}`
    ? N
    : 0;
