import type { Close } from "../core/record.ts";
import { type ClientCloseCode, isClientCloseCode } from "../values/client-close-code.ts";
import { type CloseCode, isCloseCode } from "../values/close-code.ts";
import { type CloseReason, fitCloseReason, MAX_CLOSE_REASON_BYTES } from "../values/close-reason.ts";

/** A received close: a `CloseEvent`, or the arguments of the `close` event in `ws`. */
export interface ReceivedClose {
  readonly code?: unknown;
  readonly reason?: unknown;
}

const NO_STATUS = 1005;
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

/** 1001-1014 become 4901-4914, which a WHATWG socket may send. */
export function toClientCloseCode(code: CloseCode): ClientCloseCode {
  return isClientCloseCode(code) ? code : ((code + 3900) as ClientCloseCode);
}

/** Returns the code and the sanitized, truncated reason of `received`. Never throws. */
export function readClose(received: ReceivedClose | undefined): { code: unknown; reason: CloseReason } {
  try {
    return { code: received?.code, reason: decodeReason(received?.reason) };
  } catch {
    // A getter of `received` threw.
    return { code: undefined, reason: fitCloseReason("") };
  }
}

function decodeReason(reason: unknown): CloseReason {
  if (typeof reason === "string") return fitCloseReason(reason);
  const view = reason instanceof ArrayBuffer ? new Uint8Array(reason) : reason;
  if (!ArrayBuffer.isView(view)) return fitCloseReason("");
  // Decode three bytes past the limit, so that a character split at `length` is truncated anyway.
  const length = Math.min(view.byteLength, MAX_CLOSE_REASON_BYTES + 3);
  return fitCloseReason(decoder.decode(new Uint8Array(view.buffer, view.byteOffset, length)));
}

/**
 * Converts a received close to one that a proxy or a client can send. 1005 becomes 1000; 1006, 1015 and
 * invalid codes become 1011. With `client: true`, for a browser, 1001-1014 become 4901-4914.
 *
 * @example
 * const { code, reason } = relayClose(event);
 * downstream.close(code, reason);
 */
export function relayClose(
  received: ReceivedClose,
  options: { readonly client: true },
): Close<ClientCloseCode>;
export function relayClose(
  received: ReceivedClose,
  options?: { readonly client?: boolean | undefined },
): Close;
export function relayClose(
  received: ReceivedClose | undefined,
  options?: { readonly client?: boolean | undefined },
): Close {
  const { code: receivedCode, reason } = readClose(received);
  const code = isCloseCode(receivedCode)
    ? receivedCode
    : ((receivedCode === NO_STATUS ? 1000 : 1011) as CloseCode);
  return { code: options?.client ? toClientCloseCode(code) : code, reason };
}
