// Classifies the timeouts and aborts of HTTP and RPC clients. Adapters and decoders share it.
import { type InterruptionClassifier, isTimeout } from "../core/interruption.ts";
import { connectInterruptionClassifier } from "../core/connect-interruptions.ts";

/** axios, got and undici, in that order. node-fetch uses the platform's name, `AbortError`. */
const ABORT_CODES = /^(?:ERR_CANCELED|ERR_ABORTED|UND_ERR_ABORTED)$/;

const GRPC_CANCELED = 1;
const GRPC_DEADLINE_EXCEEDED = 4;

export const clientLibraryClassifier: InterruptionClassifier = {
  classifyInterruption(error, classifyNested) {
    const { name, code, cause } = error;
    if (ABORT_CODES.test(code as string)) {
      // axios keeps a request's signal in `config`, and got in `options`.
      const request = (error.config ?? error.options) as { signal?: AbortSignal } | undefined;
      const kind = classifyNested(cause) ?? classifyNested(request?.signal?.reason);
      return isTimeout(kind) ? kind : "abort";
    }
    // ofetch wraps whatever `fetch` rejects with.
    if (name === "FetchError" && classifyNested(cause) === "abort") return "abort";
    if (name === "ConnectError")
      return connectInterruptionClassifier.classifyInterruption?.(error, classifyNested);
    // grpc-js sets these `details` for its own `cancel()`. An upstream's cancellation has the same code.
    if (code === GRPC_CANCELED && error.details === "Cancelled on client") return "abort";
    const timedOut =
      /^UND_ERR_\w+_TIMEOUT$/.test(code as string) ||
      // axios uses this code for its own timeout. On a socket error, which has `syscall`, it is not a timeout.
      (code === "ECONNABORTED" && !error.syscall) ||
      // grpc-js.
      (code === GRPC_DEADLINE_EXCEEDED && error.metadata);
    return timedOut ? "timeout" : undefined;
  },
};
