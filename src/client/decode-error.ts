import type { Contract } from "../core/entry.ts";
import { type ForeignError, isObject } from "../core/foreign-error.ts";
import { isError } from "../core/is-error.ts";
import { isPublicError } from "../core/public-error.ts";
import { isErrorCode } from "../values/error-code.ts";
import { type DecodedError, fromWire, readLocalFailure, type WireFields } from "./from-wire.ts";

/** The members of an error's JSON form. Others are dropped, so that a response cannot set `isForeign` or `local`. */
export function pickErrorFields(fields: WireFields): WireFields {
  const { code, message, data, truncated, violations, retryAfterMs, requestId } = fields;
  return { code, message, data, truncated, violations, retryAfterMs, requestId };
}

/** Reads the wire fields of a frame's `error` or of any server's HTTP body. They may be nested in `{ error }`. */
export function readJsonFields(json: unknown): WireFields {
  const outer = Object(json) as ForeignError;
  const inner = isObject(outer.error) && !isErrorCode(outer.code) && outer.error;
  const fields = inner ? { ...outer, ...inner } : outer;
  const { code, message, detail, title, error, status } = fields;
  // RFC 9457 requires ignoring a member of the wrong type. With a `code`, our message is more specific than `title`.
  const wireMessage = (isErrorCode(code) ? [message, detail] : [detail, title, message, error]).find(
    (candidate) => typeof candidate === "string" && candidate,
  );
  return { ...pickErrorFields(fields), message: wireMessage, httpStatus: status };
}

/**
 * Decodes an error on a client from parsed `json`: a frame's `error`, or an HTTP problem document.
 * An error that the contract describes has `declared: true` and typed `data`. It never throws.
 *
 * @example
 * const error = decodeError(Chat, JSON.parse(event.data).error);
 * if (error.declared && error.code === "ROOM_FULL") console.log(error.data.limit);
 */
export function decodeError<C extends Contract>(contract: C, json: unknown): DecodedError<C> {
  try {
    // Node's own errors have a `code` and a `message` too, so an exception is never read as wire fields.
    const wire = isError(json) && !isPublicError(json) ? readLocalFailure(json) : readJsonFields(json);
    return fromWire(contract, wire, json);
  } catch (thrown) {
    // Parsed JSON has no getter that could throw, but `json` may be any value.
    return fromWire({}, {}, thrown);
  }
}
