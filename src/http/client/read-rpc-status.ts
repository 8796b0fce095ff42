// A `google.rpc.Status` as JSON. grpc-gateway and Envoy send it unwrapped, and Google's own APIs send it inside `error`.
// Connect's JSON error is the same, but with the status by name and each detail as protobuf in base64.
import { readJsonFields } from "../../client/decode-error.ts";
import type { WireFields } from "../../client/from-wire.ts";
import type { Contract } from "../../core/entry.ts";
import { getHttpStatus } from "../../core/http-status.ts";
import { isStatus, type Status, getStatusFromGrpc } from "../../core/status.ts";
import { isIntegerInRange } from "../../values/is-integer-in-range.ts";
import { decodeDetails } from "../../wire/decode-details.ts";
import type { Detail } from "../../wire/encode-details.ts";
import { MAX_DETAILS, type RpcDetail, getRpcName, readRpcFields } from "../../wire/rpc-details.ts";

type JsonObject = Record<string, unknown>;

/** Returns the wire fields of `json`, or `undefined` if it is not an RPC status. */
export function readRpcStatus(contract: Contract, json: unknown, httpStatus: number): WireFields | undefined {
  const root = Object(json) as JsonObject;
  const isConnect = isStatus(root.code);
  const rpcStatus = isConnect || typeof root.code === "number" ? root : (Object(root.error) as JsonObject);
  const status = isConnect ? (root.code as Status) : readStatus(rpcStatus);
  if (!status) return undefined;
  const rawDetails: unknown[] | undefined = Array.isArray(rpcStatus.details) ? rpcStatus.details : undefined;
  const hasGrpcName = rpcStatus !== root && typeof rpcStatus.status === "string";
  // Many services have similar codes of their own, so require details, a gRPC name or a matching `httpStatus`.
  if (!rawDetails && !hasGrpcName && getHttpStatus(status) !== httpStatus) return undefined;
  const details = isConnect
    ? decodeDetails(rawDetails ?? [], decodeBase64Detail)
    : (rawDetails ?? []).slice(0, MAX_DETAILS).map(readJsonDetail);
  const fields = readRpcFields(contract, status, rpcStatus.message, details);
  // Without details, the body may be a service's own, with members such as `detail` or `requestId`.
  return isConnect && !rawDetails
    ? { ...readJsonFields(json), code: fields.code, isForeign: true, status }
    : fields;
}

function decodeBase64Detail(detail: unknown): Detail {
  const { type, value } = detail as Record<"type" | "value", string>;
  return { type, value: Uint8Array.fromBase64(value) };
}

function readStatus({ code, status, message, details }: JsonObject): Status | undefined {
  if (typeof code !== "number" || (typeof message !== "string" && !Array.isArray(details))) return undefined;
  // Inside `error`, `code` is the HTTP status, and `status` is the upper-case gRPC name.
  const name = typeof status === "string" && status.toLowerCase().replace("cancelled", "canceled");
  if (isStatus(name)) return name;
  return isIntegerInRange(code, 1, 16) ? getStatusFromGrpc(code) : undefined;
}

/** Protobuf's JSON has two names for each field, and a reader must accept both. */
function readJsonDetail(item: unknown): RpcDetail {
  const detail = Object(item) as JsonObject;
  const delay = detail.retryDelay ?? detail.retry_delay;
  const isDuration = typeof delay === "string" && /^\d+(?:\.\d+)?s$/.test(delay);
  return {
    ...detail,
    name: getRpcName(detail["@type"]) ?? "",
    retryAfterMs: isDuration ? Number(`${delay.slice(0, -1)}e3`) : undefined,
    fieldViolations: detail.fieldViolations ?? detail.field_violations,
    requestId: detail.requestId ?? detail.request_id,
  };
}
