import { createBuiltInError } from "../core/create-built-in-error.ts";
import type { ErrorData } from "../core/error-data.ts";
import { captureStack } from "../core/stack.ts";
import type { StageError } from "../core/stage-error.ts";
import {
  type Closes,
  createClosingConstructor,
  type Rejects,
  createRejectingConstructor,
} from "./rejection.ts";

/** A failure of the action that a client requested. A contract's constructors create these too. */
export type ActionError<Code extends string = string, Data = ErrorData | undefined> = StageError<
  "action",
  Code,
  Data
>;

/**
 * Creates an ad hoc action error. Declare the errors that clients handle in a contract.
 *
 * @example
 * throw ActionError.rejected("ROOM_GONE", "The room is gone.");
 */
export const ActionError: {
  /** Responds with an error and keeps the connection open. */
  readonly rejected: Rejects<"action">;
  /** Closes a socket. Other transports respond with the error. */
  readonly closing: Closes<"action">;
  /** Responds with `INTERNAL`, and passes `source` only to `onError`. */
  readonly internal: (source: unknown) => ActionError<"INTERNAL">;
} = {
  rejected: /* @__PURE__ */ createRejectingConstructor("action"),
  closing: /* @__PURE__ */ createClosingConstructor("action"),
  internal: createInternalError,
};

function createInternalError(source: unknown): ActionError<"INTERNAL"> {
  return captureStack(createBuiltInError("INTERNAL", source, { report: true }), createInternalError);
}
