import type { PublicError } from "../core/public-error.ts";
import type { StageError } from "../core/stage-error.ts";
import type { CheckedErrorCode, ErrorCode, PlainCode } from "../values/error-code.ts";
import type { Invalid, ValidOr } from "../values/literal.ts";
import type { CheckedPublicMessage, PublicMessage } from "../values/public-message.ts";
import {
  type Closes,
  createClosingConstructor,
  type NoAny,
  createRejection,
  type Rejects,
  createRejectingConstructor,
} from "./rejection.ts";

/** A rejection by a check that runs before the action. */
export type GuardRejection<Code extends string = string> = StageError<"guard", Code>;

type NoDataDiagnostic = "a guard's ack carries a code and a message, never data; use GuardRejection.error";

type AckDiagnostic<E extends PublicError> = E extends { readonly stage: "action" }
  ? undefined extends E["data"]
    ? never
    : NoDataDiagnostic
  : `a ${E["stage"]} error is never an ack`;

/** The type of `GuardRejection.ack`. */
export interface Acks {
  <E extends PublicError>(error: ValidOr<AckDiagnostic<E>, E>): GuardRejection<E["code"]>;
  <C extends string, M extends string>(
    this: NoAny<C | M>,
    code: CheckedErrorCode<C> | ErrorCode,
    message: CheckedPublicMessage<M> | PublicMessage,
    ...extraArguments: Invalid<NoDataDiagnostic>[]
  ): GuardRejection<PlainCode<C>>;
}

/**
 * Rejects a message before its action runs, such as for a missing permission or a rate limit.
 *
 * @example
 * if (user.muted) throw GuardRejection.ack("MUTED", "You are muted.");
 */
export const GuardRejection: {
  /** Responds with an error. */
  readonly error: Rejects<"guard">;
  /** Responds in the message's ack, with only a code and a message. */
  readonly ack: Acks;
  /** Closes the socket. */
  readonly close: Closes<"guard">;
} = {
  error: /* @__PURE__ */ createRejectingConstructor("guard"),
  ack: (...args: unknown[]): never =>
    createRejection("guard", args, (_, { code, message, status }) => ({
      body: { code, message, status },
      socket: { kind: "ack" },
    })),
  close: /* @__PURE__ */ createClosingConstructor("guard"),
};
