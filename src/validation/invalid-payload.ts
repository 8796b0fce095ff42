import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { CodecError } from "../boundaries/codec-error.ts";
import { createBuiltInError } from "../core/create-built-in-error.ts";
import { isObject } from "../core/foreign-error.ts";
import type { Violation } from "../core/stage-error.ts";
import { formatPayloadMessage, type ViolationOptions, createViolations } from "./create-violations.ts";
import { readIssue, type ValidationContext } from "./failed-check.ts";

/**
 * Creates the `INVALID_PAYLOAD` error for Standard Schema `issues` from another source, such as a framework's
 * validator or an asynchronous schema. It has no schema to check path keys against, so it does not redact them.
 *
 * @param options `httpStatus` defaults to 400. A status that the adapter's contract declares for the code replaces a 400.
 * @example
 * const result = await Signup["~standard"].validate(body);
 * if (result.issues) throw invalidPayload(result.issues);
 */
export function invalidPayload(
  issues: Iterable<{ readonly message: string; readonly path?: readonly unknown[] | undefined }>,
  options?: ViolationOptions & { readonly httpStatus?: 400 | 422 | undefined },
): CodecError {
  if (!isObject(issues) || !(Symbol.iterator in issues))
    throw new TypeError(
      `issues must be iterable, such as those of a schema's result, received ${typeof issues}`,
    );
  const httpStatus: unknown = options?.httpStatus;
  if (httpStatus !== undefined && httpStatus !== 400 && httpStatus !== 422)
    throw new TypeError(`options.httpStatus must be 400 or 422, received ${JSON.stringify(httpStatus)}`);
  const violations = getIssueViolations(issues as Iterable<StandardSchemaV1.Issue>, undefined, options);
  return createPayloadError(formatPayloadMessage(violations), violations, httpStatus);
}

export function getIssueViolations(
  issues: Iterable<StandardSchemaV1.Issue>,
  validation: ValidationContext | undefined,
  options: ViolationOptions | undefined,
): readonly Violation[] | undefined {
  return createViolations(issues, (issue) => readIssue(issue, validation), options);
}

/** The error's `source()` is `violations`, because a library's issues contain the input. */
export function createPayloadError(
  message: string,
  violations?: readonly Violation[],
  httpStatus?: number,
): CodecError {
  const http = httpStatus === undefined ? undefined : { status: httpStatus, headers: [] };
  const body = { message, violations };
  return createBuiltInError("INVALID_PAYLOAD", violations, { stage: "codec", body, http });
}
