// Classifies Fastify plugin errors that only the request or reply state identifies.
import type { ForeignError } from "../../core/foreign-error.ts";
import type { FrameworkError } from "../../error-handler/framework-error.ts";

/** The rate limiter and basic auth throw unmarked errors, but have already set a header on `reply`. */
export function classifyPluginError(
  thrown: ForeignError,
  reply: { getHeader(name: string): unknown },
): FrameworkError | undefined {
  const status = thrown.statusCode;
  if (status === 429 || status === 403)
    return reply.getHeader("retry-after") === undefined ? undefined : { status };
  if (status !== 401 && status !== 407) return undefined;
  // Basic auth sets its status on any value that its callback throws. A plain `Error` may be a wrong password or a
  // database failure, so it keeps the status and is reported. Any other exception is a server error.
  const isPlainError = thrown.name === "Error" && Object.keys(thrown).length === 1;
  return isPlainError && reply.getHeader(status === 401 ? "www-authenticate" : "proxy-authenticate")
    ? { status, innerError: thrown }
    : undefined;
}

/** fast-jwt uses these codes only for an invalid token. @fastify/jwt rethrows some of them with no status. */
const INVALID_TOKEN_CODE_PATTERN =
  /^FAST_JWT_(?:MALFORMED|EXPIRED|INACTIVE|MISSING_SIGNATURE|INVALID_(?:ALGORITHM|SIGNATURE|PAYLOAD|CRIT_HEADER|CLAIM_\w+))$/;

/** A verified `request` already has a `user`, so an invalid token after that is not the client's. */
export function classifyJwtError({ code }: ForeignError, request: object): FrameworkError | undefined {
  const isVerifying = "jwtVerify" in request && !(request as { user?: unknown }).user;
  return isVerifying && INVALID_TOKEN_CODE_PATTERN.test(code as string)
    ? { status: 401, innerError: undefined }
    : undefined;
}
