import type { InterruptionClassifier } from "./interruption.ts";

const STREAM_RESET = /^ERR_(?:STREAM_(?:PREMATURE_CLOSE|DESTROYED|UNABLE_TO_PIPE)|HTTP2_INVALID_STREAM)$/;

/**
 * Classifies the premature close of a Node stream. It is a separate classifier because clients do not need it.
 * `ECONNRESET` is excluded: Node uses the same error for a request and for an upstream's response.
 */
export const streamResetClassifier: InterruptionClassifier = {
  classifyInterruption({ name, code, cause }, classifyNested) {
    // `fetch` wraps the failure of a request's body in a `TypeError`. A library that copies such a code onto an error
    // of its own, as node-fetch does, is reporting an upstream failure.
    if (name === "TypeError") return classifyNested(cause) === "reset" ? "reset" : undefined;
    return name === "Error" && STREAM_RESET.test(code as string) ? "reset" : undefined;
  },
};
