import { copyData } from "./error-data.ts";
import { type ErrorRecord, wasReceived } from "./record.ts";
import { createWithoutStack } from "./stack.ts";
import type { ErrorAt, ErrorJson, Stage } from "./stage-error.ts";

/** An error that is safe to show a client, from any boundary. Narrow it by `stage`. */
export type PublicError = ErrorAt<string>[Stage];

// This is a registered symbol, so that installed copies recognise each other's errors.
const RECORD: unique symbol = /* @__PURE__ */ Symbol.for("wirefault.record");

// A bundler cannot drop a class that has computed members, but it can drop a call that is marked as pure.
const Implementation = /* @__PURE__ */ (() =>
  class PublicError extends Error {
    [member: string]: unknown;
    readonly #record: ErrorRecord;
    // This is not `cause`, because loggers, `util.inspect` and `structuredClone` all follow that.
    readonly #source: unknown;

    constructor(record: ErrorRecord, source: unknown) {
      const { stage, body, origin, http } = record;
      super(body.message);
      this.#record = record;
      this.#source = source;
      this.stage = stage;
      this.code = body.code;
      this.status = body.status;
      // A guard's ack is sent without data, so it does not count as declared.
      const declared = origin.entry !== undefined && record.socket.kind !== "ack";
      this.data = body.data
        ? copyData(body.data)
        : declared && origin.kind === "declared"
          ? origin.droppedData
          : undefined;
      this.declared = declared;
      this.mayHaveRun = mayHaveRun(record);
      if (http) this.httpStatus = http.status;
      copyDetails(record, this);
    }

    get _tag(): string {
      // A library that matches on the tag would treat a mismatched error as the declared one, and trust its data.
      return this.#record.origin.kind === "mismatched" ? "unknown" : this.#record.body.code;
    }

    source(): unknown {
      return this.#source;
    }

    toJSON(): ErrorJson {
      return getErrorJson(this.#record);
    }

    [RECORD](): ErrorRecord {
      return this.#record;
    }

    static override [Symbol.hasInstance](value: unknown): boolean {
      return isPublicError(value);
    }

    static {
      Object.defineProperty(this.prototype, "name", {
        value: "PublicError",
        writable: true,
        configurable: true,
      });
    }
  })();

/** For `instanceof`, which agrees with `isPublicError`. To create an error, use a contract or a boundary's constructor. */
export const PublicError = Implementation as unknown as abstract new (...internal: never) => PublicError;

function mayHaveRun(record: ErrorRecord): boolean {
  const { stage } = record;
  if (stage === "action" || stage === "lifecycle" || stage === "fan-out" || wasReceived(record)) return true;
  return stage === "codec" && record.body.code === "OUTPUT_FAILED";
}

function copyDetails({ body }: ErrorRecord, target: Record<string, unknown>): void {
  if (body.truncated) target.truncated = true;
  if (body.violations) target.violations = body.violations;
  if (body.retryAfterMs !== undefined) target.retryAfterMs = body.retryAfterMs;
  if (body.requestId) target.requestId = body.requestId;
}

/** Adds the members that are sent with the code and the message. A guard's ack has none. */
export function addDetails<Json>(record: ErrorRecord, json: Record<string, unknown>): Json {
  if (record.body.data) json.data = copyData(record.body.data);
  if (record.socket.kind !== "ack") copyDetails(record, json);
  return json as Json;
}

/** Returns the members of an error that every transport sends. */
export function getErrorJson(record: ErrorRecord): ErrorJson {
  return addDetails(record, { code: record.body.code, message: record.body.message });
}

/** The only function that instantiates an error. `record` must already be valid. */
export function createError<E extends PublicError>(record: ErrorRecord, source?: unknown): E {
  return createWithoutStack(() => new Implementation(record, source)) as unknown as E;
}

/** Copies `error` with `changes` applied to its record. `error` may be shared, so it is never mutated. */
export function copyError<E extends PublicError>(
  error: PublicError,
  changes: Partial<ErrorRecord>,
  source: unknown = error.source(),
): E {
  const copy = createError<E>({ ...getRecord(error), ...changes }, source);
  if (error.stack) copy.stack = error.stack;
  return copy;
}

/** The record of a public error from any installed copy, and `undefined` for anything else. */
export function getRecord(value: PublicError): ErrorRecord;
export function getRecord(value: unknown): ErrorRecord | undefined;
export function getRecord(value: unknown): ErrorRecord | undefined {
  try {
    const record = (value as { [RECORD]?: () => ErrorRecord } | undefined)?.[RECORD]?.();
    // A mock or an RPC proxy has every method, so the result is checked too.
    return typeof record?.body.code === "string" ? record : undefined;
  } catch {
    // The value is a revoked proxy, or an object that only inherits from an error.
    return undefined;
  }
}

/**
 * Narrows a value to an error made by wirefault, in this installed copy or another.
 * It never matches by shape, because a database error has `code` and `message` too.
 *
 * @example
 * const seat = await findSeat(room); // a Seat, or an error of the contract
 * if (isPublicError(seat)) return seat;
 */
export function isPublicError(value: unknown): value is PublicError {
  return getRecord(value) !== undefined;
}
