import { reportSecondaryError } from "../error-handler/resolve-error.ts";
import type { ConnectionState } from "../error-handler/error-classifier.ts";
import { CodecError } from "../boundaries/codec-error.ts";
import { getByteLength } from "../values/utf8.ts";
import { COMMON_CLASSIFIERS } from "../integrations/classifiers.ts";
import { resolveHttpError, type HttpOptions } from "../wire/resolve-http-error.ts";
import { isClosedByPeer, type NodeSocket } from "../wire/is-closed-by-peer.ts";
import { getReasonPhrase } from "../wire/get-reason-phrase.ts";
import { createHttpResponse } from "../wire/problem.ts";

/** The part of the raw socket in Node's `upgrade` event that `rejectUpgrade` uses. */
export interface UpgradeSocket extends NodeSocket {
  readonly writable: boolean;
  on(event: "error", listener: (error: unknown) => void): unknown;
  end(data: string, done: () => void): unknown;
  destroy(): unknown;
}

/**
 * Responds to Node's `upgrade` event with a problem document for any caught value, and closes `socket`.
 * An unexpected error, such as a failed credential lookup, becomes a 500. It never throws.
 *
 * @example
 * server.on("upgrade", (request, socket) => {
 *   authenticate(request).then(accept, (thrown) => rejectUpgrade(socket, thrown, { onError }));
 * });
 */
export function rejectUpgrade(socket: UpgradeSocket, thrown: unknown, options: HttpOptions): void {
  const getConnectionState = (): ConnectionState =>
    isClosedByPeer(socket) ? "closed-by-client" : socket.writable ? "open" : "closed-by-server";
  const error = resolveHttpError(thrown, options, { classifiers: COMMON_CLASSIFIERS, getConnectionState });
  const { status, headers, body } = createHttpResponse(error, options);
  const head = [
    `HTTP/1.1 ${status} ${getReasonPhrase(status)}`,
    "Connection: close",
    `Date: ${new Date().toUTCString()}`,
    `Content-Length: ${getByteLength(body)}`,
    ...headers.map(([name, value]) => `${name}: ${value}`),
  ];
  try {
    // Node removes its error listener from an upgraded socket, so a reset would be an uncaught exception.
    socket.on("error", () => socket.destroy());
    // The server allows half-open sockets, so without `destroy` an idle peer could keep this one open indefinitely.
    if (socket.writable) socket.end(`${head.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy());
    else socket.destroy();
  } catch (failure) {
    reportSecondaryError(options, CodecError.encode(failure));
  }
}
