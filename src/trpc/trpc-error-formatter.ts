import { reportSecondaryError } from "../error-handler/resolve-error.ts";
import { getRequestOptions, type RequestIdOption, requireOnError } from "../error-handler/request-options.ts";
import { createMaskedError } from "../error-handler/mask-error.ts";
import { type ForeignError, isObject } from "../core/foreign-error.ts";
import type { RouteErrors } from "../contract/route-errors.ts";
import { getResponseStatus } from "../core/record.ts";
import { getErrorJson, type PublicError, getRecord } from "../core/public-error.ts";
import type { ErrorJson } from "../core/stage-error.ts";
import { HTTP_CLASSIFIERS } from "../integrations/classifiers.ts";
import { unwrapTrpcError, type TrpcCode, getTrpcCode, classifyTrpcError } from "./classify-trpc-error.ts";
import { resolveHttpError, type HttpOptions } from "../wire/resolve-http-error.ts";
import { createDuplicateDetector } from "./duplicate-detector.ts";

const MAX_WRAPPER_DEPTH = 8;

/** The options of `trpcErrorFormatter`. Only `onError` is required. */
export interface TrpcOptions<Context> extends Omit<
  HttpOptions,
  "onError" | "requestId" | "signal" | "format" | "bodySchema"
> {
  /** Called once for each server-side failure. `context` is `undefined` if `createContext` failed. */
  readonly onError: (error: PublicError, context: Context | undefined) => unknown;
  /** Returns the id that is sent with an error and is visible to `onError` as `error.requestId`. */
  readonly requestId?: RequestIdOption<Context>;
  /** Returns the request's signal. Without it, a client disconnect is undetectable, so every abort is reported. */
  readonly signal?: ((context: Context) => AbortSignal | undefined) | undefined;
}

/** The argument that tRPC passes to an error formatter. */
export interface TrpcFailure<Context> {
  readonly error: Error;
  readonly ctx: Context | undefined;
  readonly input: unknown;
  readonly path: string | undefined;
  readonly type: string;
}

/** The payload that tRPC sends for a failure. A client decodes it with `fromTrpcError`. */
export interface TrpcErrorShape<Json = ErrorJson> {
  readonly message: string;
  readonly code: TrpcCode[1];
  readonly data: {
    readonly code: TrpcCode[0];
    readonly httpStatus: number;
    readonly path?: string;
    readonly error: Json;
  };
}

/**
 * The `errorFormatter` of a tRPC 11 server. It masks and reports, and sets the HTTP status and tRPC's own code, for
 * queries, mutations, batches and subscriptions. It sends no stack.
 *
 * @throws {TypeError} If `options.onError` is not a function.
 * @example
 * const t = initTRPC.create({ errorFormatter: trpcErrorFormatter({ contract: Shop, onError }) });
 */
export function trpcErrorFormatter<Context = unknown>(
  options: TrpcOptions<Context>,
): (failure: TrpcFailure<Context>) => TrpcErrorShape {
  requireOnError(options, "trpcErrorFormatter");
  return createFormatter(options);
}

/** The formatters of one server share its options, and one value may fail several procedures of a batch. */
const detectorsByOptions = /* @__PURE__ */ new WeakMap<object, ReturnType<typeof createDuplicateDetector>>();

/** @param routeErrors The declaration that applies in place of `options.contract`. */
export function createFormatter<Context>(
  options: TrpcOptions<Context>,
  routeErrors?: RouteErrors,
): (failure: TrpcFailure<Context>) => TrpcErrorShape {
  const isDuplicate = detectorsByOptions.get(options) ?? createDuplicateDetector();
  detectorsByOptions.set(options, isDuplicate);
  return ({ error, ctx, input, path, type }) => {
    const thrown = unwrapTrpcError(error as unknown as ForeignError);
    let signal: AbortSignal | undefined;
    let wasDuplicate = false;
    // Without a context, only tRPC's own wrapper identifies a request: it has one for a failed `createContext`.
    const reportOnce = (failure: PublicError): unknown =>
      (wasDuplicate = isDuplicate(
        ctx === undefined ? error : getInnermostCause(failure.source() ?? thrown),
        ctx,
        signal,
      )) || options.onError(failure, ctx);
    const classifiers = [
      { classifyFrameworkError: (value: ForeignError) => classifyTrpcError(value, input) },
      ...HTTP_CLASSIFIERS,
    ];
    const { onFailure } = options;
    // Each call of a batch is a failure, but only the first with a given value is reported.
    const callOptions: TrpcOptions<Context> = onFailure
      ? {
          ...options,
          onFailure: (failure, { reported }) => onFailure(failure, { reported: reported && !wasDuplicate }),
        }
      : options;
    const httpOptions = getHttpOptions(callOptions, ctx, reportOnce);
    signal = httpOptions.signal;
    // A `path` that matches no procedure is client input, so it is omitted.
    const pathField = type !== "unknown" && path !== undefined && { path };
    const route = routeErrors && {
      errors: routeErrors,
      getName: () => (pathField ? `${type} ${path}` : "*"),
    };
    const record = getRecord(resolveHttpError(thrown, httpOptions, { classifiers, route }));
    const httpStatus = getResponseStatus(record);
    const [name, code] = getTrpcCode(httpStatus);
    return {
      message: record.body.message,
      code,
      data: { code: name, httpStatus, ...pathField, error: getErrorJson(record) },
    };
  };
}

/** Middleware may wrap a failure that a procedure's formatter has reported in another `TRPCError`. */
function getInnermostCause(thrown: unknown, depth = 0): unknown {
  const isWrapper =
    isObject(thrown) && thrown.name === "TRPCError" && thrown.cause && depth < MAX_WRAPPER_DEPTH;
  return isWrapper ? getInnermostCause(thrown.cause, depth + 1) : thrown;
}

function getHttpOptions<Context>(
  { signal, ...options }: TrpcOptions<Context>,
  context: Context | undefined,
  onError: HttpOptions["onError"],
): HttpOptions {
  if (context === undefined) {
    const { requestId } = options;
    return { ...options, onError, requestId: typeof requestId === "function" ? undefined : requestId };
  }
  const httpOptions = getRequestOptions(options, context, onError);
  try {
    return { ...httpOptions, signal: signal?.(context) };
  } catch (thrown) {
    reportSecondaryError(httpOptions, createMaskedError("INTERNAL", thrown));
    return httpOptions;
  }
}
