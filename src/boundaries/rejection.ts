// Shared by the boundary constructors. Each takes `(code, message)` or a contract's error, then any options.
import { getDefaultStatus } from "../core/built-in.ts";
import { copyError, createError, type PublicError, getRecord } from "../core/public-error.ts";
import { AD_HOC, type Body, ERROR_REPLY, type ErrorRecord } from "../core/record.ts";
import { captureStack } from "../core/stack.ts";
import type { ErrorAt, Stage, StageError } from "../core/stage-error.ts";
import { isInternalStatus } from "../core/status.ts";
import { type CheckedCloseCode, type CloseCode, getCloseCodeIssue } from "../values/close-code.ts";
import { type CheckedCloseReason, type CloseReason, getCloseReasonIssue } from "../values/close-reason.ts";
import {
  type CheckedErrorCode,
  type ErrorCode,
  getErrorCodeIssue,
  type PlainCode,
} from "../values/error-code.ts";
import type { ForbidAny } from "../values/literal.ts";
import {
  type CheckedPublicMessage,
  type PublicMessage,
  getPublicMessageIssue,
} from "../values/public-message.ts";
import { enforceRule } from "../values/rule.ts";

export type NoAny<T> = ForbidAny<T, "a parse or fit function">;

export type AnyActionError = StageError<"action", string>;

interface CheckedClose<N extends number, R extends string> {
  readonly code: CheckedCloseCode<N> | CloseCode;
  /** Defaults to the error code, which lets a client recover it with `decodeClose`. */
  readonly reason?: CheckedCloseReason<R> | CloseReason | undefined;
}

/** The type of a boundary's constructor that responds with an error, such as `ActionError.rejected`. */
export interface Rejects<At extends Stage> {
  <E extends AnyActionError>(error: E): ErrorAt<E["code"]>[At];
  <C extends string, M extends string>(
    this: NoAny<C | M>,
    code: CheckedErrorCode<C> | ErrorCode,
    message: CheckedPublicMessage<M> | PublicMessage,
  ): ErrorAt<PlainCode<C>>[At];
}

/** The type of a boundary's constructor that closes a socket, such as `GuardRejection.close`. */
export interface Closes<At extends Stage> {
  <E extends AnyActionError, N extends number, R extends string = "">(
    this: NoAny<N | R>,
    error: E,
    close: CheckedClose<N, R>,
  ): ErrorAt<E["code"]>[At];
  <C extends string, M extends string, N extends number, R extends string = "">(
    this: NoAny<C | M | N | R>,
    code: CheckedErrorCode<C> | ErrorCode,
    message: CheckedPublicMessage<M> | PublicMessage,
    close: CheckedClose<N, R>,
  ): ErrorAt<PlainCode<C>>[At];
}

/**
 * Creates an error from a constructor's arguments. `getOverrides` receives the argument after the message or
 * the error, and returns the constructor-specific record fields.
 */
export function createRejection<E extends PublicError>(
  stage: Stage,
  [first, second, third]: readonly unknown[],
  getOverrides?: (options: unknown, body: Body) => Partial<ErrorRecord>,
): E {
  const record = getRecord(first);
  if (record && record.stage !== "action")
    throw new TypeError(`a ${record.stage} error cannot move to another boundary`);
  const body = record?.body ?? createBody(stage, first, second);
  const changes = { stage, body, socket: ERROR_REPLY, ...getOverrides?.(record ? second : third, body) };
  const isInternal = isInternalStatus(changes.body.status);
  const error: E = record
    ? copyError(first as PublicError, { ...changes, report: isInternal || record.report })
    : createError({ ...changes, origin: AD_HOC, report: isInternal });
  return isInternal && !record?.report ? captureStack(error, createRejection) : error;
}

function createBody(stage: Stage, inputCode: unknown, message: unknown): Body {
  const code = enforceRule<string>(getErrorCodeIssue, inputCode);
  const status = getDefaultStatus(code, stage === "guard" ? "permission_denied" : undefined);
  return { code, message: enforceRule(getPublicMessageIssue, message), status };
}

export function createRejectingConstructor<At extends Stage>(stage: At): Rejects<At> {
  return (...args: unknown[]): never => createRejection(stage, args);
}

export function createClosingConstructor<At extends Stage>(stage: At): Closes<At> {
  return (...args: unknown[]): never =>
    createRejection(stage, args, (close, body) => {
      const { code, reason = body.code } = (close ?? {}) as { code?: unknown; reason?: unknown };
      return {
        socket: {
          kind: "close",
          code: enforceRule(getCloseCodeIssue, code),
          reason: enforceRule(getCloseReasonIssue, reason),
        },
      };
    });
}
