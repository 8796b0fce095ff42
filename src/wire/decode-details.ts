import type { Detail } from "./encode-details.ts";
import { type Fields, readFields } from "./read-fields.ts";
import { MAX_DETAILS, type RpcDetail, getRpcName } from "./rpc-details.ts";

/** Far above any wirefault error, whose trailers total at most 8 KiB. */
const MAX_DETAIL_BYTES = 64 * 1024;
const decoder = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Decodes the supported details among `items`. Unknown and malformed details are skipped. */
export function decodeDetails<T>(items: readonly T[], toDetail: (item: T) => Detail): RpcDetail[] {
  const details: RpcDetail[] = [];
  for (const item of items.slice(0, MAX_DETAILS)) {
    try {
      const { type, value } = toDetail(item);
      const name = getRpcName(type);
      const detail = name && value.length <= MAX_DETAIL_BYTES && decodeDetail(name, value);
      if (detail) details.push(detail);
    } catch {
      // The malformed detail remains available in the error's `source()`.
    }
  }
  return details;
}

/** The field numbers are those in rpc.proto. */
function decodeDetail(name: string, bytes: Uint8Array): RpcDetail | undefined {
  const fields = readFields(bytes);
  if (name === "ErrorInfo") {
    const entries = readMessages(fields, 3).map((entry) => [readString(entry, 1), readString(entry, 2)]);
    const metadata = Object.fromEntries(entries);
    return { name, reason: readString(fields, 1), domain: readString(fields, 2), metadata };
  }
  if (name === "RequestInfo") return { name, requestId: readString(fields, 1) };
  if (name === "BadRequest") {
    const fieldViolations = readMessages(fields, 1).map((violation) => ({
      field: readString(violation, 1),
      description: readString(violation, 2),
      reason: readString(violation, 3),
    }));
    return { name, fieldViolations };
  }
  const delay = name === "RetryInfo" && readMessages(fields, 1).at(-1);
  if (!delay) return undefined;
  return { name, retryAfterMs: readNumber(delay, 1) * 1000 + readNumber(delay, 2) / 1e6 };
}

/** If a non-repeated field occurs more than once, the last value is used. */
function readString(fields: Fields, field: number): string {
  return decoder.decode(fields(field).at(-1) as Uint8Array | undefined);
}

function readNumber(fields: Fields, field: number): number {
  return Number(fields(field).at(-1) ?? 0);
}

function readMessages(fields: Fields, field: number): Fields[] {
  return fields(field).map((bytes) => readFields(bytes as Uint8Array));
}
