import { readJsonFields } from "../client/decode-error.ts";
import { type DecodedError, fromWire, readLocalFailure, type WireFields } from "../client/from-wire.ts";
import type { Contract } from "../core/entry.ts";
import { type ForeignError, isObject } from "../core/foreign-error.ts";
import { isIntegerInRange } from "../values/is-integer-in-range.ts";

/**
 * Decodes any value that a tRPC client call threw. An error declared in `contract` has `declared: true` and typed `data`.
 * A timeout or a connection failure is undeclared, and has the matching status. Never throws.
 *
 * @example
 * await client.order.mutate(order).catch((caught) => show(fromTrpcError(Shop, caught)));
 */
export function fromTrpcError<C extends Contract>(contract: C, caught: unknown): DecodedError<C> {
  try {
    return fromWire(contract, readWireFields(caught), caught);
  } catch {
    // A getter threw.
    return fromWire({}, {}, caught);
  }
}

function readWireFields(caught: unknown): WireFields {
  if (!isObject(caught) || caught.name !== "TRPCClientError") return readLocalFailure(caught);
  const { shape, meta, cause } = caught;
  if (isObject(shape)) {
    // A server without our formatter sends only a message and a status.
    const { error, httpStatus } = Object(shape.data) as ForeignError;
    return { ...readJsonFields(error ?? { message: shape.message }), httpStatus };
  }
  // A proxy responded instead of the server.
  const httpStatus = isObject(meta) && isObject(meta.response) && meta.response.status;
  if (isIntegerInRange(httpStatus, 400, 599)) return { httpStatus };
  const isSocketClosed = isObject(cause) && cause.name === "TRPCWebSocketClosedError";
  return readLocalFailure(cause, isSocketClosed ? "unavailable" : undefined);
}
