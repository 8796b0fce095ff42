import type { ErrorClassifier } from "../../error-handler/error-classifier.ts";
import { isError } from "../../core/is-error.ts";
import { isPublicError, type PublicError } from "../../core/public-error.ts";
import { resolveError } from "../../error-handler/resolve-error.ts";
import { getDeclaredKeys } from "../../validation/declared-keys.ts";
import type { ValidationContext } from "../../validation/failed-check.ts";
import { classifyFastifyValidationError } from "../../integrations/fastify.ts";
import { classifyPluginError, classifyJwtError } from "./classify-plugin-error.ts";
import { createSchemaSerializer, type SchemaReplyLike } from "./serialize-by-schema.ts";
import { HTTP_CLASSIFIERS } from "../../integrations/classifiers.ts";
import type { HttpOptions } from "../../wire/resolve-http-error.ts";
import { createHttpResponse } from "../../wire/problem.ts";
import { type HandlerOptions, createOptionsResolver } from "../handler-options.ts";
import { resolveNodeError, type NodeResponse, filterHeaders } from "../node/node-response.ts";
import { createNodeHeaderStore, replaceHeaders } from "../replace-headers.ts";
import { getDeclaredRoute } from "../declared-route.ts";
import { writeProblem } from "../node/send-problem.ts";

/** The part of Fastify's request that the handler uses, and that `requestId` and `onError` receive by default. */
export interface FastifyRequestLike {
  readonly id: string;
  readonly method: string;
  readonly url: string;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly signal?: AbortSignal;
  readonly log: { error(value: object, message?: string): void };
  readonly routeOptions: { readonly schema?: object | undefined };
  readonly server: { getSchemas(): Record<string, unknown> };
}

/** The part of Fastify's reply that the handler uses. */
export interface FastifyReplyLike extends SchemaReplyLike {
  readonly raw: NodeResponse;
  readonly sent?: boolean;
  code(status: number): unknown;
  header(name: string, value: string | string[]): unknown;
  getHeaders(): object;
  getHeader(name: string): unknown;
  removeHeader(name: string): unknown;
  serializer(serialize: (payload: unknown) => string): unknown;
  hijack(): unknown;
  send(...body: never): unknown;
}

/** Fastify lowercases each header name and uses it as a key, which is slow for a newly allocated string. */
const LOWERCASE_NAMES = /* @__PURE__ */ new Map([
  ["Content-Type", "content-type"],
  ["Cache-Control", "cache-control"],
]);

/**
 * Creates the error handler for a Fastify app.
 *
 * @example
 * app.setErrorHandler(fastifyErrorHandler({ contract: Shop, onError, requestId: (request) => request.id }));
 */
export function fastifyErrorHandler<Request extends FastifyRequestLike>(
  options: HandlerOptions<Request>,
): (thrown: unknown, request: Request, reply: FastifyReplyLike) => void {
  const getOptions = createOptionsResolver(options, "fastifyErrorHandler");
  return (thrown, request, reply) => {
    const requestOptions = getOptions(request);
    // No plugin creates a public error.
    const classifiers = isPublicError(thrown) ? HTTP_CLASSIFIERS : createClassifiers(request, reply);
    const route = getDeclaredRoute(request);
    const error = resolveNodeError(reply.raw, thrown, requestOptions, { classifiers, route });
    if (!error) return void reply.hijack();

    const hasChallenge = (): boolean => !!reply.getHeader("www-authenticate");
    const { status, headers, body } = createHttpResponse(
      error,
      requestOptions,
      hasChallenge,
      createSchemaSerializer(reply),
    );
    const existingHeaders = reply.getHeaders();
    const store = createNodeHeaderStore(reply, existingHeaders, (name, value) =>
      reply.header(LOWERCASE_NAMES.get(name) ?? name, value),
    );
    replaceHeaders(store, status, filterHeaders(reply.raw, headers));
    reply.code(status);
    // The body is JSON already. A serializer that the route chose must not encode it again.
    reply.serializer(String);

    const send = reply.send.bind(reply) as (body: string) => unknown;
    const handleSendError = (sendError: unknown): void => {
      const finalError = isSameError(sendError, thrown)
        ? error
        : resolveNodeError(reply.raw, sendError, requestOptions, { route });
      sendWithoutHooks(reply, existingHeaders, finalError, requestOptions);
    };
    // If an `onSend` hook also fails on the error response, Fastify falls back to its default handler, which would
    // leak the hook's error message through `reply.send`. So every later call of that method is intercepted.
    reply.send = (payload: unknown): unknown => {
      // Fastify removes `Content-Type` before it calls an error handler. If it is set, the error response is in flight.
      if (reply.getHeader("content-type") === undefined) handleSendError(payload);
      else if (isError(payload))
        resolveError(payload, { ...requestOptions, onFailure: undefined }, { classifiers: HTTP_CLASSIFIERS });
      return reply;
    };
    try {
      send(body);
    } catch (sendError) {
      handleSendError(sendError);
    }
  };
}

function sendWithoutHooks(
  reply: FastifyReplyLike,
  existingHeaders: object,
  error: PublicError | undefined,
  options: HttpOptions,
): void {
  reply.hijack();
  if (!error || reply.raw.headersSent) return;
  for (const [name, value] of Object.entries(existingHeaders)) {
    try {
      reply.raw.setHeader(name, value as string);
    } catch {
      // `value` is invalid, which may be the cause of `error`.
    }
  }
  writeProblem(reply.raw, error, options, createSchemaSerializer(reply));
}

function createClassifiers(request: FastifyRequestLike, reply: FastifyReplyLike): ErrorClassifier[] {
  const isDeclaredKey = (key: string): boolean =>
    [request.routeOptions.schema, ...Object.values(request.server.getSchemas())].some(
      (schema) => schema && getDeclaredKeys(schema).has(key),
    );
  const getValidationContext = (part: unknown): ValidationContext => ({
    input: Reflect.get(request, part === "querystring" ? "query" : String(part)),
    isDeclaredKey,
  });
  return [
    { classifyFrameworkError: (error) => classifyFastifyValidationError(error, getValidationContext) },
    ...HTTP_CLASSIFIERS,
    { classifyFrameworkError: (error) => classifyPluginError(error, reply) },
    { classifyFrameworkError: (error) => classifyJwtError(error, request) },
  ];
}

/** A hook that failed on the route's response fails identically on the error response, which counts as one error. */
function isSameError(sendError: unknown, thrown: unknown): boolean {
  if (sendError === thrown) return true;
  return isError(sendError) && isError(thrown) && sendError.message === thrown.message;
}
