import type {
  ConnectionState,
  ErrorClassifier,
  RequestContext,
} from "../../error-handler/error-classifier.ts";
import { isObject } from "../../core/foreign-error.ts";
import type { PublicError } from "../../core/public-error.ts";
import type { Header } from "../../core/record.ts";
import { HTTP_CLASSIFIERS } from "../../integrations/classifiers.ts";
import { multipartClassifier } from "../../integrations/multipart.ts";
import { resolveHttpError, type HttpOptions } from "../../wire/resolve-http-error.ts";
import { isClosedByPeer, type NodeSocket } from "../../wire/is-closed-by-peer.ts";
import { getDeclaredRoute } from "../declared-route.ts";

type Connection = NodeSocket & { resetAndDestroy?(): unknown };

/** The part of a `ServerResponse`, of `node:http` or `node:http2`, that wirefault uses. */
export interface NodeResponse {
  readonly headersSent: boolean;
  readonly writableEnded: boolean;
  readonly destroyed?: boolean;
  readonly errored?: unknown;
  /** Only an HTTP/2 response has a stream. */
  readonly stream?: {
    readonly destroyed: boolean;
    readonly closed: boolean;
    readonly rstCode?: number | undefined;
    readonly errored?: unknown;
  };
  readonly req: {
    readonly method?: string | undefined;
    readonly httpVersion?: string;
    readonly headers?: { readonly "content-type"?: string | undefined };
    readonly aborted?: boolean;
    readonly errored?: unknown;
    readonly socket?: Connection | null;
  };
  readonly socket?: Connection | null;
  statusCode: number;
  statusMessage: string;
  getHeaders(): object;
  getHeader(name: string): unknown;
  setHeader(name: string, value: string | string[]): unknown;
  removeHeader(name: string): unknown;
  end(body: string): unknown;
  destroy(error?: Error): unknown;
}

function getConnectionState(response: NodeResponse): ConnectionState {
  const { stream, req, errored } = response;
  if (response.writableEnded) return "open";
  if (stream) {
    if (!stream.destroyed && !stream.closed) return "open";
    return wasResetByPeer(stream) ? "closed-by-client" : "closed-by-server";
  }
  // `pipeline` detaches the socket from a request that it destroys.
  const socket = response.socket ?? req.socket;
  if (!response.destroyed && !socket?.destroyed) return "open";
  // `pipeline` also propagates its source's error to the socket, and that may be an upstream reset.
  const isPropagated = !!socket?.errored && (socket.errored === errored || socket.errored === req.errored);
  return socket && !isPropagated && isClosedByPeer(socket) ? "closed-by-client" : "closed-by-server";
}

/** A stream that the server closes has `rstCode` 0, or the server's own error in `errored`. */
function wasResetByPeer({ rstCode, errored }: NonNullable<NodeResponse["stream"]>): boolean {
  if (!isObject(errored)) return !!rstCode;
  return errored.syscall !== undefined || String(errored.code).startsWith("ERR_HTTP2_");
}

/** Returns the error to send. If the headers were sent, reports it, aborts `response` and returns `undefined`. */
export function resolveNodeError(
  response: NodeResponse,
  thrown: unknown,
  options: HttpOptions,
  context: Partial<Pick<RequestContext, "classifiers" | "getDisconnect" | "isUndeliverable" | "route">> = {},
): PublicError | undefined {
  const { classifiers = HTTP_CLASSIFIERS, isUndeliverable = response.headersSent } = context;
  // V8 is slow to add members to a spread object, so each is listed.
  const error = resolveHttpError(thrown, options, {
    getDisconnect: context.getDisconnect,
    route: context.route ?? getDeclaredRoute(response.req),
    classifiers: addRequestClassifiers(response.req, classifiers),
    getConnectionState: () => getConnectionState(response),
    isUndeliverable: isUndeliverable && getConnectionState(response) !== "closed-by-client",
  });
  if (!isUndeliverable) return error;
  if (!response.writableEnded) abortResponse(response);
  return undefined;
}

/** Adds the classifiers that depend on the state of `request`. */
function addRequestClassifiers(
  { errored, headers }: NodeResponse["req"],
  classifiers: readonly ErrorClassifier[],
): readonly ErrorClassifier[] {
  const isMultipart = /^multipart\//i.test(headers?.["content-type"] ?? "");
  const result = isMultipart ? [...classifiers, multipartClassifier] : classifiers;
  if (!isObject(errored) || errored.code !== "ECONNRESET") return result;
  // Only identity distinguishes this request's `ECONNRESET` from that of an upstream response.
  return [{ classifyInterruption: (error) => (error === errored ? "reset" : undefined) }, ...result];
}

/** Terminates `response` so that the client cannot mistake a partial body for a complete one. */
function abortResponse(response: NodeResponse): void {
  try {
    // HTTP/1.0, which proxies still use, ends a body by closing the socket. Only a TCP reset signals an error.
    if (response.req.httpVersion === "1.0") response.req.socket?.resetAndDestroy?.();
  } catch {
    // A TLS socket cannot be reset. It is destroyed below, without the alert that marks a clean shutdown.
  }
  // Without an error, an HTTP/2 stream would close with NO_ERROR.
  response.destroy(response.stream && new Error("The response failed after its headers were sent."));
}

/** HTTP/2 forbids `Upgrade` and `Connection`, and Node throws for them. */
export function filterHeaders({ stream }: NodeResponse, headers: readonly Header[]): readonly Header[] {
  return stream ? headers.filter(([name]) => name !== "Upgrade" && name !== "Connection") : headers;
}
