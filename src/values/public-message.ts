import type { HasControl, LongerThan } from "./characters.ts";
import type { Checked, ForbidAny, LiteralKey } from "./literal.ts";
import { enforceRule, type Issue, parseWithRule, type Parsed } from "./rule.ts";
import { getNonEmptyTextIssue, sanitizeText, type TextDiagnostic } from "./text.ts";

/** The maximum length of a public message, in UTF-8 bytes. */
export const MAX_PUBLIC_MESSAGE_BYTES = 1024;

/** A validated message for a client: 1 to 1024 UTF-8 bytes, with no control character or unpaired surrogate. */
export type PublicMessage<S extends string = string> = S & { readonly " PublicMessage": true };

/** The parameter type for a wrapper function that takes a public message as a literal. */
export type CheckedPublicMessage<S extends string> = Checked<S, PublicMessageDiagnostic<S>>;

export type PublicMessageDiagnostic<S extends string> = S extends PublicMessage
  ? never
  : {} extends LiteralKey<S>
    ? NotLiteral
    : { text: S } extends PossiblyInvalid
      ? TextDiagnostic<S, "public message", 1024>
      : never;

/** Only a message that matches this needs the full check. At 4 bytes a character, 256 characters always fit. */
interface PossiblyInvalid {
  text: "" | HasControl["text"] | LongerThan[256];
}

type NotLiteral =
  "public message must be a literal; for run-time text, use parsePublicMessage or fitPublicMessage";

export function getPublicMessageIssue(value: unknown): Issue | undefined {
  return getNonEmptyTextIssue(value, "public message", MAX_PUBLIC_MESSAGE_BYTES);
}

/**
 * Brands a literal message for reuse. Invalid `text` does not compile; from JavaScript it throws a `TypeError`.
 *
 * @example
 * const GONE = publicMessage("The room is gone.");
 */
export function publicMessage<S extends string>(
  this: ForbidAny<S, "parsePublicMessage or fitPublicMessage">,
  text: CheckedPublicMessage<S> | PublicMessage,
): PublicMessage<S> {
  return enforceRule(getPublicMessageIssue, text);
}

/** Narrows `value` to a `PublicMessage`. To get the issue, use `parsePublicMessage`. */
export function isPublicMessage(value: unknown): value is PublicMessage {
  return !getPublicMessageIssue(value);
}

/** Validates a run-time string. Unlike `fitPublicMessage`, it returns an issue for an invalid `value`. */
export function parsePublicMessage(value: unknown): Parsed<PublicMessage> {
  return parseWithRule(getPublicMessageIssue, value);
}

/**
 * Converts `text` to a message: replaces control characters with spaces, and truncates to 1024 bytes. It does not
 * redact secrets.
 *
 * @example
 * ActionError.rejected("NO_ROOM", fitPublicMessage(`There is no room ${name}.`));
 */
export function fitPublicMessage(text: string): PublicMessage {
  const fitted = typeof text === "string" && sanitizeText(text, MAX_PUBLIC_MESSAGE_BYTES);
  return (fitted || "The request failed.") as PublicMessage;
}
