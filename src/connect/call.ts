// The interceptor's per-call state: deadline enforcement, response checks and error resolution.
import type { DescMethod, Message, Registry } from "@bufbuild/protobuf";
import { ConnectError, type StreamResponse } from "@connectrpc/connect";
import {
  notifyFailure,
  resolveError,
  type AnswerOptions,
  reportSecondaryError,
} from "../error-handler/resolve-error.ts";
import { getRequestOptions, type RequestIdOption } from "../error-handler/request-options.ts";
import { isClientError } from "../error-handler/is-client-error.ts";
import { createMaskedError, unwrapPublicError } from "../error-handler/mask-error.ts";
import type { RequestContext } from "../error-handler/error-classifier.ts";
import { createBuiltInError } from "../core/create-built-in-error.ts";
import { getInterruption } from "../core/interruption.ts";
import { isInternalStatus, getStatusFromGrpc } from "../core/status.ts";
import { raceAbort } from "../deadline/race-abort.ts";
import { fitPublicMessage } from "../values/public-message.ts";
import { classifyValidationError } from "./classify-validation-error.ts";
import { COMMON_CLASSIFIERS } from "../integrations/classifiers.ts";
import { checkResponse, type Encoding, isJsonResponse } from "./check-response.ts";
import { createConnectError, isConnectError } from "./connect-error.ts";
import { isNearDeadline, onExpiry, type CallTiming } from "./on-expiry.ts";
import { isApplicationError, isSkippedCall, observeFailure } from "./error-origin.ts";
import { isShutdown } from "./shutdown.ts";

/** The settings of `withErrorBoundary` and `errorInterceptor`. Only `onError` is required. */
export interface ErrorInterceptorOptions extends Omit<AnswerOptions, "requestId"> {
  /** The id that is sent with an error, or a function that reads it from the call's headers. */
  readonly requestId?: RequestIdOption<Headers>;
  /** For a service that is migrating: return true to send the application's own `ConnectError` unchanged. */
  readonly passThrough?: ((error: ConnectError) => boolean) | undefined;
  /** `false` skips the second encoding of each response, so Connect may send an invalid value to the client. */
  readonly checkResponses?: boolean | undefined;
  /** `errorInterceptor` only: the server's `jsonOptions.registry`, which a JSON response with an `Any` needs. */
  readonly registry?: Registry | undefined;
  /** `errorInterceptor` only: the server's `shutdownSignal`, to distinguish a shutdown from a client disconnect. */
  readonly shutdownSignal?: AbortSignal | undefined;
}

/** The interceptor's options, plus the router's encoding options. */
export interface Settings extends ErrorInterceptorOptions {
  readonly encoding: Encoding;
}

/** The signals of the calls that have already failed with `DEADLINE_EXCEEDED`. */
const timedOutSignals = /* @__PURE__ */ new WeakSet<AbortSignal>();

/** The forwarded errors that `onFailure` has received, which an outer interceptor sees again. */
const observedErrors = /* @__PURE__ */ new WeakSet<ConnectError>();

export class Call implements CallTiming {
  readonly signal: AbortSignal;
  readonly header: Headers;
  readonly startedAt = performance.now();
  readonly #method: DescMethod;
  readonly #settings: Settings;
  #readFailure: unknown;
  #options: AnswerOptions | undefined;
  #isJson: boolean | undefined;

  constructor(signal: AbortSignal, header: Headers, method: DescMethod, settings: Settings) {
    this.signal = signal;
    this.header = header;
    this.#method = method;
    this.#settings = settings;
  }

  observeRequest<T>(messages: AsyncIterable<T>): AsyncIterable<T> {
    return observeFailure(messages, (thrown) => (this.#readFailure = thrown));
  }

  runUntilDeadline<T>(task: () => T | PromiseLike<T>): Promise<T> {
    return raceAbort(
      (abort) => onExpiry(this, abort),
      task,
      (thrown) => this.#reportLateError(thrown),
    );
  }

  checkResponse(message: Message, header: Headers): void {
    if (this.#settings.checkResponses === false) return;
    this.#isJson ??= isJsonResponse(header);
    checkResponse(this.#method.output, message, this.#isJson, this.#settings.encoding);
  }

  /** A streaming handler runs, and so fails, only as its response is read. */
  async *wrapResponseStream({ message, header }: StreamResponse): AsyncIterable<Message> {
    let iterator: AsyncIterator<Message> | undefined;
    const advance = () => (iterator ??= message[Symbol.asyncIterator]()).next();
    const readNext = async (): Promise<IteratorResult<Message>> => {
      try {
        const result = await this.runUntilDeadline(advance);
        if (!result.done) this.checkResponse(result.value, header);
        return result;
      } catch (thrown) {
        throw this.resolveFailure(thrown);
      }
    };
    try {
      for (let result = await readNext(); !result.done; result = await readNext()) yield result.value;
    } finally {
      // Runs the handler's `finally`. Not awaited, because it queues behind a `next()` that may never settle.
      void (async () => iterator?.return?.())().catch((thrown: unknown) => this.#reportLateError(thrown));
    }
  }

  /** Returns the `ConnectError` to send to the client for `thrown`. With `isLate`, the client has already received another error. */
  resolveFailure(thrown: unknown, isLate = false): ConnectError {
    const settings = this.#settings;
    const options = (this.#options ??= getRequestOptions(settings, this.header, settings.onError));
    if (isConnectError(thrown) && this.#shouldForward(thrown, options)) {
      // An unpaired surrogate in the message would hang a gRPC call.
      const message = thrown.rawMessage && fitPublicMessage(thrown.rawMessage);
      const forwarded = new ConnectError(message, thrown.code, thrown.metadata);
      forwarded.details = thrown.details;
      const isReported = thrown !== this.#readFailure && shouldReport(thrown);
      if (isReported) reportSecondaryError(options, createMaskedError("INTERNAL", thrown));
      if (options.onFailure && !isLate && !observedErrors.has(thrown)) {
        // A client decodes an error that has no details as `UNKNOWN`, with its status.
        const body = { status: getStatusFromGrpc(thrown.code) };
        notifyFailure(options.onFailure, createBuiltInError("UNKNOWN", thrown, { body }), isReported);
        observedErrors.add(forwarded);
      }
      return forwarded;
    }
    // An error caused by the timeout, or the same timeout in a second interceptor, is not reported again.
    const interruption =
      timedOutSignals.has(this.signal) && getInterruption(thrown, COMMON_CLASSIFIERS, this.signal);
    const isCausedByTimeout = interruption && interruption !== "after-timeout";
    const reportOptions = isCausedByTimeout
      ? { ...options, onError() {}, onFailure: undefined }
      : isLate
        ? { ...options, onFailure: undefined }
        : options;
    const error = resolveError(thrown, reportOptions, this.#createContext(thrown));
    if (error.code === "DEADLINE_EXCEEDED") timedOutSignals.add(this.signal);
    return createConnectError(error, options.contract);
  }

  /** The response was already sent, so `thrown` is only reported, by the usual rules. */
  #reportLateError(thrown: unknown): void {
    if (thrown !== this.#readFailure || thrown === undefined) this.resolveFailure(thrown, true);
  }

  #createContext(thrown: unknown): RequestContext {
    const { signal } = this;
    const shutdownSignal =
      signal.aborted && isShutdown(signal.reason, this.#settings.shutdownSignal) ? signal : undefined;
    const isAborted = signal.aborted && !shutdownSignal;
    // Reading the request fails as soon as the client disconnects, which may be before the signal aborts.
    const isDisconnected = isAborted || (thrown !== undefined && thrown === this.#readFailure);
    return {
      getConnectionState: () => (isDisconnected ? "closed-by-client" : "open"),
      getDisconnect: () =>
        isAborted ? { reason: signal.reason, isTimeout: isNearDeadline(this) } : { reason: thrown },
      shutdownSignal,
      classifiers: [
        {
          classifyFrameworkError: (error) => classifyValidationError(error, this.#method.input),
          // Only identity distinguishes the `ECONNRESET` of this request from that of an upstream's response.
          classifyInterruption: (error) => (error === this.#readFailure ? "reset" : undefined),
        },
        ...COMMON_CLASSIFIERS,
      ],
    };
  }

  /** True for Connect's own errors about the request, and for errors that `passThrough` accepts. */
  #shouldForward(error: ConnectError, options: AnswerOptions): boolean {
    if (error === this.signal.reason || unwrapPublicError(error, COMMON_CLASSIFIERS)) return false;
    if (error === this.#readFailure || isSkippedCall(error, this.#method)) return true;
    try {
      return isApplicationError(error) && this.#settings.passThrough?.(error) === true;
    } catch (thrown) {
      reportSecondaryError(options, createMaskedError("INTERNAL", thrown));
      return false;
    }
  }
}

/** Like the service's own errors, a forwarded error is reported if it has a cause or an internal status. */
function shouldReport({ code, cause }: ConnectError): boolean {
  const status = getStatusFromGrpc(code);
  return (
    isInternalStatus(status) || status === "deadline_exceeded" || !isClientError(cause, COMMON_CLASSIFIERS)
  );
}
