import { resolveError, type AnswerOptions, reportSecondaryError } from "../error-handler/resolve-error.ts";
import type { ConnectionState } from "../error-handler/error-classifier.ts";
import { CodecError } from "../boundaries/codec-error.ts";
import { type Close, createFailureClose } from "../core/record.ts";
import { COMMON_CLASSIFIERS } from "../integrations/classifiers.ts";
import { isClosedByPeer, type NodeSocket } from "../wire/is-closed-by-peer.ts";
import { hasStoppedReading } from "./has-stopped-reading.ts";
import { toClientCloseCode } from "./relay-close.ts";
import { type AckOption, type FailureFrame, type Reply, createReply, type Sendable } from "./reply.ts";
import {
  CLOSED,
  DEFAULT_MAX_BUFFERED_BYTES,
  isByteLimit,
  OPEN,
  type Socket,
  trySend,
  unwrapSocket,
} from "./socket.ts";

interface SendOptions<AckId, Data> extends AnswerOptions, AckOption<AckId> {
  /** Encodes `frame` for `socket.send`. Defaults to `JSON.stringify`. */
  readonly encode?: ((frame: FailureFrame) => Data) | undefined;
  /**
   * The limit for a peer that does not read, by default 1 MiB. While the socket's buffer exceeds it, the bytes of
   * failure frames are counted. When that count also reaches it, the socket is terminated.
   */
  readonly maxBufferedBytes?: number | undefined;
}

/** Some sockets stay `OPEN` for a while after termination, and must not be reported twice. */
const terminatedSockets = /* @__PURE__ */ new WeakSet<object>();

/**
 * Sends a failure frame or a close for any caught value on an open socket, and returns that `Reply`. It never throws.
 * If the frame cannot be sent, it closes `socket` with 1011, so that the peer does not wait indefinitely.
 *
 * @example
 * try { await act(message); } catch (thrown) { sendFailure(socket, thrown, { contract: Chat, onError, ackId }); }
 */
export function sendFailure<Thrown, AckId = undefined, Data = string>(
  socket: Socket<NoInfer<Data>>,
  thrown: Sendable<Thrown, AckId>,
  options: SendOptions<AckId, Data>,
): Reply;
export function sendFailure(
  socket: Socket<unknown>,
  thrown: unknown,
  options: SendOptions<unknown, unknown> | undefined,
): Reply {
  const error = resolveError(thrown, options, {
    classifiers: COMMON_CLASSIFIERS,
    getConnectionState: () => getConnectionState(socket),
  });
  const reply = createReply(error, options?.ackId);
  if (reply.type === "none") return reply;
  if (reply.type === "close") return closeSocket(socket, reply, options);
  try {
    if (socket.readyState > OPEN || terminatedSockets.has(socket)) return reply;
    const frame = options?.encode ? options.encode(reply) : JSON.stringify(reply);
    const maxBytes = options?.maxBufferedBytes;
    const limit = isByteLimit(maxBytes) ? maxBytes : DEFAULT_MAX_BUFFERED_BYTES;
    if (!hasStoppedReading(socket, frame, limit) && trySend(socket, frame)) return reply;
    return terminateSocket(socket, options);
  } catch (failure) {
    reportSecondaryError(options, CodecError.encode(failure));
    return closeSocket(socket, createFailureClose("OUTPUT_FAILED"), options);
  }
}

function getConnectionState(socket: Socket<unknown>): ConnectionState {
  // `CLOSING` may be due to a server shutdown, so it does not imply that the client disconnected.
  if (socket.readyState !== CLOSED) return "open";
  // The private `_socket` of `ws` 8.23 shows whether the server terminated it. Other sockets expose only `CLOSED`.
  const { _socket, _closeFrameReceived } = unwrapSocket(socket) as {
    _socket?: NodeSocket;
    _closeFrameReceived?: boolean;
  };
  const isClosedByClient = !_socket || _closeFrameReceived === true || isClosedByPeer(_socket);
  return isClosedByClient ? "closed-by-client" : "closed-by-server";
}

/** Terminates a socket whose peer is not reading. `close` is the fallback: its frame would queue behind the others. */
function terminateSocket(socket: Socket<unknown>, options: AnswerOptions | undefined): Reply {
  terminatedSockets.add(socket);
  const cause = new Error("The peer is not reading, so its socket was terminated.");
  reportSecondaryError(options, CodecError.encode(cause));
  const { code, reason } = createFailureClose("OUTPUT_FAILED");
  const inner = unwrapSocket(socket);
  if (!inner.terminate) return closeSocket(socket, { code, reason }, options);
  inner.terminate();
  return { type: "close", code, reason };
}

function closeSocket(
  socket: Socket<unknown>,
  { code, reason }: Close,
  options: AnswerOptions | undefined,
): Reply {
  let failure: unknown;
  // A WHATWG socket throws on a server-only close code, and cannot be detected in any other way.
  for (const candidateCode of [code, toClientCloseCode(code)]) {
    try {
      socket.close(candidateCode, reason);
      return { type: "close", code: candidateCode, reason };
    } catch (thrown) {
      failure ??= thrown;
    }
  }
  reportSecondaryError(options, CodecError.encode(failure));
  try {
    if (socket.terminate) socket.terminate();
    else socket.close();
  } catch {
    // No fallback remains, and `onError` has already received the close failure.
  }
  return { type: "close", code, reason };
}
