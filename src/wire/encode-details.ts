// Encodes an error as the details of a `google.rpc.Status`.
import { toBinary } from "@bufbuild/protobuf";
import type { Duration } from "@bufbuild/protobuf/wkt";
import { type Contract, getEntry } from "../core/entry.ts";
import { getErrorJson } from "../core/public-error.ts";
import type { ErrorRecord } from "../core/record.ts";
import type { Violation } from "../core/stage-error.ts";
import { getByteLength } from "../values/utf8.ts";
import { TRUNCATED_KEY } from "./rpc-details.ts";
import { BadRequestSchema, ErrorInfoSchema, RequestInfoSchema, RetryInfoSchema } from "./rpc_pb.ts";

/** The form of a detail that gRPC and Connect share: a type name or URL, and the encoded message. */
export interface Detail {
  readonly type: string;
  readonly value: Uint8Array;
}

export const TYPE_URL_PREFIX = "type.googleapis.com/";

/** gRPC's default limit is 8 KiB. 320 bytes are reserved for response headers, which share a failed call's only frame. */
const MAX_TRAILER_BYTES = 8192 - 320;
/** The names of `grpc-status`, `grpc-message` and `grpc-status-details-bin`, two digits, and 32 bytes for each header. */
const FIXED_TRAILER_BYTES = 11 + 12 + 23 + 2 + 3 * 32;
/** The longest `Duration` is 10,000 years. */
const MAX_DURATION_MS = 315_576_000_000_000;

export function encodeDetails(record: ErrorRecord, contract: Contract | undefined): Detail[] {
  const { code, message, data = {}, truncated, violations, retryAfterMs, requestId } = getErrorJson(record);
  const domain = (record.origin.entry ?? (contract && getEntry(contract, code)))?.domain ?? "";
  const metadata: Record<string, string> = truncated ? { [TRUNCATED_KEY]: "true" } : {};
  for (const name in data) {
    const value = data[name];
    if (value !== null) metadata[name] = typeof value === "string" ? value : JSON.stringify(value);
  }

  const info = { $typeName: "google.rpc.ErrorInfo", reason: code, domain, metadata } as const;
  const details: Detail[] = [{ type: info.$typeName, value: toBinary(ErrorInfoSchema, info) }];
  if (retryAfterMs !== undefined) {
    const retry = { $typeName: "google.rpc.RetryInfo", retryDelay: toDuration(retryAfterMs) } as const;
    details.push({ type: retry.$typeName, value: toBinary(RetryInfoSchema, retry) });
  }
  if (requestId !== undefined) {
    const request = { $typeName: "google.rpc.RequestInfo", requestId } as const;
    details.push({ type: request.$typeName, value: toBinary(RequestInfoSchema, request) });
  }
  const fittingViolations = violations && truncateViolations(violations, message, details);
  if (fittingViolations?.length)
    details.push({ type: BadRequestSchema.typeName, value: encodeViolations(fittingViolations) });
  return details;
}

function toDuration(ms: number): Duration {
  const bounded = Math.min(ms, MAX_DURATION_MS);
  const nanos = Math.min(Math.round((bounded % 1000) * 1e6), 999_999_999);
  return { $typeName: "google.protobuf.Duration", seconds: BigInt(Math.floor(bounded / 1000)), nanos };
}

function encodeViolations(violations: readonly Violation[]): Uint8Array {
  return toBinary(BadRequestSchema, {
    $typeName: "google.rpc.BadRequest",
    fieldViolations: violations.map(({ field, code, message }) => ({
      $typeName: "google.rpc.BadRequest.FieldViolation" as const,
      field,
      reason: code,
      description: message,
    })),
  });
}

/** Returns the longest prefix of `violations` that fits in the trailers with `message` and `otherDetails`. */
function truncateViolations(
  violations: readonly Violation[],
  message: string,
  otherDetails: readonly Detail[],
): readonly Violation[] {
  // `message` is sent twice: percent-encoded in `grpc-message`, and inside the base64-encoded status.
  const base64Bytes = MAX_TRAILER_BYTES - FIXED_TRAILER_BYTES - encodeURIComponent(message).length;
  let remainingBytes = Math.floor(base64Bytes / 4) * 3 - 2 - getFieldSize(getByteLength(message));
  for (const { type, value } of otherDetails) remainingBytes -= getAnySize(type, value.length);

  let byteCount = 0;
  for (const [index, violation] of violations.entries()) {
    const strings = [violation.field, violation.code, violation.message];
    byteCount += getFieldSize(strings.reduce((sum, text) => sum + getFieldSize(getByteLength(text)), 0));
    if (getAnySize(BadRequestSchema.typeName, byteCount) > remainingBytes) return violations.slice(0, index);
  }
  return violations;
}

/** Returns the encoded size of a field with `length` bytes of content, including its tag and length prefix. */
function getFieldSize(length: number): number {
  return 1 + (length < 128 ? 1 : 2) + length;
}

function getAnySize(type: string, length: number): number {
  return getFieldSize(getFieldSize(TYPE_URL_PREFIX.length + type.length) + getFieldSize(length));
}
