// Associates a request with the last declaration that ran for it.
import type { DeclaredRoute } from "../error-handler/error-classifier.ts";
import { type DeclarationRecord, getDeclarationRecord } from "../wire/declaration.ts";
import type { HttpOptions } from "../wire/resolve-http-error.ts";

const ROUTE: unique symbol = /* @__PURE__ */ Symbol.for("wirefault.route");

/** The first argument of a middleware. Each framework keeps the route's path pattern in another member. */
interface MiddlewareArgument {
  /** Fastify. */
  readonly routeOptions?: { readonly url?: string };
  /** Express. */
  readonly route?: { readonly path?: string | RegExp };
  /** @koa/router. */
  readonly routerPath?: string | RegExp;
}

interface RouteHolder {
  [ROUTE]?: { readonly record: DeclarationRecord; readonly argument: object };
}

/** @param request The object that the adapter receives: Hono's `c.req`, Fastify's request, or Node's. */
export function setDeclaredRoute(request: object, record: DeclarationRecord, argument: object): void {
  (request as RouteHolder)[ROUTE] = { record, argument };
}

/** @param getPath Returns the route's path pattern, for a framework whose request does not expose it. */
export function getDeclaredRoute(
  request: { readonly method?: string | undefined },
  getPath?: (record: DeclarationRecord) => string | undefined,
): DeclaredRoute | undefined {
  const state = (request as RouteHolder)[ROUTE];
  if (!state) return undefined;
  const getName = (): string => {
    const { routeOptions, route, routerPath } = state.argument as MiddlewareArgument;
    // The request's own path is never used, because it is the client's input.
    const path = getPath?.(state.record) ?? routeOptions?.url ?? route?.path ?? routerPath ?? "*";
    return `${request.method} ${String(path)}`;
  };
  return { errors: state.record, getName };
}

/** Throws if `handler` is a declaration whose types and OpenAPI responses describe a body that `options` do not send. */
export function assertSameFormat(
  handler: unknown,
  options: Pick<HttpOptions, "format">,
  route: string,
): void {
  const record = getDeclarationRecord(handler);
  // A test runner may load the options twice, so the functions are compared by their source text.
  if (record && String(record.format) !== String(options.format))
    throw new TypeError(
      `the declaration of ${route} has another format than the adapter; pass the adapter's options to declareErrors`,
    );
}
