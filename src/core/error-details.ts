// Validation of the optional members of any error, shared by constructors and decoders.
import { isErrorCode } from "../values/error-code.ts";
import { fitPublicMessage } from "../values/public-message.ts";
import { sanitizeText } from "../values/text.ts";
import type { Violation } from "./stage-error.ts";

export const MAX_VIOLATIONS = 20;
const MAX_FIELD_BYTES = 128;

/** The fallback for a violation whose own message must not be sent. */
export const INVALID_VALUE = "The value is invalid.";

export function isRequestId(value: unknown): value is string {
  return typeof value === "string" && /^[ -~]{1,128}$/.test(value);
}

export function isRetryAfterMs(value: unknown): value is number {
  return Number.isFinite(value) && (value as number) >= 0;
}

/** Creates a violation, with `field` and `message` sanitized and truncated. `code` must already be valid. */
export function createViolation(field: string, code: string, message: string, limit?: unknown): Violation {
  const violation = { field: sanitizeText(field, MAX_FIELD_BYTES), code, message: fitPublicMessage(message) };
  return Object.freeze(
    Number.isFinite(limit) ? { ...violation, data: Object.freeze({ limit: limit as number }) } : violation,
  );
}

/** Returns the valid violations among the first 20 `items`, or `undefined` if there are none. */
export function readViolations(items: unknown): readonly Violation[] | undefined {
  if (!Array.isArray(items)) return undefined;
  const violations: Violation[] = [];
  for (const item of items.slice(0, MAX_VIOLATIONS)) {
    const { field, code, message, data } = (item ?? {}) as Partial<Violation>;
    if (typeof field === "string" && isErrorCode(code) && typeof message === "string") {
      violations.push(createViolation(field, code, message, data?.limit));
    }
  }
  return violations.length > 0 ? Object.freeze(violations) : undefined;
}
