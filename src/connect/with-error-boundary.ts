import type { ConnectRouter, ConnectRouterOptions } from "@connectrpc/connect";
import { requireOnError } from "../error-handler/request-options.ts";
import { Call, type ErrorInterceptorOptions, type Settings } from "./call.ts";
import { createInterceptor } from "./error-interceptor.ts";
import { registerShutdownSignal } from "./shutdown.ts";

/**
 * Returns `routerOptions` with wirefault's interceptor first, and the same handling around any `requestGate`.
 * Contract errors are sent with their details, other errors are masked and reported, and deadlines are enforced.
 *
 * @example
 * const handler = connectNodeAdapter(withErrorBoundary({ routes }, { contract: Chat, onError }));
 */
export function withErrorBoundary<Options extends object>(
  routerOptions: Options & ConnectRouterOptions,
  options: Omit<ErrorInterceptorOptions, "registry" | "shutdownSignal">,
): Options {
  requireOnError(options, "withErrorBoundary");
  const { routes } = routerOptions as { routes?: (router: ConnectRouter) => unknown };
  return {
    ...routerOptions,
    ...createBoundary(routerOptions, options),
    ...(routes && { routes: (router: ConnectRouter) => routes(wrapRouter(router, routerOptions, options)) }),
  };
}

/** Returns the `interceptors` and `requestGate` that replace those of `routerOptions`. */
function createBoundary(
  routerOptions: ConnectRouterOptions,
  options: ErrorInterceptorOptions,
): ConnectRouterOptions {
  const { jsonOptions, binaryOptions, writeMaxBytes, shutdownSignal, requestGate } = routerOptions;
  registerShutdownSignal(shutdownSignal);
  const settings: Settings = {
    ...options,
    shutdownSignal,
    encoding: { jsonOptions, binaryOptions, writeMaxBytes },
  };
  return {
    interceptors: [createInterceptor(settings), ...(routerOptions.interceptors ?? [])],
    ...(requestGate && { requestGate: wrapGate(requestGate, settings) }),
  };
}

/** The options of a service or a method replace the router's, so each registration that has some gets its own boundary. */
function wrapRouter(
  router: ConnectRouter,
  routerOptions: ConnectRouterOptions,
  options: ErrorInterceptorOptions,
): ConnectRouter {
  const addBoundary = (serviceOptions: ConnectRouterOptions | undefined): ConnectRouterOptions | undefined =>
    serviceOptions && {
      ...serviceOptions,
      ...createBoundary({ ...routerOptions, ...serviceOptions }, options),
    };
  const wrapper: ConnectRouter = {
    handlers: router.handlers,
    service: (service, implementation, serviceOptions) => (
      router.service(service, implementation, addBoundary(serviceOptions)),
      wrapper
    ),
    rpc: (method, implementation, serviceOptions) => (
      router.rpc(method, implementation, addBoundary(serviceOptions)),
      wrapper
    ),
  };
  return wrapper;
}

type Gate = NonNullable<ConnectRouterOptions["requestGate"]>;

/** Connect runs a gate before every interceptor, so it needs handling of its own. */
function wrapGate(gate: Gate, settings: Settings): Gate {
  return async (context) => {
    const call = new Call(context.signal, context.requestHeader, context.method, settings);
    try {
      await call.runUntilDeadline(() => gate(context));
    } catch (thrown) {
      throw call.resolveFailure(thrown);
    }
  };
}
