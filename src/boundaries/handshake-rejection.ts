import { type AllowedHttpStatus, validateHttpStatus, getStatusFromHttp } from "../core/http-status.ts";
import { type Body, createFailureClose, type ErrorRecord } from "../core/record.ts";
import type { ErrorAt } from "../core/stage-error.ts";
import type { CloseCode } from "../values/close-code.ts";
import type { CheckedErrorCode, ErrorCode, PlainCode } from "../values/error-code.ts";
import type { LiteralKey, ValidOr } from "../values/literal.ts";
import type { CheckedPublicMessage, PublicMessage } from "../values/public-message.ts";
import {
  validateHeaders,
  type HandshakeHeaders,
  type HasChallenge,
  type HeadersDiagnostic,
} from "./handshake-headers.ts";
import { type AnyActionError, type NoAny, createRejection } from "./rejection.ts";

/** A rejection of a request to open a WebSocket. It exists only before the 101 response. */
export type HandshakeRejection<Code extends string = string> = ErrorAt<Code>["handshake"];

const POLICY_VIOLATION = 1008 as CloseCode;

type HttpStatusDiagnostic<N extends number, H> = N extends unknown
  ? {} extends LiteralKey<N>
    ? never
    : `${N}` extends AllowedHttpStatus
      ? [`${N}`, HasChallenge<H>] extends ["401", false]
        ? "a 401 needs a WWW-Authenticate header"
        : never
      : `HTTP status ${N} cannot reject a handshake; use 400-599, except 405, 407 and 426`
  : never;

function createHandshakeFields(httpStatus: unknown, options: unknown, body: Body): Partial<ErrorRecord> {
  const status = validateHttpStatus(httpStatus);
  const headers = validateHeaders((options as { headers?: HandshakeHeaders } | undefined)?.headers);
  if (status === 401 && !headers.some(([name]) => name === "WWW-Authenticate")) {
    throw new TypeError("a 401 needs a WWW-Authenticate header");
  }
  // If it is thrown after the 101 response, no HTTP status can be sent, so the socket closes.
  const close = createFailureClose(body.code);
  return {
    body: { ...body, status: getStatusFromHttp(status) },
    http: { status, headers },
    socket: status < 500 ? { ...close, code: POLICY_VIOLATION } : close,
  };
}

/** A diagnostic about the headers is shown on the status, because that is the first argument of both overloads. */
type CheckedStatus<N extends number, H> = ValidOr<HttpStatusDiagnostic<N, H> | HeadersDiagnostic<H>, N>;

/** The type of `HandshakeRejection.rejected`. */
export interface RejectsHandshake {
  <N extends number, E extends AnyActionError, const H extends HandshakeHeaders = {}>(
    httpStatus: CheckedStatus<N, H>,
    error: E,
    options?: { readonly headers?: H },
  ): HandshakeRejection<E["code"]>;
  <N extends number, C extends string, M extends string, const H extends HandshakeHeaders = {}>(
    this: NoAny<C | M>,
    httpStatus: CheckedStatus<N, H>,
    code: CheckedErrorCode<C> | ErrorCode,
    message: CheckedPublicMessage<M> | PublicMessage,
    options?: { readonly headers?: H },
  ): HandshakeRejection<PlainCode<C>>;
}

/**
 * Rejects a WebSocket upgrade. Send it with `rejectUpgrade` or `toResponse`.
 *
 * @example
 * throw HandshakeRejection.rejected(429, "SLOW_DOWN", "Try later.", { headers: { "Retry-After": 5 } });
 */
export const HandshakeRejection: {
  /** Responds with `httpStatus` and a problem document. A 401 needs a `WWW-Authenticate` header. */
  readonly rejected: RejectsHandshake;
} = {
  rejected: (httpStatus: unknown, ...args: unknown[]): never =>
    createRejection("handshake", args, (options, body) => createHandshakeFields(httpStatus, options, body)),
};
