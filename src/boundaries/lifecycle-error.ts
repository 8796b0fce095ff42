import { createBuiltInError } from "../core/create-built-in-error.ts";
import { createFailureClose, type SocketAction } from "../core/record.ts";
import { captureStack } from "../core/stack.ts";
import type { ErrorAt } from "../core/stage-error.ts";

/** A failure of a connection's own hook. It is not a response to a message, so it is never an ack. */
export type LifecycleError = ErrorAt<string>["lifecycle"];

/**
 * Wraps an error that your code threw while setting up or tearing down a connection.
 *
 * @example
 * markOnline(user).catch((thrown) => sendFailure(socket, LifecycleError.connected(thrown), { onError }));
 */
export const LifecycleError: {
  /** Setup failed. The socket closes with 1011. */
  readonly connected: (source: unknown) => LifecycleError;
  /** Teardown failed. Nothing is sent, and `onError` receives the error. */
  readonly disconnected: (source: unknown) => LifecycleError;
} = {
  connected: (source) => createLifecycleError(createFailureClose("INTERNAL"), source),
  disconnected: (source) => createLifecycleError({ kind: "none" }, source),
};

function createLifecycleError(socket: SocketAction, source: unknown): LifecycleError {
  const overrides = { stage: "lifecycle", socket, report: true } as const;
  return captureStack(createBuiltInError("INTERNAL", source, overrides), createLifecycleError);
}
