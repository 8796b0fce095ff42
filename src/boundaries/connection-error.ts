import { createBuiltInError } from "../core/create-built-in-error.ts";
import type { ErrorAt } from "../core/stage-error.ts";

/** The result of a broadcast. The four counts sum to `targeted`; compare `sent` with it. */
export interface Receipt {
  readonly targeted: number;
  /** Queued for sending. That does not mean delivered. */
  readonly sent: number;
  /** Skipped because the socket was not open. */
  readonly closed: number;
  /** Skipped or dropped because the send buffer was full. */
  readonly backpressured: number;
  /** `send` threw. */
  readonly failed: number;
  /** The error from the first failed `send`. Not enumerable. */
  readonly cause?: unknown;
}

/** A broadcast that did not reach every recipient. */
export type ConnectionError = ErrorAt<string>["fan-out"];

/**
 * Notifies a sender that its broadcast did not reach every recipient.
 *
 * @example
 * if (receipt.sent < receipt.targeted) throw ConnectionError.partial(receipt);
 */
export const ConnectionError: {
  /** Responds with `PARTIAL_BROADCAST`. The receipt is its `source()`, and stays on the server. */
  readonly partial: (receipt: Receipt) => ConnectionError;
} = {
  partial: (receipt) => createBuiltInError("PARTIAL_BROADCAST", receipt, { stage: "fan-out", report: true }),
};
