import { maskError } from "../error-handler/mask-error.ts";
import type { ContractOption } from "../core/entry.ts";
import { getErrorJson, type PublicError, getRecord } from "../core/public-error.ts";
import type { Close } from "../core/record.ts";
import type { ErrorJson } from "../core/stage-error.ts";
import type { ValidOr } from "../values/literal.ts";
import { getTextIssue } from "../values/text.ts";
import { COMMON_CLASSIFIERS } from "../integrations/classifiers.ts";

/** A failure as a frame. On a client, pass its `error` to `decodeError`. */
export type FailureFrame =
  | { readonly type: "error"; readonly error: ErrorJson; readonly ackId?: string | number }
  | {
      readonly type: "ack";
      readonly ackId: string | number;
      readonly error: Pick<ErrorJson, "code" | "message">;
    };

/** The response to a failure on an open socket. Switch on `type` to send it yourself. */
export type Reply = FailureFrame | ({ readonly type: "close" } & Close) | { readonly type: "none" };

export interface AckOption<AckId> {
  /** The failed message's id, as received. It is sent back only if `isAckId` accepts it. */
  readonly ackId?: AckId;
}

/** `Thrown`, or a diagnostic if its stage is not valid on an open socket. */
export type Sendable<Thrown, AckId> = ValidOr<
  PublicError extends Thrown ? never : StageDiagnostic<Thrown, AckId>,
  Thrown
>;

type StageDiagnostic<Thrown, AckId> = Thrown extends { readonly stage: "handshake" }
  ? "a handshake rejection exists only before the socket opens; use rejectUpgrade, or a GuardRejection"
  : Thrown extends { readonly stage: "lifecycle" }
    ? [AckId] extends [undefined]
      ? never
      : "a lifecycle error is never an ack; leave out ackId"
    : never;

const MAX_ACK_ID_BYTES = 128;

/**
 * True if `value` is safe to send back as an ack id: a safe integer, or a string of 1 to 128 bytes with no control character.
 *
 * @example
 * if (isAckId(message.id)) socket.send(JSON.stringify({ type: "ack", ackId: message.id, result }));
 */
export function isAckId(value: unknown): value is string | number {
  return Number.isSafeInteger(value) || (value !== "" && !getTextIssue(value, "ack id", MAX_ACK_ID_BYTES));
}

export function createReply(error: PublicError, ackId: unknown): Reply {
  const record = getRecord(error);
  const { socket } = record;
  if (socket.kind === "none") return { type: "none" };
  if (socket.kind === "close") return { type: "close", code: socket.code, reason: socket.reason };
  const json = getErrorJson(record);
  if (!isAckId(ackId)) return { type: "error", error: json };
  return socket.kind === "ack" ? { type: "ack", ackId, error: json } : { type: "error", error: json, ackId };
}

/**
 * Returns the `Reply` for any caught value on an open socket, for a protocol with custom framing.
 * It never throws and does not report: prefer `sendFailure`, or pass it the result of `handleError`.
 *
 * @example
 * const reply = replyFor(handleError(thrown, { contract: Chat, onError }), { ackId });
 */
export function replyFor<Thrown, AckId = undefined>(
  thrown: Sendable<Thrown, AckId>,
  options?: ContractOption & AckOption<AckId>,
): Reply {
  return createReply(maskError(thrown, options, { classifiers: COMMON_CLASSIFIERS }), options?.ackId);
}
