import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { ViolationOptions } from "./create-violations.ts";
import { exceedsByteLimit } from "../values/utf8.ts";
import { type ParsedPayload, parseValue, rejectPayload, type SynchronousSchema } from "./parse-value.ts";

/** An array holds the fragments of one message, as `ws` can deliver them. */
type Payload = string | ArrayBuffer | ArrayBufferView | readonly Uint8Array[];

const DEFAULT_MAX_BYTES = 1024 * 1024;
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true });

/**
 * Parses a client's JSON, as a string or UTF-8 bytes, against a synchronous Standard Schema. Use it instead of
 * `JSON.parse` and the schema's `parse`, whose errors quote the input. Its error names only the invalid fields.
 *
 * @param options `maxBytes` defaults to 1 MiB.
 * @example
 * const parsed = parsePayload(Signup, await request.text(), { maxBytes: 16_384 });
 * if (!parsed.ok) throw parsed.error;
 */
export function parsePayload<Schema extends SynchronousSchema>(
  schema: Schema,
  payload: Payload | Blob,
  options?: ViolationOptions & { readonly maxBytes?: number | undefined },
): ParsedPayload<StandardSchemaV1.InferOutput<Schema>> {
  const { maxBytes = DEFAULT_MAX_BYTES } = options ?? {};
  if (typeof maxBytes !== "number" || !(maxBytes >= 0))
    throw new TypeError("maxBytes must be a number, 0 or more");
  // Some runtimes deliver a binary frame as a Blob, which cannot be read synchronously.
  if (payload instanceof Blob) return rejectPayload("The payload must be text, not a binary frame.");
  if (exceedsMaxBytes(payload, maxBytes))
    return rejectPayload(`The payload is over the limit of ${maxBytes} bytes.`, undefined, 413);

  let text: string;
  try {
    text = decodePayload(payload);
  } catch {
    return rejectPayload("The payload is not valid UTF-8.");
  }
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    // The exception quotes the payload, so it is discarded.
    return rejectPayload("The payload is not valid JSON.");
  }
  return parseValue(schema, json, options);
}

function exceedsMaxBytes(payload: Payload, maxBytes: number): boolean {
  if (typeof payload === "string") return exceedsByteLimit(payload, maxBytes);
  const parts = (Array.isArray(payload) ? payload : [payload]) as ({ byteLength: number } | undefined)[];
  const byteCount = parts.reduce((sum, part) => sum + (part?.byteLength ?? NaN), 0);
  if (!Number.isNaN(byteCount)) return byteCount > maxBytes;
  throw new TypeError(
    "the payload must be a string, an ArrayBuffer or a view of one; for a parsed body, use parseValue",
  );
}

function decodePayload(payload: Payload): string {
  // `TextDecoder` strips a byte order mark, but a string decoded elsewhere may still have one.
  if (typeof payload === "string") return payload.startsWith("\ufeff") ? payload.slice(1) : payload;
  if (!Array.isArray(payload)) return decoder.decode(payload as ArrayBuffer);
  const streamDecoder = new TextDecoder("utf-8", { fatal: true });
  const chunks = payload.map((part: Uint8Array) => streamDecoder.decode(part, { stream: true }));
  return chunks.join("") + streamDecoder.decode();
}
