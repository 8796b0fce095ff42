import { type ForeignError, isObject } from "./core/foreign-error.ts";
import { isError } from "./core/is-error.ts";
import { isPublicError, PublicError, getRecord } from "./core/public-error.ts";
import { wasReceived } from "./core/record.ts";
import { formatStackWithoutMessage, createWithoutStack } from "./core/stack.ts";
import type { Stage } from "./core/stage-error.ts";
import { escapeLogText } from "./error-handler/escape-log-text.ts";
import { redactUrls } from "./error-handler/redact-urls.ts";
import { redactQuery } from "./integrations/redact-query.ts";

/** A plain `Error` that exposes the failure behind a public error. Log it, and never send it to a client. */
export interface LoggableError extends Error {
  /** The code that was sent to the client. */
  readonly code: string;
  readonly stage: Stage;
  readonly requestId?: string;
  /** Allowlisted fields of the failure and its causes, such as a driver's `code`. Most loggers omit a cause's. */
  readonly failure?: Fields;
  /** The code of an application error that was masked, such as one outside the contract. */
  readonly maskedCode?: string;
  /** The route whose declaration applied, such as `POST /orders/:id`. */
  readonly route?: string;
}

type Fields = Readonly<Record<string, string | number>>;

/** These describe a failure and contain no user data. No other property of a foreign object is copied. */
const SAFE_FIELDS = [
  "code",
  "errno",
  "syscall",
  "address",
  "port",
  "hostname",
  "status",
  "statusCode",
  "httpStatus",
  "severity",
  "schema",
  "table",
  "column",
  "constraint",
];
const RECEIPT_FIELDS = ["targeted", "sent", "closed", "backpressured", "failed"];

/** Causes and the members of an `AggregateError` may form a cycle, or number in the thousands. */
const MAX_ERRORS = 32;
const MAX_MESSAGE_LENGTH = 4096;
/** The limit for a name, a field and a stack frame. */
const MAX_FIELD_LENGTH = 512;
const MAX_FRAMES = 100;
const MAX_KEYS = 20;

interface CopyState {
  remainingCount: number;
  /** Each message that had a query's values, with its replacement. An error that wraps it may repeat it. */
  readonly redactions: Map<string, string>;
}

/**
 * Returns a plain `Error` for a logger or Sentry: a copy of the masked failure and of each cause. A copy has only
 * the name, message, stack and a few fields such as `code`, because an HTTP client's error references its entire
 * request, including the credentials.
 *
 * @example
 * const onError = (error: PublicError) => logger.error(toLoggable(error));
 */
export function toLoggable(error: PublicError): LoggableError {
  const { stage, body, route } = getRecord(error);
  const failure: Record<string, string | number> = {};
  const result = copyErrorChain(error, { remainingCount: MAX_ERRORS, redactions: new Map() }, failure);
  for (const name of Object.keys(result)) delete (result as unknown as Record<string, unknown>)[name];
  if (stage === "fan-out") Object.assign(failure, pickFields(error.source(), RECEIPT_FIELDS));
  const inner = getRecord(error.source());
  // A JSON logger such as winston's would otherwise omit the non-enumerable properties.
  defineNonEnumerable(result, "toJSON", function (this: Error) {
    return { name: this.name, message: this.message, stack: this.stack, ...(this as object) };
  });
  return Object.assign(
    result,
    { code: body.code, stage },
    body.requestId && { requestId: body.requestId },
    inner && !wasReceived(inner) && { maskedCode: inner.body.code },
    { ...(route && { route }), ...(Object.keys(failure).length > 0 && { failure }) },
  );
}

/** @param failure Accumulates the fields of the cause chain. A deeper cause is more specific, so it overwrites. */
function copyErrorChain(input: unknown, state: CopyState, failure: object): Error {
  state.remainingCount--;
  try {
    const { value, frames, decoded } = unwrapSource(input);
    const current = toErrorLike(value);
    const fields = {
      ...(decoded && getUpstreamFields(decoded)),
      ...(value !== input || !isPublicError(value) ? pickFields(value, SAFE_FIELDS) : {}),
    };
    Object.assign(failure, fields);

    const copyNested = (nested: unknown, target: object): Error | undefined =>
      nested === undefined || nested === null || state.remainingCount <= 0
        ? undefined
        : copyErrorChain(nested, state, target);
    const cause = isPublicError(value) ? undefined : copyNested(current.cause, failure);
    const errors = getMembers(current).flatMap((member) => copyNested(member, {}) ?? []);

    const name = typeof current.name === "string" ? sanitizeField(current.name) : "Error";
    // A refused connection to `localhost` is an `AggregateError` with no message of its own.
    const rawMessage = redactMessage(current, state) || errors.map((member) => member.message).join("; ");
    const message = escapeLogText(rawMessage, MAX_MESSAGE_LENGTH);
    const copy = createErrorCopy(name, message, getFrames(current) || frames);
    if (cause) defineNonEnumerable(copy, "cause", cause);
    if (errors.length > 0) defineNonEnumerable(copy, "errors", errors);
    return Object.assign(copy, fields);
  } catch {
    // A getter threw. It would also throw inside a logger.
    return createErrorCopy("Error", "A value was thrown that cannot be read.", "");
  }
}

/**
 * Follows `source()` from a public error to the deepest value that describes the failure. `frames` is the stack
 * where that value was wrapped, and `decoded` is the last decoded error in the chain.
 */
function unwrapSource(input: unknown): { value: unknown; frames: string; decoded: PublicError | undefined } {
  let [value, frames, decoded] = [input, "", undefined as PublicError | undefined];
  for (let depth = 0; isPublicError(value) && depth < MAX_ERRORS; depth++) {
    const source = value.source();
    const record = getRecord(value);
    frames = getFrames(value) || frames;
    if (wasReceived(record)) decoded = value;
    // The error already has the safe parts of these sources: an upstream's response, a receipt, and violations.
    const isSummarized = decoded === value || record.stage === "fan-out" || source === record.body.violations;
    if (source === undefined || (isSummarized && typeof source !== "string" && !isError(source))) break;
    value = source;
  }
  return { value, frames, decoded };
}

/** Describes a value that has no message by its type and its keys, because its values may be a user's data. */
function toErrorLike(value: unknown): ForeignError {
  if (typeof value === "string") return { message: value };
  if (isObject(value) && (isError(value) || typeof value.message === "string")) return value;
  const type = isObject(value) ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
  const keys = isObject(value) && !(Symbol.iterator in value) ? Object.keys(value).slice(0, MAX_KEYS) : [];
  const suffix = keys.length > 0 ? `, with the keys ${keys.join(", ")}` : "";
  return { message: `The thrown value has the type ${value === null ? "null" : type}${suffix}.` };
}

/** The errors of an `AggregateError` or the like, or the two of a `SuppressedError`. */
function getMembers(error: ForeignError): unknown[] {
  if (!isError(error)) return [];
  if ("suppressed" in error) return [error.error, error.suppressed];
  const members: unknown[] = Array.isArray(error.errors) ? error.errors.slice(0, MAX_ERRORS) : [];
  // In another error, `errors` may be data, such as the fields of a failed validation.
  return error instanceof AggregateError || error.name === "AggregateError"
    ? members
    : members.filter(isError);
}

function redactMessage(error: ForeignError, { redactions }: CopyState): string {
  if (typeof error.message !== "string") return "";
  let message = redactQuery(error, error.message);
  if (message !== error.message) redactions.set(error.message, message);
  else for (const [original, redacted] of redactions) message = message.replaceAll(original, () => redacted);
  // Redaction precedes truncation, which could remove the `@` that identifies a password.
  return redactUrls(message);
}

function getUpstreamFields(decoded: PublicError): Fields {
  const { body, origin } = getRecord(decoded);
  return {
    ...pickFields(decoded, SAFE_FIELDS),
    ...(!origin.local && { upstreamCode: body.code }),
    ...(body.requestId && { upstreamRequestId: body.requestId }),
  };
}

/** The frames of `error`, each after a line break. The rest of `stack` may hold an earlier, unredacted message. */
function getFrames(error: unknown): string {
  const frames = formatStackWithoutMessage(error).split("\n", MAX_FRAMES + 1);
  return frames.slice(1).reduce((text, frame) => `${text}\n${sanitizeField(frame)}`, "");
}

function sanitizeField(text: string): string {
  return escapeLogText(redactUrls(text), MAX_FIELD_LENGTH);
}

function pickFields(value: unknown, names: readonly string[]): Fields {
  const fields: Record<string, string | number> = {};
  for (const name of names) {
    const field = (Object(value) as ForeignError)[name];
    if (typeof field === "string") fields[name] = sanitizeField(field);
    else if (typeof field === "number") fields[name] = field;
  }
  return fields;
}

function createErrorCopy(name: string, message: string, frames: string): Error {
  const copy = createWithoutStack(() => new Error(message));
  defineNonEnumerable(copy, "name", name);
  // pino takes an error's type from the name of its constructor.
  const constructor = Object.defineProperty(function () {}, "name", { value: name });
  defineNonEnumerable(copy, "constructor", constructor);
  copy.stack = `${name}: ${message}${frames}`;
  return copy;
}

function defineNonEnumerable(target: Error, key: string, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, configurable: true });
}
