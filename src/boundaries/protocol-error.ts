import type { StageError } from "../core/stage-error.ts";
import {
  type Closes,
  createClosingConstructor,
  type Rejects,
  createRejectingConstructor,
} from "./rejection.ts";

/** A message that violates the protocol, so no action ran. */
export type ProtocolError<Code extends string = string> = StageError<"protocol", Code>;

/**
 * Rejects a message that violates your protocol, such as an unknown action or a binary frame.
 *
 * @example
 * throw ProtocolError.closing("TEXT_ONLY", "Send text frames.", { code: 1003 });
 */
export const ProtocolError: {
  /** Responds with an error and keeps the connection open. */
  readonly rejected: Rejects<"protocol">;
  /** Closes the socket. */
  readonly closing: Closes<"protocol">;
} = {
  rejected: /* @__PURE__ */ createRejectingConstructor("protocol"),
  closing: /* @__PURE__ */ createClosingConstructor("protocol"),
};
