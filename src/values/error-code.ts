import type { ByteLength } from "./byte-length.ts";
import type { ConsistsOf, LongerThan } from "./characters.ts";
import type { Checked, ForbidAny, LiteralKey } from "./literal.ts";
import { enforceRule, type Issue, createIssue, parseWithRule, type Parsed } from "./rule.ts";
import type { CapitalLetter, Digit } from "./tables.ts";
import { getTextIssue } from "./text.ts";

/** The maximum length of an error code, in bytes. */
export const MAX_ERROR_CODE_BYTES = 64;

const ERROR_CODE_GRAMMAR: RegExp = /^[A-Z][A-Z0-9_]*$/;

/** A validated error code: `[A-Z][A-Z0-9_]*`, at most 64 bytes. */
export type ErrorCode<S extends string = string> = S & { readonly " ErrorCode": true };

/** The parameter type for a wrapper function that takes an error code as a literal. */
export type CheckedErrorCode<S extends string> = Checked<S, ErrorCodeDiagnostic<S>>;

/**
 * A code without its brand. The compiler cannot narrow a union by a branded code.
 *
 * @private Not for users. It is exported only so that emitted declarations can name it, and may change in any release.
 */
export type PlainCode<Code extends string> = Code extends ErrorCode<infer Literal> ? Literal : Code;

export type ErrorCodeDiagnostic<S extends string> = S extends ErrorCode
  ? never
  : { text: S } extends StartsWithCapital
    ? S extends LongerThan[64]
      ? `error code is ${number extends ByteLength<S> ? "more than 4096" : ByteLength<S>} bytes; the limit is 64`
      : ConsistsOf<S, CapitalLetter | Digit | "_"> extends true
        ? never
        : IfLiteral<S, "error code may contain only A-Z, 0-9 and _">
    : IfLiteral<S, `${S}` extends "" ? "error code is empty" : "error code must start with a letter A-Z">;

/** As a property of an interface, this union is built only once. */
interface StartsWithCapital {
  text: `${CapitalLetter}${string}`;
}

/** `Diagnostic` if `S` is a literal, and otherwise the diagnostic for a non-literal type. */
type IfLiteral<S extends string, Diagnostic> =
  {} extends LiteralKey<S>
    ? "error code must be a literal; for a run-time string, use parseErrorCode"
    : Diagnostic;

export function getErrorCodeIssue(value: unknown): Issue | undefined {
  return isErrorCode(value)
    ? undefined
    : (getTextIssue(value, "error code", MAX_ERROR_CODE_BYTES) ??
        createIssue("grammar", "error code must match [A-Z][A-Z0-9_]*"));
}

/**
 * Brands a literal error code for reuse. An invalid `code` does not compile; from JavaScript it throws a `TypeError`.
 *
 * @example
 * const GONE = errorCode("ROOM_GONE");
 */
export function errorCode<S extends string>(
  this: ForbidAny<S, "parseErrorCode">,
  code: CheckedErrorCode<S> | ErrorCode,
): ErrorCode<S> {
  return enforceRule(getErrorCodeIssue, code);
}

/** Narrows `value` to an `ErrorCode`. To get the issue, use `parseErrorCode`. */
export function isErrorCode(value: unknown): value is ErrorCode {
  return typeof value === "string" && value.length <= MAX_ERROR_CODE_BYTES && ERROR_CODE_GRAMMAR.test(value);
}

/** Validates a received error code. Codes are static: do not derive them from user input. */
export function parseErrorCode(value: unknown): Parsed<ErrorCode> {
  return parseWithRule(getErrorCodeIssue, value);
}
