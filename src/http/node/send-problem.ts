import { reportSecondaryError } from "../../error-handler/resolve-error.ts";
import { CodecError } from "../../boundaries/codec-error.ts";
import type { PublicError } from "../../core/public-error.ts";
import type { HttpOptions } from "../../wire/resolve-http-error.ts";
import { type BodySerializer, createHttpResponse } from "../../wire/problem.ts";
import { resolveNodeError, type NodeResponse, filterHeaders } from "./node-response.ts";
import { createNodeHeaderStore, replaceHeaders } from "../replace-headers.ts";

/**
 * Sends the problem document for any `thrown` value on a Node `ServerResponse`, including in Koa and NestJS.
 * If the headers were already sent, aborts `response` and reports the error.
 *
 * @example
 * createServer((request, response) => {
 *   route(request, response).catch((thrown) => sendProblem(response, thrown, { contract: Shop, onError }));
 * });
 */
export function sendProblem(response: NodeResponse, thrown: unknown, options: HttpOptions): void {
  const error = resolveNodeError(response, thrown, options);
  if (error) writeProblem(response, error, options);
}

export function writeProblem(
  response: NodeResponse,
  error: PublicError,
  options: HttpOptions,
  serializePassedThrough?: BodySerializer,
): void {
  const hasChallenge = (): boolean => !!response.getHeader("www-authenticate");
  const { status, headers, body } = createHttpResponse(error, options, hasChallenge, serializePassedThrough);
  try {
    const store = createNodeHeaderStore(response, response.getHeaders(), response.setHeader.bind(response));
    replaceHeaders(store, status, filterHeaders(response, headers));
    response.statusCode = status;
    // The route may have set another status's reason phrase. HTTP/2 has none, and warns on access.
    if (!response.stream && response.statusMessage) response.statusMessage = "";
    response.end(response.req.method === "HEAD" ? "" : body);
  } catch (writeError) {
    // A hook on the response threw. The client must not hang, and the process must not crash.
    reportSecondaryError(options, CodecError.encode(writeError));
    response.destroy();
  }
}
