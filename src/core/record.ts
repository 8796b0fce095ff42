// The internal record of every error. Adapters read it, never the error's own properties, which anyone can
// overwrite. Installed copies read each other's records, so a change of shape needs a new symbol in public-error.ts.
import type { CloseCode } from "../values/close-code.ts";
import type { CloseReason } from "../values/close-reason.ts";
import type { Entry } from "./entry.ts";
import type { ErrorData } from "./error-data.ts";
import { getHttpStatus } from "./http-status.ts";
import type { Stage, Violation } from "./stage-error.ts";
import type { Status } from "./status.ts";

/** A close frame that is safe to pass to `socket.close(code, reason)`. */
export interface Close<Code extends CloseCode = CloseCode> {
  readonly code: Code;
  readonly reason: CloseReason;
}

export type Header = readonly [name: string, value: string];

/** What a client may see. Every member is already valid and bounded. */
export interface Body {
  readonly code: string;
  readonly message: string;
  readonly status: Status;
  readonly data?: ErrorData | undefined;
  readonly truncated?: true | undefined;
  readonly violations?: readonly Violation[] | undefined;
  readonly retryAfterMs?: number | undefined;
  readonly requestId?: string | undefined;
}

export type Origin = {
  /** True if a decoder created the error from a local exception, not from a response. */
  readonly local?: boolean | undefined;
} &
  /** A contract's constructor raised it. `droppedData` failed its schema: the error exposes it, but it is never sent. */
  (
    | { readonly kind: "declared"; readonly entry: Entry; readonly droppedData?: ErrorData }
    /** A boundary's constructor or wirefault itself created it. */
    | { readonly kind: "ad-hoc"; readonly entry?: undefined }
    /** Decoded from a response. It matches `entry` if there is one. */
    | { readonly kind: "received"; readonly entry?: Entry | undefined }
    /** Decoded from a response. It has a contract's code but does not match that entry, so its data may be invalid. */
    | { readonly kind: "mismatched"; readonly entry?: undefined }
  );

/** How an open socket handles the error. */
export type SocketAction = { readonly kind: "error" | "ack" | "none" } | ({ readonly kind: "close" } & Close);

export interface ErrorRecord {
  readonly stage: Stage;
  readonly body: Body;
  readonly origin: Origin;
  readonly socket: SocketAction;
  /** The HTTP status and headers, if the error specifies them. */
  readonly http?: { readonly status: number; readonly headers: readonly Header[] } | undefined;
  /** The original code of an error that `passThrough` accepted. Only `format` receives it. */
  readonly ownCode?: string | number | undefined;
  /** True if `passThrough` accepted the error's source, which `format` then receives. */
  readonly isPassedThrough?: boolean | undefined;
  /** The method and path pattern of the route whose declaration applied. Only `toLoggable` reads it. */
  readonly route?: string | undefined;
  /** True if `onError` has yet to receive the error. */
  readonly report: boolean;
  /** True once `onError` has received the error. */
  readonly reported?: boolean | undefined;
  /** True once `onFailure` has received the error. */
  readonly observed?: boolean | undefined;
}

export const AD_HOC: Origin = { kind: "ad-hoc" };
export const ERROR_REPLY: SocketAction = { kind: "error" };

export function wasReceived({ origin }: ErrorRecord): boolean {
  return origin.kind === "received" || origin.kind === "mismatched";
}

/** Creates the close frame for a server-side failure. */
export function createFailureClose(code: string): SocketAction & Close {
  return { kind: "close", code: 1011 as CloseCode, reason: code as CloseReason };
}

/** The HTTP status with which the error is sent. */
export function getResponseStatus({ http, body }: ErrorRecord): number {
  return http?.status ?? getHttpStatus(body.status);
}
