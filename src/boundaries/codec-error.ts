import { createBuiltInError } from "../core/create-built-in-error.ts";
import { captureStack } from "../core/stack.ts";
import type { ErrorAt } from "../core/stage-error.ts";

/** A failure to read a request or to write a response. Its code is `INTERNAL` if a schema itself threw. */
export type CodecError = ErrorAt<string>["codec"];

/**
 * Wraps an error from your own codec, whose message may contain the payload. For JSON input, use `parsePayload`.
 *
 * @example
 * try { return fromBinary(RequestSchema, bytes); } catch (thrown) { throw CodecError.decode(thrown); }
 */
export const CodecError: {
  /** The request could not be read. The code is `INVALID_PAYLOAD`, and no action ran. */
  readonly decode: (source: unknown) => CodecError;
  /** The response could not be written. The code is `OUTPUT_FAILED`, and the action did run. */
  readonly encode: (source: unknown) => CodecError;
} = {
  decode: (source) => createBuiltInError("INVALID_PAYLOAD", source, { stage: "codec" }),
  encode: createEncodeError,
};

function createEncodeError(source: unknown): CodecError {
  const error = createBuiltInError<CodecError>("OUTPUT_FAILED", source, { stage: "codec", report: true });
  return captureStack(error, createEncodeError);
}
