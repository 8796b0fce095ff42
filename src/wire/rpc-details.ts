// Reads the wire fields of a `google.rpc.Status`, whether its details were encoded as protobuf or as JSON.
import type { WireFields } from "../client/from-wire.ts";
import { isBuiltIn } from "../core/built-in.ts";
import { type Contract, type DataKey, type Entry, getEntry, isNested } from "../core/entry.ts";
import { INVALID_VALUE, MAX_VIOLATIONS } from "../core/error-details.ts";
import type { Status } from "../core/status.ts";
import { isErrorCode } from "../values/error-code.ts";

/** An unvalidated detail of one of the four supported types, with protobuf's JSON field names. */
export interface RpcDetail {
  /** The message's name within `google.rpc`, such as `ErrorInfo`. */
  readonly name: string;
  readonly reason?: unknown;
  readonly domain?: unknown;
  readonly metadata?: unknown;
  readonly retryAfterMs?: unknown;
  readonly fieldViolations?: unknown;
  readonly requestId?: unknown;
}

/** wirefault writes at most four details. Those above this count are skipped, to bound the cost of a long array. */
export const MAX_DETAILS = 64;

/** The key in `ErrorInfo.metadata` for the `truncated` member of an error. */
export const TRUNCATED_KEY = "wirefault-truncated";

/** Maximum length of a parsed array or object. It exceeds the `data` limit, as other encoders add spaces and escapes. */
const MAX_JSON_LENGTH = 8192;

/** Returns the message name within `google.rpc` for a type name or URL. */
export function getRpcName(type: unknown): string | undefined {
  return typeof type === "string" ? /(?:^|\/)google\.rpc\.(\w+)$/.exec(type)?.[1] : undefined;
}

/** The code comes from the first `ErrorInfo` that `contract` declares, or else from the first with a valid code. */
export function readRpcFields(
  contract: Contract,
  status: Status,
  message: unknown,
  details: readonly RpcDetail[],
): WireFields {
  const findDetail = (name: string): RpcDetail | undefined => details.find((detail) => detail.name === name);
  const infos = details.filter(({ name, reason }) => name === "ErrorInfo" && isErrorCode(reason));
  const declaredInfo = infos.find((info) => findEntry(contract, info));
  const impliedCode =
    status === "deadline_exceeded" ? "DEADLINE_EXCEEDED" : status === "canceled" ? "CANCELED" : undefined;
  return {
    code: (declaredInfo ?? infos[0])?.reason ?? impliedCode,
    isForeign: !declaredInfo,
    message,
    status,
    data:
      declaredInfo &&
      parseMetadata(findEntry(contract, declaredInfo)?.data?.keys ?? [], Object(declaredInfo.metadata)),
    truncated: Object(declaredInfo?.metadata)[TRUNCATED_KEY] === "true",
    violations: readViolations(findDetail("BadRequest")?.fieldViolations),
    retryAfterMs: findDetail("RetryInfo")?.retryAfterMs,
    requestId: findDetail("RequestInfo")?.requestId,
  };
}

function findEntry(contract: Contract, { reason, domain = "" }: RpcDetail): Entry | undefined {
  const entry = getEntry(contract, reason as string);
  // A built-in error belongs to no contract, so it may come with no domain.
  return domain === entry?.domain || (domain === "" && isBuiltIn(reason as string)) ? entry : undefined;
}

function parseMetadata(keys: readonly DataKey[], metadata: Record<string, unknown>): Record<string, unknown> {
  const data: Record<string, unknown> = {};
  for (const key of keys) {
    const text = metadata[key.name];
    data[key.name] = typeof text === "string" ? parseMetadataValue(key, text) : text;
  }
  return data;
}

/** Metadata values are strings. If `text` does not parse as the type of `key`, it stays a string and fails validation. */
function parseMetadataValue(key: DataKey, text: string): unknown {
  if (isNested(key)) return parseJson(text);
  const { type, options } = key;
  // Python writes True and False.
  const boolean = /^(?:true|false)$/i.test(text) ? text.length === 4 : text;
  if (type === "picklist") return options.find((option) => String(option) === text) ?? boolean;
  if (type === "number" && /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(text)) return Number(text);
  return type === "boolean" ? boolean : text;
}

function parseJson(text: string): unknown {
  try {
    return text.length > MAX_JSON_LENGTH ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** Other servers often omit a violation's `reason`, which is a recent addition to `FieldViolation`. */
function readViolations(fieldViolations: unknown): unknown[] | undefined {
  if (!Array.isArray(fieldViolations)) return undefined;
  return fieldViolations.slice(0, MAX_VIOLATIONS).map((item) => {
    const { field = "", reason, description } = Object(item) as Record<string, unknown>;
    return { field, code: isErrorCode(reason) ? reason : "INVALID", message: description || INVALID_VALUE };
  });
}
