import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { ToUnary } from "./byte-length.ts";
import type { LongerThan } from "./characters.ts";
import { isIntegerInRange } from "./is-integer-in-range.ts";
import type { Checked, ForbidAny, LiteralKey, ValidOr } from "./literal.ts";
import { enforceRule, type Issue, parseWithRule, type Parsed } from "./rule.ts";
import { getNonEmptyTextIssue, sanitizeText, type TextDiagnostic } from "./text.ts";

/** A string validated by the result of `defineText`. Refer to its type with `TextOf`. */
export type Text<Name extends string, MaxBytes extends number, S extends string = string> = S & {
  readonly " Text": { readonly [Key in Name]: MaxBytes };
};

/** The result of `defineText`: the functions that create one branded string type. It is also a Standard Schema. */
export interface TextKind<Name extends string, MaxBytes extends number> extends StandardSchemaV1<
  string,
  Text<Name, MaxBytes>
> {
  /** Brands a literal. An invalid one does not compile; from JavaScript it throws a `TypeError`. */
  readonly literal: TextLiteral<Name, MaxBytes>;
  /** Narrows `value` to the branded type. */
  readonly is: (value: unknown) => value is Text<Name, MaxBytes>;
  /** Validates a run-time string, and returns the branded `value` or its issue. */
  readonly parse: (value: unknown) => Parsed<Text<Name, MaxBytes>>;
  /** Sanitizes `text` and truncates it to `MaxBytes`. Returns `"?"` if the result is empty. */
  readonly fit: (text: string) => Text<Name, MaxBytes>;
}

/**
 * The type of a `TextKind`'s `literal`.
 *
 * @private Not for users. It is exported only so that emitted declarations can name it, and may change in any release.
 */
export interface TextLiteral<Name extends string, MaxBytes extends number> {
  <S extends string>(
    this: ForbidAny<S, "parse or fit">,
    text: Checked<S, LiteralDiagnostic<S, Name, MaxBytes>> | Text<Name, MaxBytes>,
  ): Text<Name, MaxBytes, S>;
}

/** The branded type of a `TextKind`, as in `TextOf<typeof Identifier>`. */
export type TextOf<Kind extends StandardSchemaV1> = StandardSchemaV1.InferOutput<Kind>;

type LiteralDiagnostic<S extends string, Name extends string, MaxBytes extends number> =
  S extends Text<Name, MaxBytes>
    ? never
    : {} extends LiteralKey<S>
      ? `${Name} must be a literal; for run-time text, use parse or fit`
      : TextDiagnostic<S, Name, MaxBytes>;

type NameDiagnostic<Name extends string> =
  {} extends LiteralKey<Name> ? "name must be a literal" : TextDiagnostic<Name, "name", 64>;

/** The check for five digits comes first, so that a huge limit is never converted to unary. */
type LimitDiagnostic<N extends number> = N extends unknown
  ? {} extends LiteralKey<N>
    ? InvalidLimit
    : `${N}` extends "0" | `-${string}` | LongerThan[4]
      ? InvalidLimit
      : `${N}` extends `${bigint}`
        ? ToUnary<"4096"> extends `${ToUnary<`${N}`>}${string}`
          ? never
          : InvalidLimit
        : InvalidLimit
  : never;

type InvalidLimit = "maxBytes must be an integer literal from 1 to 4096";

/**
 * Defines a branded string type of at most `maxBytes` UTF-8 bytes, which the compiler checks in literals. Like a public
 * message, the string is not empty and has no control character or unpaired surrogate.
 *
 * @example
 * const Identifier = defineText("identifier", { maxBytes: 63 });
 * const index: TextOf<typeof Identifier> = Identifier.literal("orders_by_day");
 */
export function defineText<Name extends string, MaxBytes extends number>(
  this: ForbidAny<Name | MaxBytes, "a constant">,
  name: ValidOr<NameDiagnostic<Name>, Name>,
  options: { readonly maxBytes: ValidOr<LimitDiagnostic<MaxBytes>, MaxBytes> },
): TextKind<Name, MaxBytes>;
export function defineText(inputName: unknown, options: { readonly maxBytes: unknown } | undefined): object {
  const name = enforceRule<string>((value) => getNonEmptyTextIssue(value, "name", 64), inputName);
  const maxBytes = options?.maxBytes;
  if (!isIntegerInRange(maxBytes, 1, 4096)) throw new TypeError("maxBytes must be an integer from 1 to 4096");
  const rule = (value: unknown): Issue | undefined => getNonEmptyTextIssue(value, name, maxBytes);
  return {
    literal: (text: unknown): unknown => enforceRule(rule, text),
    is: (value: unknown): boolean => !rule(value),
    parse: (value: unknown): Parsed<string> => parseWithRule(rule, value),
    fit: (text: unknown): string => (typeof text === "string" && sanitizeText(text, maxBytes)) || "?",
    "~standard": {
      version: 1,
      vendor: "wirefault",
      validate(value: unknown): StandardSchemaV1.Result<unknown> {
        const issue = rule(value);
        return issue ? { issues: [issue] } : { value };
      },
    },
  };
}
