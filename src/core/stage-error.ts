// The public shapes of errors. They are interfaces, so that errors from two installed copies are assignable.
import type { PublicMessage } from "../values/public-message.ts";
import type { ErrorData } from "./error-data.ts";
import type { Status } from "./status.ts";

/** The boundary at which an error occurred. It discriminates the seven error types. */
export type Stage = "handshake" | "protocol" | "action" | "guard" | "lifecycle" | "codec" | "fan-out";

/** A validation failure in one field of a request. Create one with `violation`. */
export interface Violation<Code extends string = string> {
  /** A path such as `items[2].name`, of at most 128 bytes. It is empty for the request as a whole. */
  readonly field: string;
  readonly code: Code;
  readonly message: PublicMessage;
  /** The limit of a schema's check that has one, such as the 8 of a minimum length. */
  readonly data?: { readonly limit: number };
}

/** The members that any error may have. Each is absent unless it was set. */
export interface ErrorDetails {
  /** A string or an array in `data` was truncated to fit its byte limit. */
  readonly truncated?: true;
  /** The invalid fields, at most 20. */
  readonly violations?: readonly Violation[];
  /** How long the client should wait before it retries. */
  readonly retryAfterMs?: number;
  /** The id under which the server logs the request. */
  readonly requestId?: string;
}

/** What a client receives in a JSON frame or body. Pass it to `decodeError`. */
export interface ErrorJson<Code extends string = string, Data = ErrorData | undefined> extends ErrorDetails {
  readonly code: Code;
  readonly message: PublicMessage;
  readonly data?: NonNullable<Data>;
}

/** An error of the boundary `At`. `ActionError`, `GuardRejection` and the other five are aliases of it. */
export interface StageError<At extends Stage, Code extends string, Data = ErrorData | undefined>
  extends Error, ErrorDetails {
  readonly stage: At;
  readonly code: Code;
  /** The code again, for libraries that match errors by `_tag`, such as Effect. It is not enumerable. */
  readonly _tag: Code;
  readonly message: PublicMessage;
  readonly status: Status;
  readonly data: Data;
  /** The HTTP status, if the error specifies one or was decoded from an HTTP response. */
  readonly httpStatus?: number;
  /** False only if the action cannot have started. An error never means that effects were rolled back. */
  readonly mayHaveRun: boolean;
  /** The underlying failure, for your own logs. No property of the error references it. */
  source(): unknown;
  /** Returns the client-visible members. */
  toJSON(): ErrorJson<Code, Data>;
}

/** One error of a contract, raised or decoded. Name it with `ErrorOf`. */
export interface DeclaredError<
  Code extends string = string,
  Is extends Status = Status,
  Data = ErrorData | undefined,
  HttpStatus extends number = number,
> extends StageError<"action", Code, Data> {
  readonly declared: true;
  readonly status: Is;
  /** The entry's HTTP status, or that of the response from which the error was decoded. */
  readonly httpStatus: HttpStatus;
}

/** The error type of each boundary. */
export interface ErrorAt<Code extends string> {
  handshake: StageError<"handshake", Code> & { readonly httpStatus: number };
  protocol: StageError<"protocol", Code>;
  action: StageError<"action", Code>;
  guard: StageError<"guard", Code>;
  lifecycle: StageError<"lifecycle", "INTERNAL">;
  codec: StageError<"codec", "INVALID_PAYLOAD" | "OUTPUT_FAILED" | "INTERNAL">;
  "fan-out": StageError<"fan-out", "PARTIAL_BROADCAST">;
}
