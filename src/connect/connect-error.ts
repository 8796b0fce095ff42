import { create, toBinary } from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { maskError } from "../error-handler/mask-error.ts";
import { type DecodedError, fromWire, readLocalFailure, type WireFields } from "../client/from-wire.ts";
import { type Contract, getContract, type ContractOption } from "../core/entry.ts";
import { type PublicError, getRecord } from "../core/public-error.ts";
import { createWithoutStack } from "../core/stack.ts";
import { getGrpcCode, getStatusFromGrpc } from "../core/status.ts";
import { isReceivedError } from "../core/connect-interruptions.ts";
import { COMMON_CLASSIFIERS } from "../integrations/classifiers.ts";
import { decodeDetails } from "../wire/decode-details.ts";
import { type Detail, encodeDetails } from "../wire/encode-details.ts";
import { readRpcFields } from "../wire/rpc-details.ts";

export function isConnectError(thrown: unknown): thrown is ConnectError {
  try {
    return thrown instanceof ConnectError;
  } catch {
    // The value is a revoked proxy.
    return false;
  }
}

export function createConnectError(error: PublicError, contract: Contract | undefined): ConnectError {
  const record = getRecord(error);
  const { message, status } = record.body;
  const result = createWithoutStack(
    () => new ConnectError(message, getGrpcCode(status), undefined, undefined, error),
  );
  // Binary details stop Connect from adding a second, JSON copy for debugging.
  result.details = encodeDetails(record, contract);
  return result;
}

/**
 * Converts any caught value to a `ConnectError`, for a single handler. It never throws, and it reports nothing:
 * prefer `withErrorBoundary`, or pass it the result of `handleError`.
 *
 * @example
 * throw toConnectError(handleError(thrown, { contract: Chat, onError }), Chat);
 */
export function toConnectError(thrown: unknown, contract?: Contract | ContractOption): ConnectError {
  const resolvedContract = getContract(contract);
  return createConnectError(
    maskError(thrown, { contract: resolvedContract }, { classifiers: COMMON_CLASSIFIERS }),
    resolvedContract,
  );
}

/**
 * Decodes the error of a Connect client call. An error that the contract describes has `declared: true` and
 * typed `data`. A timeout or a network failure is undeclared, and keeps its status. It never throws.
 *
 * @example
 * await client.join({ room }).catch((caught) => show(fromConnectError(Chat, caught)));
 */
export function fromConnectError<C extends Contract>(contract: C, caught: unknown): DecodedError<C> {
  try {
    return fromWire(contract, readWireFields(contract, caught), caught);
  } catch {
    // Details that the application created may fail to encode.
    return fromWire({}, {}, caught);
  }
}

function readWireFields(contract: Contract, caught: unknown): WireFields {
  if (!isConnectError(caught)) return readLocalFailure(caught);
  const status = getStatusFromGrpc(caught.code);
  if (!isReceivedError(caught) && caught.details.length === 0) return readLocalFailure(caught, status);
  return readRpcFields(contract, status, caught.rawMessage, decodeDetails(caught.details, toBinaryDetail));
}

function toBinaryDetail(detail: ConnectError["details"][number]): Detail {
  if (!("desc" in detail)) return detail;
  return { type: detail.desc.typeName, value: toBinary(detail.desc, create(detail.desc, detail.value)) };
}
