// Identifies a `ConnectError` by its structure, so that only `wirefault/connect` has to import Connect.
import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { isReceivedError, repeatsCauseMessage } from "../core/connect-interruptions.ts";

/** `ConnectError.from` and `toConnectError` wrap a public error and add nothing to it. */
export const connectClassifier: ErrorClassifier = {
  unwrap: (error) =>
    error.name === "ConnectError" && repeatsCauseMessage(error) && !isReceivedError(error)
      ? error.cause
      : undefined,
};
