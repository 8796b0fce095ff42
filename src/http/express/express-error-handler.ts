import { type HandlerOptions, createOptionsResolver } from "../handler-options.ts";
import type { NodeResponse } from "../node/node-response.ts";
import { sendProblem } from "../node/send-problem.ts";

/** The subset of Express's request that `requestId` and `onError` receive, unless `Request` is specified. */
export interface ExpressRequestLike {
  readonly method: string;
  readonly originalUrl: string;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  get(name: string): string | undefined;
}

/**
 * Creates the error handler for an Express app. Register it after the routes.
 *
 * @example
 * app.use(expressErrorHandler({ contract: Shop, onError, requestId: (request) => request.get("x-request-id") }));
 */
export function expressErrorHandler<Request extends ExpressRequestLike = ExpressRequestLike>(
  options: HandlerOptions<Request>,
): (thrown: unknown, request: NoInfer<Request>, response: NodeResponse, next: unknown) => void {
  const getOptions = createOptionsResolver(options, "expressErrorHandler");
  // Express identifies an error handler by its arity of 4.
  return (thrown, request, response, _next) => sendProblem(response, thrown, getOptions(request));
}
