import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { CodecError } from "../boundaries/codec-error.ts";
import { createBuiltInError } from "../core/create-built-in-error.ts";
import { isError } from "../core/is-error.ts";
import { formatStackWithoutMessage, createWithoutStack } from "../core/stack.ts";
import type { Violation } from "../core/stage-error.ts";
import { assertNotPromise } from "../core/thenable.ts";
import { formatPayloadMessage, type ViolationOptions } from "./create-violations.ts";
import type { Invalid } from "../values/literal.ts";
import { getDeclaredKeys } from "./declared-keys.ts";
import { getIssueViolations, createPayloadError } from "./invalid-payload.ts";
import { exceedsSafeDepth, type Result, runSchema } from "./run-schema.ts";

/** The result of `parsePayload` and `parseValue`. Check `ok`, then use `value` or throw `error`. */
export type ParsedPayload<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly error: CodecError };

/** The schema type that `parsePayload` and `parseValue` accept. */
export interface SynchronousSchema extends StandardSchemaV1 {
  readonly async?: false | Invalid<"parsePayload needs a synchronous schema">;
}

/**
 * Validates a body that a framework has already parsed against a synchronous Standard Schema.
 * The error has one violation per invalid field, and contains no value or key from the input.
 *
 * @example
 * const parsed = parseValue(Signup, request.body);
 * if (!parsed.ok) throw parsed.error;
 */
export function parseValue<Schema extends SynchronousSchema>(
  schema: Schema,
  value: unknown,
  options?: ViolationOptions,
): ParsedPayload<StandardSchemaV1.InferOutput<Schema>>;
export function parseValue(
  schema: StandardSchemaV1,
  value: unknown,
  options?: ViolationOptions,
): ParsedPayload<unknown> {
  // A missing `await` is a server bug, and must not become a client error.
  if (value instanceof Promise) assertNotPromise(value, "the value is a promise; await it first");
  let result: Result | Promise<Result>;
  try {
    result = runSchema(schema, value, options?.schemaMessages === true);
  } catch (thrown) {
    // A stack overflow from deeply nested input is a client error. Any other exception is a server bug.
    const isOverflow = isError(thrown) && /^(?:Maximum call stack|too much recursion)/.test(thrown.message);
    if (isOverflow && exceedsSafeDepth(value)) return rejectPayload("The payload is nested too deeply.");
    return createSchemaFailure(thrown);
  }
  assertNotPromise<Result>(result, "parsePayload needs a synchronous schema");
  if (!result.issues) return { ok: true, value: result.value };

  const declaredKeys = getDeclaredKeys(schema);
  const validation = { input: value, isDeclaredKey: (key: string) => declaredKeys.has(key) };
  const violations = getIssueViolations(result.issues, validation, options);
  return rejectPayload(formatPayloadMessage(violations), violations);
}

export function rejectPayload(
  message: string,
  violations?: readonly Violation[],
  httpStatus?: number,
): ParsedPayload<never> {
  return { ok: false, error: createPayloadError(message, violations, httpStatus) };
}

/** Keeps the name and stack frames of `thrown`. Its message and properties are dropped: they may quote the payload. */
function createSchemaFailure(thrown: unknown): ParsedPayload<never> {
  const [name, ...frames] = formatStackWithoutMessage(thrown).split("\n");
  const source = createWithoutStack(
    () => new Error(`The schema threw ${name}. A schema must be synchronous, and must not throw.`),
  );
  source.stack = [source.stack, ...frames].join("\n");
  return { ok: false, error: createBuiltInError("INTERNAL", source, { stage: "codec", report: true }) };
}
