import { createViolation, INVALID_VALUE } from "../core/error-details.ts";
import { getRecord } from "../core/public-error.ts";
import { wasReceived } from "../core/record.ts";
import type { Violation } from "../core/stage-error.ts";
import {
  type CheckedErrorCode,
  type ErrorCode,
  getErrorCodeIssue,
  type PlainCode,
} from "../values/error-code.ts";
import {
  type CheckedPublicMessage,
  type PublicMessage,
  getPublicMessageIssue,
} from "../values/public-message.ts";
import { enforceRule } from "../values/rule.ts";
import type { AnyActionError, NoAny } from "./rejection.ts";

/**
 * Creates a violation for one field of a request. `field` may be any string, and is truncated to 128 bytes.
 *
 * @example
 * throw Shop.FORM_INVALID({ violations: [violation("email", "TAKEN", "That address is in use.")] });
 */
export function violation<C extends string, M extends string>(
  this: NoAny<C | M>,
  field: string,
  code: CheckedErrorCode<C> | ErrorCode,
  message: CheckedPublicMessage<M> | PublicMessage,
): Violation<PlainCode<C>>;
/** Creates a violation for one field of a request, with the code and the message of a contract's error. */
export function violation<E extends AnyActionError>(field: string, error: E): Violation<E["code"]>;
export function violation(field: unknown, codeOrError: unknown, message?: unknown): Violation {
  const fieldPath = typeof field === "string" ? field : "";
  const record = getRecord(codeOrError);
  if (!record) {
    const code = enforceRule<string>(getErrorCodeIssue, codeOrError);
    return createViolation(fieldPath, code, enforceRule(getPublicMessageIssue, message));
  }
  // Another service's message is never forwarded.
  return createViolation(
    fieldPath,
    record.body.code,
    wasReceived(record) ? INVALID_VALUE : record.body.message,
  );
}
