import type { Receipt } from "../boundaries/connection-error.ts";
import {
  getBufferedBytes,
  DEFAULT_MAX_BUFFERED_BYTES,
  isByteLimit,
  OPEN,
  type Sender,
  trySend,
} from "./socket.ts";

/**
 * Sends `data` to one or more sockets, and counts the outcomes. A failure on one socket does not affect the others.
 * To notify the sender of a partial delivery, throw `ConnectionError.partial(receipt)`.
 *
 * @param options A socket with more than `maxBufferedBytes` queued (by default 1 MiB) is skipped.
 * @example
 * const receipt = broadcast(room.sockets, JSON.stringify(message));
 */
export function broadcast<Data>(
  sockets: Iterable<Sender<NoInfer<Data>>> | Sender<NoInfer<Data>>,
  data: Data,
  { maxBufferedBytes = DEFAULT_MAX_BUFFERED_BYTES }: { readonly maxBufferedBytes?: number | undefined } = {},
): Receipt {
  if (!isByteLimit(maxBufferedBytes)) throw new TypeError("maxBufferedBytes must be a number, 0 or more");
  const receipt = { targeted: 0, sent: 0, closed: 0, backpressured: 0, failed: 0 };
  for (const socket of Symbol.iterator in sockets ? sockets : [sockets]) {
    receipt.targeted++;
    try {
      if (socket.readyState !== OPEN) receipt.closed++;
      else if (getBufferedBytes(socket) <= maxBufferedBytes && trySend(socket, data)) receipt.sent++;
      else receipt.backpressured++;
    } catch (cause) {
      // `cause` is not enumerable, so that a serialized receipt contains only counts.
      if (receipt.failed++ === 0) Object.defineProperty(receipt, "cause", { value: cause });
    }
  }
  return receipt;
}
