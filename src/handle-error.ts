import { resolveError, type AnswerOptions } from "./error-handler/resolve-error.ts";
import { PublicError } from "./core/public-error.ts";
import { HTTP_CLASSIFIERS } from "./integrations/classifiers.ts";

/**
 * Maps, masks and reports a caught value, and returns the error to respond with. Use it for a transport
 * without an adapter: an adapter also inspects its socket and its framework's plugins. Never throws.
 *
 * @example
 * acknowledge({ error: handleError(thrown, { contract: Chat, onError }).toJSON() });
 */
export function handleError(thrown: unknown, options: AnswerOptions): PublicError {
  return resolveError(thrown, options, { classifiers: HTTP_CLASSIFIERS });
}
