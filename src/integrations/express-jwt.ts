import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { isError } from "../core/is-error.ts";

const CODES = /^(?:credentials_(?:required|bad_scheme|bad_format)|(?:invalid|revoked)_token)$/;
/** The errors of jsonwebtoken, and the `SyntaxError` of a token whose payload is not JSON. */
const TOKEN_ERROR = /^(?:JsonWebToken|TokenExpired|NotBefore|Syntax)Error$/;
/** jsonwebtoken uses one class for a bad token and for a missing key or option, which only the message distinguishes. */
const CONFIGURATION_ERROR = /secret|public key|must be a/i;

/** express-jwt's `UnauthorizedError`. An SDK's error may have the same name and status, but not `code` and `inner` too. */
export const expressJwtClassifier: ErrorClassifier = {
  classifyFrameworkError({ name, status, code, inner }) {
    if (name !== "UnauthorizedError" || status !== 401 || !inner || !CODES.test(code as string))
      return undefined;
    const isBadToken =
      !isError(inner) || (TOKEN_ERROR.test(inner.name) && !CONFIGURATION_ERROR.test(inner.message));
    return { status, innerError: isBadToken ? undefined : inner };
  },
};
