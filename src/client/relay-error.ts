import { type ErrorOf, isErrorOf } from "../contract/error-of.ts";
import { getSocketAction } from "../contract/raise.ts";
import { type Contract, type Entry, getEntry } from "../core/entry.ts";
import { createError, getRecord } from "../core/public-error.ts";
import { wasReceived } from "../core/record.ts";
import { isInternalStatus } from "../core/status.ts";

/**
 * Converts a decoded `error` that `contract` declares into the service's own, with its message, data, violations and retry
 * time, and without the upstream's request id. Any other value is returned unchanged, so an adapter masks it.
 *
 * @example
 * throw relayError(pickErrors(Stock, "SOLD_OUT"), fromConnectError(Stock, caught));
 */
export function relayError<C extends Contract, Value>(contract: C, error: Value): ErrorOf<C> | Value;
export function relayError(contract: Contract, error: unknown): unknown {
  const record = getRecord(error);
  // A `local` error represents the service's own abort or timeout, so it has no upstream.
  if (!record || !wasReceived(record) || record.origin.local || !isErrorOf(contract, error)) return error;
  const { requestId: _upstreamId, ...body } = record.body;
  const entry = getEntry(contract, body.code) as Entry;
  return createError(
    {
      stage: "action",
      body,
      origin: { kind: "declared", entry },
      socket: getSocketAction(entry, body.data),
      http: entry.httpStatus === undefined ? undefined : { status: entry.httpStatus, headers: [] },
      report: isInternalStatus(entry.status),
    },
    error,
  );
}
