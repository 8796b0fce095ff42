// The rule for one entry of a contract, as a type and as a function.
import { type BuiltInCode, getDefaultStatus, isBuiltIn } from "../core/built-in.ts";
import type { Entry } from "../core/entry.ts";
import { type AllowedHttpStatus, validateHttpStatus, getStatusFromHttp } from "../core/http-status.ts";
import { isStatus, type Status } from "../core/status.ts";
import { type CloseCodeDiagnostic, getCloseCodeIssue } from "../values/close-code.ts";
import { type CloseReasonDiagnostic, getCloseReasonIssue } from "../values/close-reason.ts";
import { type PublicMessageDiagnostic, getPublicMessageIssue } from "../values/public-message.ts";
import { enforceRule } from "../values/rule.ts";
import type { DataOf } from "./data-of.ts";
import { type DataDiagnostic, readDataShape } from "./data-rule.ts";
import { parseTemplate, type TemplateDiagnostic } from "./template.ts";

/** The definition of one entry of a contract. */
export interface Definition {
  /** At most 1024 bytes. `{name}` is filled from `data`, and `{{` is a literal brace. */
  readonly message: string;
  /** Defaults to the status that corresponds to `httpStatus`, or else to `invalid_argument`. */
  readonly status?: Status;
  /** 400-599, except 405, 407 and 426. Defaults to the HTTP status that corresponds to `status`. */
  readonly httpStatus?: number;
  /** An object schema in valibot, zod 4 or ArkType, of strings, numbers, booleans, literals, arrays and objects. */
  readonly data?: unknown;
  /**
   * Closes a WebSocket instead of sending an error reply. `reason` may have placeholders, and defaults to the error
   * code.
   */
  readonly close?: { readonly code: number; readonly reason?: string };
  /** Documentation for `describeErrors` and `wirefault/catalog`. It is never sent. */
  readonly description?: string;
  /** What clients should expect instead, such as "Use SOLD_OUT.". Once that is published, the code may be removed. */
  readonly deprecated?: string;
  /** `true` adds the entry to every route's declaration. Use it for an error of shared middleware, such as a rate limit. */
  readonly common?: boolean;
}

const UNKNOWN_ENTRY_KEY =
  "an entry has only message, status, httpStatus, data, close, description, deprecated and common";
const BUILT_IN_WITH_DATA = "a built-in code cannot have data";
const UNKNOWN_CLOSE_KEY = "close has only code and reason";
const INVALID_COMMON = "common must be true or false";
const NOT_TEXT = "must be a string";

/** The diagnostic for the field `Key`, independent of the entry's other fields. `Value` may be a union. */
export type ValueDiagnostic<Key, Value> = Key extends "message"
  ? MessageDiagnostic<Value>
  : Key extends "status"
    ? StatusDiagnostic<Value>
    : Key extends "httpStatus"
      ? HttpStatusDiagnostic<Value>
      : Key extends "data"
        ? DataDiagnostic<Value>
        : Key extends "close"
          ? CloseDiagnostic<Value>
          : Key extends "description" | "deprecated"
            ? Value extends string
              ? never
              : `${Key} ${typeof NOT_TEXT}`
            : Key extends "common"
              ? Value extends boolean
                ? never
                : typeof INVALID_COMMON
              : `${typeof UNKNOWN_ENTRY_KEY}, not ${Key & (string | number)}`;

export type MessageDiagnostic<Message> = [Message] extends [string]
  ? string extends Message
    ? "public message must be a literal; put run-time strings in data, and add as const to entries in a variable"
    : PublicMessageDiagnostic<Message>
  : "public message must be a string";

type StatusDiagnostic<Value> = Value extends Status
  ? never
  : "status must be a literal, one of Connect's 16 names such as not_found or permission_denied";

type HttpStatusDiagnostic<N> = N extends number
  ? `${N}` extends AllowedHttpStatus
    ? never
    : InvalidHttpStatus
  : InvalidHttpStatus;

type InvalidHttpStatus = "httpStatus must be a literal in 400-599, except 405, 407 and 426";

type CloseDiagnostic<Close> = Close extends { readonly code: number }
  ? CloseFieldDiagnostic<Close, keyof Close>
  : "close needs a numeric code";

export type CloseFieldDiagnostic<Close, Key extends keyof Close> = Key extends "code"
  ? CloseCodeDiagnostic<Close[Key] & number>
  : Key extends "reason"
    ? Close[Key] extends string
      ? CloseReasonDiagnostic<Close[Key]>
      : "close reason must be a string"
    : `${typeof UNKNOWN_CLOSE_KEY}, not ${Key & (string | number)}`;

/** The diagnostic for the field `Key` that depends on the entry's `Code` or `data`. */
export type ContextDiagnostic<Code, E, Key> = Key extends "message"
  ? MessageTemplateDiagnostic<E>
  : Key extends "close"
    ? ReasonTemplateDiagnostic<E>
    : Key extends "data"
      ? Code extends BuiltInCode
        ? typeof BUILT_IN_WITH_DATA
        : never
      : never;

type WithBrace = `${string}{${string}`;

export type MessageTemplateDiagnostic<E> = E extends { readonly message: unknown }
  ? BracedDiagnostic<E["message"], E>
  : never;

export type ReasonTemplateDiagnostic<E> = E extends { readonly close: { readonly reason: unknown } }
  ? BracedDiagnostic<E["close"]["reason"], E>
  : never;

/** Most templates have no brace, and then `DataOf<E>` is not evaluated. `Text` may be a union. */
type BracedDiagnostic<Text, E> = Text extends WithBrace
  ? TemplateDiagnostic<Text, keyof DataOf<E>, DataOf<E>>
  : never;

/** Validates `definition` and returns its entry. Throws a `TypeError` if it is invalid. */
export function createEntry(code: string, definition: unknown, domain: string): Entry {
  const {
    message,
    status: explicitStatus,
    httpStatus,
    data: schema,
    close,
    description,
    deprecated,
    common = false,
    ...rest
  } = (definition ?? {}) as Definition;
  if (Object.keys(rest).length > 0) throw new TypeError(UNKNOWN_ENTRY_KEY);
  const defaultStatus =
    httpStatus === undefined ? getDefaultStatus(code) : getStatusFromHttp(validateHttpStatus(httpStatus));
  const status = explicitStatus === undefined ? defaultStatus : explicitStatus;
  if (!isStatus(status)) throw new TypeError("status must be one of Connect's 16 names");
  for (const [key, text] of Object.entries({ description, deprecated }))
    if (text !== undefined && typeof text !== "string") throw new TypeError(`${key} ${NOT_TEXT}`);
  if (typeof common !== "boolean") throw new TypeError(INVALID_COMMON);
  if (schema !== undefined && isBuiltIn(code)) throw new TypeError(BUILT_IN_WITH_DATA);
  const data = schema === undefined ? undefined : readDataShape(schema);
  return {
    code,
    domain,
    status,
    httpStatus,
    message: parseTemplate(enforceRule(getPublicMessageIssue, message), data?.keys),
    description,
    deprecated,
    common,
    close: close === undefined ? undefined : parseClose(close, code, data),
    data,
  };
}

function parseClose(close: Definition["close"], errorCode: string, data: Entry["data"]): Entry["close"] {
  const { code, reason = errorCode, ...rest } = close ?? {};
  if (Object.keys(rest).length > 0) throw new TypeError(UNKNOWN_CLOSE_KEY);
  return {
    code: enforceRule(getCloseCodeIssue, code),
    reason: parseTemplate(enforceRule(getCloseReasonIssue, reason), data?.keys),
  };
}
