import { pickErrorFields, readJsonFields } from "../../client/decode-error.ts";
import { type DecodedError, fromWire, type WireFields } from "../../client/from-wire.ts";
import type { Contract } from "../../core/entry.ts";
import { isRetryAfterMs } from "../../core/error-details.ts";
import { type AnyHeaders, getHeader } from "../../core/get-header.ts";
import { assertNotPromise } from "../../core/thenable.ts";
import { parseJson } from "./read-json.ts";
import { readRpcStatus } from "./read-rpc-status.ts";

/** A failed response whose body a library such as axios, ky or openapi-fetch has read already. */
export interface HttpFailure {
  readonly status: number;
  /** Fetch's `Headers`, or a plain object. */
  readonly headers?: object | undefined;
  /** Parsed JSON, or JSON as a string or bytes. */
  readonly body?: unknown;
}

/** The error fields that `read` extracts from a body. Each is validated afterwards, and omitted if invalid. */
export type ErrorParts = {
  readonly [
    Member in "code" | "message" | "data" | "truncated" | "violations" | "retryAfterMs" | "requestId"
  ]?: unknown;
};

/** The options of `fromHttp` and `fromResponse`. */
export interface ReadOptions<Json = unknown> {
  /** The inverse of a server's `format`. `json` is not validated against `Json`. If this throws, the body is ignored. */
  readonly read?: ((json: Json) => ErrorParts | undefined) | undefined;
}

/**
 * Decodes a failed response whose body was already read. Supports the same formats as `fromResponse`, and never throws.
 *
 * @example
 * const { error, response } = await client.POST("/orders", { body });
 * if (error) show(fromHttp(Shop, { status: response.status, headers: response.headers, body: error }));
 */
export function fromHttp<C extends Contract, Json = unknown>(
  contract: C,
  failure: HttpFailure,
  options?: ReadOptions<Json>,
): DecodedError<C> {
  try {
    const { body: rawBody } = failure;
    const body =
      rawBody instanceof ArrayBuffer || rawBody instanceof Uint8Array
        ? new TextDecoder().decode(rawBody)
        : rawBody;
    const json = typeof body === "string" ? parseJson(body) : body;
    return fromWire(contract, readHttpFields(contract, failure, json, options), failure);
  } catch {
    // Untyped code can pass a `failure` that is not a response.
    return fromWire({}, {}, failure);
  }
}

/** @param json The body, or `undefined` if it is unreadable. */
export function readHttpFields(
  contract: Contract,
  { status, headers }: Omit<HttpFailure, "body">,
  json: unknown,
  options: ReadOptions<never> | undefined,
): WireFields {
  const fields = json === undefined ? {} : readBodyFields(contract, status, json, options?.read);
  // The body's retry time is exact, whereas the header's is rounded up to seconds.
  const retryAfterMs = isRetryAfterMs(fields.retryAfterMs)
    ? fields.retryAfterMs
    : headers && readRetryAfterMs(headers as AnyHeaders);
  return { ...fields, httpStatus: status, retryAfterMs };
}

function readBodyFields(
  contract: Contract,
  status: number,
  json: unknown,
  read: ReadOptions<never>["read"],
): WireFields {
  try {
    if (!read) return readRpcStatus(contract, json, status) ?? readJsonFields(json);
    const parts = read(json as never);
    assertNotPromise(parts, "read must not be asynchronous");
    return pickErrorFields(parts ?? {});
  } catch {
    // The body has another shape, such as a proxy's. The HTTP status still classifies the error.
    return {};
  }
}

function readRetryAfterMs(headers: AnyHeaders): number {
  const [text = "", serverDate = ""] = ["retry-after", "date"].map((name) =>
    String(getHeader(headers, name)),
  );
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(`${text}e3`);
  // Prefer the server's `Date` header as the current time, because the local clock may be wrong.
  return Math.max(parseHttpDate(text) - (parseHttpDate(serverDate) || Date.now()), 0);
}

/** All three HTTP date formats start with a weekday and are in GMT, which the asctime format omits. */
function parseHttpDate(text: string): number {
  return /^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)/.test(text) ? Date.parse(text.replace(/(?: GMT)?$/, " GMT")) : NaN;
}
