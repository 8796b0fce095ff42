// The constructor of one code. It runs on the error path, so it never throws: invalid options are omitted and reported.
import { type Contract, ENTRY, type Entry } from "../core/entry.ts";
import type { ErrorData } from "../core/error-data.ts";
import { isRetryAfterMs, MAX_VIOLATIONS, readViolations } from "../core/error-details.ts";
import { isObject } from "../core/foreign-error.ts";
import { resolveHttpStatus } from "../core/http-status.ts";
import { isError } from "../core/is-error.ts";
import { isPublicError, createError } from "../core/public-error.ts";
import { ERROR_REPLY, type ErrorRecord, type Origin, type SocketAction } from "../core/record.ts";
import { captureStack } from "../core/stack.ts";
import type { DeclaredError, Violation } from "../core/stage-error.ts";
import { isInternalStatus, type Status } from "../core/status.ts";
import { type CloseReason, MAX_CLOSE_REASON_BYTES } from "../values/close-reason.ts";
import type { ForbidAny } from "../values/literal.ts";
import {
  type CheckedPublicMessage,
  type PublicMessage,
  getPublicMessageIssue,
} from "../values/public-message.ts";
import { pickDeclaredKeys, readData } from "./read-data.ts";
import { fillMessage, fillTemplate } from "./template.ts";

/**
 * The constructor of one code in a contract. Throw or return its result; it never throws itself.
 *
 * `_Definition` and `_Domain` store the entry's definition and domain for `declareErrors`, `mergeErrors` and
 * `assertCompatible`. An explicit type annotation may omit the last three type parameters.
 */
export interface Raise<
  Code extends string,
  EntryStatus extends Status,
  Data,
  _Definition = unknown,
  _Domain = string,
  HttpStatus extends number = number,
> {
  (...options: RaiseArguments<Data>): DeclaredError<Code, EntryStatus, Data, HttpStatus>;
  /**
   * Creates the error with a different `message`, which has no placeholders. This is not a constructor option, so that
   * `.catch(Api.NOT_FOUND)` can never send an exception's message.
   *
   * @example
   * throw Api.NOT_FOUND.withMessage("No such link.");
   */
  withMessage<Message extends string>(
    this: object & ForbidAny<Message, "parsePublicMessage or fitPublicMessage">,
    message: CheckedPublicMessage<Message> | PublicMessage,
    ...options: RaiseArguments<Data>
  ): DeclaredError<Code, EntryStatus, Data, HttpStatus>;
}

/** The options of a contract's constructor, other than `data`. */
export interface RaiseOptions {
  /** The underlying error. It reaches `source()` and `onError`, and never the client. */
  readonly cause?: unknown;
  /** How long the client should wait before it retries: a finite number, 0 or more. */
  readonly retryAfterMs?: number | undefined;
  /** The invalid fields. The error keeps the first 20. */
  readonly violations?: readonly Violation[] | undefined;
}

/** The options of a constructor whose error has data. */
export interface RaiseOptionsWith<Data> extends RaiseOptions {
  readonly data: Data;
}

type RaiseArguments<Data> = Data extends undefined
  ? [options?: RaiseOptions]
  : {} extends Data
    ? [options?: Partial<RaiseOptionsWith<Data>>]
    : [options: RaiseOptionsWith<Data>];

/** `truncated` is that of a public error whose data is reused. */
type UncheckedOptions = Partial<RaiseOptionsWith<unknown>> & { readonly truncated?: true | undefined };

export function createConstructor(entry: Entry, stacks: boolean): Contract[string] {
  const { code, status } = entry;
  const declaredOrigin: Origin = { kind: "declared", entry };
  const http = { status: resolveHttpStatus(entry), headers: [] };
  const isInternal = isInternalStatus(status);

  /** `stackBoundary` is the function that the application called. `customMessage` comes from `withMessage`. */
  function buildError(
    options: UncheckedOptions,
    stackBoundary: unknown,
    customMessage: unknown,
  ): DeclaredError {
    const { cause, data: rawData, retryAfterMs: rawRetryAfterMs, violations: rawViolations } = options;
    const dataOrIssue = entry.data && readData(entry.data, rawData);
    const isDropped = typeof dataOrIssue === "string";
    const { data, truncated = data && options.truncated } = (!isDropped && dataOrIssue) || {};
    const violations = readViolations(rawViolations);
    const retryAfterMs = isRetryAfterMs(rawRetryAfterMs) ? rawRetryAfterMs : undefined;

    let warnings = isDropped ? `; ${dataOrIssue}, so the data was dropped` : "";
    if (rawRetryAfterMs !== retryAfterMs)
      warnings += "; retryAfterMs is not a finite number, 0 or more, so it was omitted";
    if (
      rawViolations !== undefined &&
      (violations?.length ?? 0) !== Math.min(rawViolations?.length, MAX_VIOLATIONS)
    )
      warnings += "; a violation is invalid, so it was omitted";
    const issue = stackBoundary === withMessage && getPublicMessageIssue(customMessage);
    if (issue) warnings += `; ${issue.message}, so the entry's message was used`;
    const message = customMessage && !issue ? (customMessage as string) : fillMessage(entry.message, data);
    const source = warnings
      ? new TypeError(`${code}:${warnings.slice(1)}`, cause === undefined ? {} : { cause })
      : cause;

    const record: ErrorRecord = {
      stage: "action",
      body: { code, message, status, data, truncated, violations, retryAfterMs },
      origin: isDropped
        ? ({ ...declaredOrigin, droppedData: pickDeclaredKeys(entry, rawData) } as Origin)
        : declaredOrigin,
      socket: getSocketAction(entry, data),
      http,
      report: isInternal || source !== undefined,
    };
    const error = createError<DeclaredError>(record, source);
    return stacks || isInternal || warnings ? captureStack(error, stackBoundary) : error;
  }

  function tryBuildError(argument: unknown, stackBoundary: unknown, customMessage?: unknown): DeclaredError {
    try {
      return buildError(readOptions(argument), stackBoundary, customMessage);
    } catch (cause) {
      // A getter on `argument` threw.
      return buildError({ cause }, stackBoundary, customMessage);
    }
  }

  function raise(argument?: unknown): DeclaredError {
    return tryBuildError(argument, raise);
  }

  function withMessage(this: unknown, customMessage: unknown, argument?: unknown): DeclaredError {
    // `.catch(Api.CODE.withMessage)` passes the thrown value as `customMessage`, and no `this`.
    return this
      ? tryBuildError(argument, withMessage, customMessage)
      : tryBuildError({ cause: customMessage }, raise);
  }

  return Object.assign(raise, { [ENTRY]: entry, withMessage });
}

/**
 * `.catch(Chat.BANNED)` passes the exception as `argument`, which no type can prevent, so it becomes the cause. A plain
 * object or a public error may also have the options that the constructor's type requires, so those are read.
 */
function readOptions(argument: unknown): UncheckedOptions {
  if (!isObject(argument)) return { cause: argument };
  const options = argument as UncheckedOptions;
  if (!isError(argument) && hasOnlyOptions(argument)) return options;
  // In any realm, the prototype of a plain object has a null prototype.
  const isPlain = !Object.getPrototypeOf(Object.getPrototypeOf(argument) ?? argument);
  return isPlain || isPublicError(argument)
    ? {
        cause: argument,
        data: options.data,
        truncated: options.truncated,
        retryAfterMs: options.retryAfterMs,
      }
    : { cause: argument };
}

function hasOnlyOptions(argument: object): boolean {
  for (const key in argument) {
    if (key !== "data" && key !== "cause" && key !== "retryAfterMs" && key !== "violations") return false;
  }
  return true;
}

/** The action on an open socket for an error of this entry. */
export function getSocketAction({ close }: Entry, data: ErrorData | undefined): SocketAction {
  if (!close) return ERROR_REPLY;
  const reason = fillTemplate(close.reason, data, MAX_CLOSE_REASON_BYTES) as CloseReason;
  return { kind: "close", code: close.code, reason };
}
