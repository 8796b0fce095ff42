import { maskError } from "../error-handler/mask-error.ts";
import { type DecodedError, fromWire } from "../client/from-wire.ts";
import { type Contract, getContract, type ContractOption } from "../core/entry.ts";
import { getRecord } from "../core/public-error.ts";
import { getGrpcCode, getStatusFromGrpc } from "../core/status.ts";
import { COMMON_CLASSIFIERS } from "../integrations/classifiers.ts";
import { decodeDetails } from "../wire/decode-details.ts";
import { encodeDetails, TYPE_URL_PREFIX } from "../wire/encode-details.ts";
import { readRpcFields } from "../wire/rpc-details.ts";
import type { Status } from "../wire/rpc_pb.ts";

/**
 * Converts any caught value to a `google.rpc.Status`, for a gRPC server other than Connect or for storage.
 * It never throws and does not report: pass it the result of `handleError`.
 *
 * @example
 * const bytes = toBinary(StatusSchema, toStatus(handleError(thrown, { contract: Chat, onError }), Chat));
 */
export function toStatus(thrown: unknown, contract?: Contract | ContractOption): Status {
  const resolvedContract = getContract(contract);
  const error = maskError(thrown, { contract: resolvedContract }, { classifiers: COMMON_CLASSIFIERS });
  const record = getRecord(error);
  return {
    $typeName: "google.rpc.Status",
    code: getGrpcCode(record.body.status),
    message: record.body.message,
    details: encodeDetails(record, resolvedContract).map(({ type, value }) => ({
      $typeName: "google.protobuf.Any",
      typeUrl: TYPE_URL_PREFIX + type,
      value,
    })),
  };
}

/** A `google.rpc.Status` from any code generator. */
interface StatusLike {
  readonly code: number;
  readonly message: string;
  readonly details: readonly { readonly typeUrl: string; readonly value: Uint8Array }[];
}

/**
 * Decodes a `google.rpc.Status` on a client. Numbers and booleans in `data` are restored to their types, and a
 * reason from another domain is undeclared. It never throws.
 *
 * @example
 * const error = fromStatus(Chat, fromBinary(StatusSchema, bytes));
 */
export function fromStatus<C extends Contract>(contract: C, status: StatusLike): DecodedError<C> {
  try {
    const details = decodeDetails(status.details, ({ typeUrl: type, value }) => ({ type, value }));
    const fields = readRpcFields(contract, getStatusFromGrpc(status.code), status.message, details);
    return fromWire(contract, fields, status);
  } catch {
    // In untyped code, `status` may be any value.
    return fromWire({}, {}, status);
  }
}
