import { isIntegerInRange } from "./is-integer-in-range.ts";
import type { Checked, ForbidAny, LiteralKey } from "./literal.ts";
import { enforceRule, type Issue, createIssue, parseWithRule, type Parsed } from "./rule.ts";
import type { Digit } from "./tables.ts";

/** A validated close code that an endpoint may send: 1000-1003, 1007-1014 or 3000-4999. */
export type CloseCode<N extends number = number> = N & { readonly " CloseCode": true };

/** The parameter type for a wrapper function that takes a close code as a literal. */
export type CheckedCloseCode<N extends number> = Checked<N, CloseCodeDiagnostic<N>>;

export type CloseCodeDiagnostic<N extends number> = N extends CloseCode
  ? never
  : {} extends LiteralKey<N>
    ? NotLiteral
    : `${N}` extends `100${0 | 1 | 2 | 3 | 7 | 8 | 9}` | `101${0 | 1 | 2 | 3 | 4}`
      ? never
      : IsApplicationCode<N> extends true
        ? never
        : `close code ${N} is reserved or out of range; use 1000-1003, 1007-1014 or 3000-4999`;

type NotLiteral = "close code must be a literal; for a run-time number, use parseCloseCode";

/** Whether a literal is an integer in 3000-4999. */
export type IsApplicationCode<N extends number> = `${N}` extends `${infer A}${infer B}${infer C}${infer D}`
  ? [A, B | C | D] extends ["3" | "4", Digit]
    ? true
    : false
  : false;

export function getCloseCodeIssue(value: unknown): Issue | undefined {
  return isIntegerInRange(value, 3000, 4999) ||
    isIntegerInRange(value, 1000, 1003) ||
    isIntegerInRange(value, 1007, 1014)
    ? undefined
    : createIssue("range", "close code must be an integer in 1000-1003, 1007-1014 or 3000-4999");
}

/**
 * Brands a literal close code for a server. In a browser, use `clientCloseCode`.
 * A reserved code does not compile; from JavaScript it throws a `TypeError`.
 *
 * @example
 * socket.close(closeCode(1012));
 */
export function closeCode<N extends number>(
  this: ForbidAny<N, "parseCloseCode">,
  code: CheckedCloseCode<N> | CloseCode,
): CloseCode<N> {
  return enforceRule(getCloseCodeIssue, code);
}

/** Narrows `value` to a `CloseCode`. To forward a received code, use `relayClose`. */
export function isCloseCode(value: unknown): value is CloseCode {
  return !getCloseCodeIssue(value);
}

/** Validates a run-time number, such as one from configuration. Returns an issue if `value` cannot be sent. */
export function parseCloseCode(value: unknown): Parsed<CloseCode> {
  return parseWithRule(getCloseCodeIssue, value);
}
