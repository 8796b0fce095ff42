// Encodes an error as an HTTP response: a status, headers and an RFC 9457 problem document.
import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import { type AnswerOptions, reportSecondaryError } from "../error-handler/resolve-error.ts";
import { createMaskedError } from "../error-handler/mask-error.ts";
import type { ErrorData } from "../core/error-data.ts";
import { type PublicError, getRecord, addDetails } from "../core/public-error.ts";
import { type ErrorRecord, getResponseStatus, type Header } from "../core/record.ts";
import type { ErrorDetails } from "../core/stage-error.ts";
import { assertNotPromise } from "../core/thenable.ts";
import { getReasonPhrase } from "./get-reason-phrase.ts";

/** An RFC 9457 problem document. A client reads it with `fromResponse` or `decodeError`. */
export interface Problem extends ErrorDetails {
  readonly title: string;
  readonly status: number;
  readonly detail: string;
  readonly code: string;
  readonly data?: ErrorData;
}

/** A type alias, so that a user's emitted declarations can inline it. */
type OwnCode = {
  /** The application's original code for an error that `passThrough` accepted. It is not enumerable. */
  readonly ownCode?: string | number;
};

/** Serializes the result of `format` for a response with `status`. */
export type BodySerializer = (value: unknown, status: number) => string;

export interface ProblemOptions extends AnswerOptions {
  /**
   * Returns the JSON body to send instead of the problem document, for clients that expect a custom format.
   * `passedThrough` is the thrown value if `passThrough` accepted it, and otherwise `undefined`.
   */
  readonly format?: ((problem: Problem & OwnCode, passedThrough: unknown) => unknown) | undefined;
  /** A Standard JSON Schema of the result of `format`, which OpenAPI responses show. It is not used to validate. */
  readonly bodySchema?: StandardJSONSchemaV1 | undefined;
}

interface HttpResponse {
  readonly status: number;
  readonly headers: readonly Header[];
  readonly body: string;
}

/** Many clients read `Retry-After` into a 32-bit integer. This is 68 years. */
const MAX_RETRY_SECONDS = 0x7fff_ffff;

const JSON_TAG = /^\[object (?:Object|Array|String|Number|Boolean|Null)\]$/;

const CONTENT_TYPE: Header = ["Content-Type", "application/problem+json"];
const CUSTOM_CONTENT_TYPE: Header = ["Content-Type", "application/json"];
const NO_STORE: Header = ["Cache-Control", "no-store"];

export function createProblem(record: ErrorRecord): Problem {
  const { body } = record;
  const status = getResponseStatus(record);
  const title = getReasonPhrase(status);
  return addDetails(record, { title, status, detail: body.message, code: body.code });
}

/** @param hasChallenge Returns true if the response already has a `WWW-Authenticate` header, which is then kept. */
export function createHttpResponse(
  error: PublicError,
  options: ProblemOptions | undefined,
  hasChallenge?: () => boolean,
  serializePassedThrough?: BodySerializer,
): HttpResponse {
  const record = getRecord(error);
  const problem = createProblem(record);
  const { status, retryAfterMs } = problem;
  const customBody = options?.format && formatBody(error, options, serializePassedThrough);
  const headers = [customBody ? CUSTOM_CONTENT_TYPE : CONTENT_TYPE];
  if (record.http) headers.push(...record.http.headers);
  // RFC 9110 requires this with every `Upgrade`.
  if (hasHeader(headers, "Upgrade")) headers.push(["Connection", "upgrade"]);
  // A 404 is cacheable by default, and an error's data is often specific to one user.
  if (!hasHeader(headers, "Cache-Control")) headers.push(NO_STORE);
  // HTTP requires a challenge with every 401. Bearer is the one that opens no dialog in a browser.
  if (status === 401 && !hasHeader(headers, "WWW-Authenticate") && !hasChallenge?.())
    headers.push(["WWW-Authenticate", "Bearer"]);
  if (retryAfterMs !== undefined && !hasHeader(headers, "Retry-After"))
    headers.push(["Retry-After", String(Math.min(Math.ceil(retryAfterMs / 1000), MAX_RETRY_SECONDS))]);
  return { status, headers, body: customBody ?? JSON.stringify(problem) };
}

/** Serializes the result of `options.format`. On failure, reports the error and returns `undefined`. */
function formatBody(
  error: PublicError,
  options: ProblemOptions,
  serializePassedThrough: BodySerializer | undefined,
): string | undefined {
  const record = getRecord(error);
  try {
    // `format` receives a separate document, because it may mutate its argument and then throw.
    const problem = createProblem(record);
    if (record.ownCode !== undefined) Object.defineProperty(problem, "ownCode", { value: record.ownCode });
    const value = options.format?.(problem, record.isPassedThrough ? error.source() : undefined);
    assertNotPromise(value, "format must not be asynchronous");
    // `JSON.stringify` would serialize a `Response`, an `Error` or a `Map` as `{}`.
    const json =
      JSON_TAG.test(Object.prototype.toString.call(value)) &&
      (record.isPassedThrough && serializePassedThrough
        ? serializePassedThrough(value, getResponseStatus(record))
        : JSON.stringify(value));
    if (!json) throw new TypeError("format must return a JSON-serializable value");
    return json;
  } catch (failure) {
    reportSecondaryError(options, createMaskedError("INTERNAL", failure));
    return undefined;
  }
}

function hasHeader(headers: readonly Header[], name: string): boolean {
  return headers.some(([headerName]) => headerName === name);
}
