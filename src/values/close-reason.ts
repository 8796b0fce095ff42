import type { LengthDiagnostic } from "./byte-length.ts";
import type { HasControlBesidesTab, LongerThan } from "./characters.ts";
import type { Checked, ForbidAny, LiteralKey } from "./literal.ts";
import { enforceRule, type Issue, parseWithRule, type Parsed } from "./rule.ts";
import { sanitizeText, getTextIssue } from "./text.ts";

/** The maximum length of a close reason, in UTF-8 bytes: a control frame's 125, minus 2 for the code. */
export const MAX_CLOSE_REASON_BYTES = 123;

/** A validated close reason: at most 123 UTF-8 bytes, with no unpaired surrogate or control character except tab. */
export type CloseReason<S extends string = string> = S & { readonly " CloseReason": true };

/** The parameter type for a wrapper function that takes a close reason as a literal. */
export type CheckedCloseReason<S extends string> = Checked<S, CloseReasonDiagnostic<S>>;

export type CloseReasonDiagnostic<S extends string> = S extends CloseReason
  ? never
  : {} extends LiteralKey<S>
    ? NotLiteral
    : { text: S } extends HasControlBesidesTab
      ? "close reason has a control character, such as a line break"
      : S extends LongerThan[30] // At 4 bytes a character, 30 characters always fit.
        ? LengthDiagnostic<S, "close reason", 123>
        : never;

type NotLiteral = "close reason must be a literal; for run-time text, use parseCloseReason or fitCloseReason";

export function getCloseReasonIssue(value: unknown): Issue | undefined {
  return getTextIssue(value, "close reason", MAX_CLOSE_REASON_BYTES, true);
}

/**
 * Brands a literal close reason, so that `socket.close` cannot throw on it. Invalid `text` does not compile; from
 * JavaScript it throws a `TypeError`.
 *
 * @example
 * socket.close(4000, closeReason("Down for maintenance."));
 */
export function closeReason<S extends string>(
  this: ForbidAny<S, "parseCloseReason or fitCloseReason">,
  text: CheckedCloseReason<S> | CloseReason,
): CloseReason<S> {
  return enforceRule(getCloseReasonIssue, text);
}

/** Narrows `value` to a `CloseReason`. To get the issue, use `parseCloseReason`. */
export function isCloseReason(value: unknown): value is CloseReason {
  return !getCloseReasonIssue(value);
}

/** Validates a run-time string. Unlike `fitCloseReason`, it returns an issue for an invalid `value`. */
export function parseCloseReason(value: unknown): Parsed<CloseReason> {
  return parseWithRule(getCloseReasonIssue, value);
}

/**
 * Converts `text` to a close reason: replaces control characters except tab with spaces, and truncates to 123 bytes. It
 * does not redact secrets.
 *
 * @example
 * socket.close(4000, fitCloseReason(`Kicked by ${name}.`));
 */
export function fitCloseReason(text: string): CloseReason {
  return (typeof text === "string" ? sanitizeText(text, MAX_CLOSE_REASON_BYTES, true) : "") as CloseReason;
}
