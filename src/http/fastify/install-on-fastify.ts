import { isObject } from "../../core/foreign-error.ts";
import { isCausedByAbort, getInterruption, isTimeout } from "../../core/interruption.ts";
import type { PublicError } from "../../core/public-error.ts";
import { resolveError } from "../../error-handler/resolve-error.ts";
import { isThenable } from "../../core/thenable.ts";
import { HTTP_CLASSIFIERS } from "../../integrations/classifiers.ts";
import {
  fastifyErrorHandler,
  type FastifyReplyLike,
  type FastifyRequestLike,
} from "./fastify-error-handler.ts";
import { type InstallOptions, createNotFoundError, createOptionsResolver } from "../handler-options.ts";
import { resolveNodeError } from "../node/node-response.ts";
import { getDeclarationRecord } from "../../wire/declaration.ts";
import { assertSameFormat, getDeclaredRoute } from "../declared-route.ts";
import { observeBody } from "./observe-body.ts";
import { setFrameworkErrors } from "./set-framework-errors.ts";
import { wrapSocketHandler } from "./wrap-socket-handler.ts";

type RouteHandler = (this: unknown, ...args: never[]) => unknown;
type HookCallback = (...result: unknown[]) => void;

/** The hooks that may run while a reply is being sent, or after it, and whose errors Fastify then ignores. */
const REQUEST_HOOKS = ["onRequest", "preParsing", "preValidation", "preHandler", "onResponse"];

/** Marks a reply on which `send()` has been called. `reply.sent` does not show that while an `onSend` hook is pending. */
const SENDING: unique symbol = /* @__PURE__ */ Symbol("wirefault.sending");
type TrackedReply = FastifyReplyLike & { [SENDING]?: boolean };

/** A plugin may be installed on too. Its functions and bodies are then wrapped once, so that a failure is reported once. */
const wrappers = /* @__PURE__ */ new WeakSet<object>();

/** The part of a Fastify app that `installOnFastify` uses. */
export interface FastifyAppLike<Request> {
  printRoutes(): string;
  setErrorHandler(handler: (thrown: unknown, request: Request, reply: FastifyReplyLike) => void): unknown;
  setNotFoundHandler(...args: never): unknown;
  addHook(...args: never): unknown;
}

/**
 * Makes `app` respond to every error with a problem document: any value that a route or hook throws, and an unmatched
 * route. Also reports a failed stream body, and a throw after `send()` or `hijack()`. Call it before adding routes.
 *
 * @example
 * installOnFastify(app, { contract: Shop, onError, requestId: (request) => request.id });
 */
export function installOnFastify<Request extends FastifyRequestLike>(
  app: FastifyAppLike<Request>,
  options: InstallOptions<Request>,
): void {
  const getOptions = createOptionsResolver(options, "installOnFastify");
  if (app.printRoutes().includes("── "))
    throw new TypeError("installOnFastify must be called before any route is added");
  const handler = fastifyErrorHandler(options);
  const instance = app as unknown as Record<
    "addHook" | "setNotFoundHandler",
    (...args: unknown[]) => unknown
  >;
  app.setErrorHandler(handler);
  setFrameworkErrors(app, handler);
  if (options.notFound !== false) {
    instance.setNotFoundHandler((request: Request, reply: FastifyReplyLike) =>
      handler(createNotFoundError(), request, reply),
    );
  }

  /** Reports an error that Fastify will not pass to its error handler, and aborts the response if it is still open. */
  function reportUndeliverable(thrown: unknown, request: Request, reply: FastifyReplyLike): void {
    // Fastify responds to its `handlerTimeout`, then aborts `request.signal`. Ignore errors caused by this abort.
    const abortedSignal = reply.raw.writableEnded && request.signal?.aborted && request.signal;
    if (
      abortedSignal &&
      isTimeout(getInterruption(abortedSignal.reason, HTTP_CLASSIFIERS)) &&
      isCausedByAbort(thrown, HTTP_CLASSIFIERS, abortedSignal)
    )
      return;
    resolveNodeError(reply.raw, thrown, getOptions(request), {
      isUndeliverable: true,
      route: getDeclaredRoute(request),
    });
  }

  const resolveSocketError = (thrown: unknown, request: Request): PublicError =>
    resolveError(thrown, getOptions(request), {
      classifiers: HTTP_CLASSIFIERS,
      route: getDeclaredRoute(request),
    });

  /** The proxy preserves the `name`, `length` and async constructor of `hook`, all of which Fastify inspects. */
  function wrapHook(hook: unknown, routeName: string): unknown {
    assertSameFormat(hook, options, routeName);
    // A declaration never throws.
    if (typeof hook !== "function" || wrappers.has(hook) || getDeclarationRecord(hook)) return hook;
    const wrappedHook = wrapHandler(hook as RouteHandler, reportUndeliverable);
    const proxy = new Proxy(hook as RouteHandler, {
      apply: (_, self, args) => Reflect.apply(wrappedHook, self, args),
    });
    wrappers.add(proxy);
    return proxy;
  }

  // A plugin's instance inherits this method, so its hooks are wrapped too.
  const { addHook } = instance;
  instance.addHook = function (name, hook) {
    return addHook.call(
      this,
      name,
      REQUEST_HOOKS.includes(name as string) ? wrapHook(hook, `the ${name as string} hook`) : hook,
    );
  };
  instance.addHook("onRoute", (route: { handler: RouteHandler } & Record<string, unknown>) => {
    const routeName = `${String(route.method)} ${String(route.url)}`;
    for (const name of REQUEST_HOOKS)
      if (route[name]) route[name] = [route[name]].flat().map((hook) => wrapHook(hook, routeName));
    if (route.wsHandler)
      route.wsHandler = wrapSocketHandler(route.wsHandler as RouteHandler, resolveSocketError);
    // The HEAD route that Fastify adds for a GET may reuse the already wrapped handler.
    if (wrappers.has(route.handler)) return;
    route.handler = route.websocket
      ? wrapSocketHandler(route.handler, resolveSocketError)
      : wrapHandler(route.handler, reportUndeliverable);
    wrappers.add(route.handler);
  });
  instance.addHook("onSend", (request: Request, reply: TrackedReply, body: unknown, done: HookCallback) => {
    reply[SENDING] = true;
    if (!isObject(body) || wrappers.has(body)) return done();
    const observedBody = observeBody(body, reply.raw, (thrown) =>
      reportUndeliverable(thrown, request, reply),
    );
    wrappers.add(observedBody as object);
    done(null, observedBody);
  });
}

function wrapHandler<Request>(
  handler: RouteHandler,
  reportUndeliverable: (thrown: unknown, request: Request, reply: FastifyReplyLike) => void,
): RouteHandler {
  /** Reports `thrown` and returns true if `reply` is already sent or sending, so Fastify's error handler cannot run. */
  function handleIfSent(thrown: unknown, request: Request, reply: TrackedReply): boolean {
    if (!reply.sent && !reply[SENDING]) return false;
    if (!reply.sent) reply.hijack();
    reportUndeliverable(thrown, request, reply);
    return true;
  }

  return function (...args: unknown[]) {
    const [request, reply] = args as [Request, FastifyReplyLike];
    try {
      const result = handler.apply(this, args as never[]);
      if (result === reply || !isThenable(result)) return result;
      // Only a native promise is safe to subscribe to twice. A query builder would run its query again.
      const promise = Promise.resolve(result);
      promise.catch((thrown: unknown) => handleIfSent(thrown, request, reply));
      return promise;
    } catch (thrown) {
      if (!handleIfSent(thrown, request, reply)) throw thrown;
      return undefined;
    }
  };
}
