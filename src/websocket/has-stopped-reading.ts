// A peer that sends invalid messages and never reads would make the queue of failure frames grow without bound.
import { getBufferedBytes, getFrameSize, type Socket } from "./socket.ts";

/** Bytes of failure frames queued on each socket since its buffer was last within the limit. */
const queuedBytes = /* @__PURE__ */ new WeakMap<object, number>();

/**
 * Counts `frame`, and returns true if the peer has stopped reading. Only failure frames count towards `limit`,
 * so that one large buffered message does not terminate a healthy socket.
 */
export function hasStoppedReading(socket: Socket<unknown>, frame: unknown, limit: number): boolean {
  if (getBufferedBytes(socket) <= limit) {
    queuedBytes.delete(socket);
    return false;
  }
  const previousBytes = queuedBytes.get(socket) ?? 0;
  queuedBytes.set(socket, previousBytes + getFrameSize(frame));
  return previousBytes > 0 && previousBytes >= limit;
}
