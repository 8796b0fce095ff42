// Classifies a `TRPCError` by its structure, so that tRPC need not be installed.
import type { FrameworkError } from "../error-handler/framework-error.ts";
import { type ForeignError, isObject } from "../core/foreign-error.ts";
import { isPublicError } from "../core/public-error.ts";
import { getIssueViolations } from "../validation/invalid-payload.ts";
import { getSchemaIssues } from "../integrations/schema-errors.ts";
import { describesInput } from "./describes-input.ts";

/** tRPC's name and JSON-RPC number for each HTTP status that it supports. */
const TRPC_CODES = {
  400: ["BAD_REQUEST", -32600],
  401: ["UNAUTHORIZED", -32001],
  402: ["PAYMENT_REQUIRED", -32002],
  403: ["FORBIDDEN", -32003],
  404: ["NOT_FOUND", -32004],
  405: ["METHOD_NOT_SUPPORTED", -32005],
  408: ["TIMEOUT", -32008],
  409: ["CONFLICT", -32009],
  412: ["PRECONDITION_FAILED", -32012],
  413: ["PAYLOAD_TOO_LARGE", -32013],
  415: ["UNSUPPORTED_MEDIA_TYPE", -32015],
  422: ["UNPROCESSABLE_CONTENT", -32022],
  428: ["PRECONDITION_REQUIRED", -32028],
  429: ["TOO_MANY_REQUESTS", -32029],
  499: ["CLIENT_CLOSED_REQUEST", -32099],
  500: ["INTERNAL_SERVER_ERROR", -32603],
  501: ["NOT_IMPLEMENTED", -32603],
  502: ["BAD_GATEWAY", -32603],
  503: ["SERVICE_UNAVAILABLE", -32603],
  504: ["GATEWAY_TIMEOUT", -32603],
} as const;

export type TrpcCode = (typeof TRPC_CODES)[keyof typeof TRPC_CODES];

/** An `httpStatus` that tRPC has no name for falls back to the code of 400 or 500. */
export function getTrpcCode(httpStatus: number): TrpcCode {
  const codes: Partial<Record<number, TrpcCode>> = TRPC_CODES;
  return codes[httpStatus] ?? TRPC_CODES[httpStatus < 500 ? 400 : 500];
}

/** Returns the value that a procedure threw, which tRPC wraps in an error that only repeats its message. */
export function unwrapTrpcError(error: ForeignError): unknown {
  const { code, message, cause } = error;
  const isWrapper = isObject(cause) && cause.message === message;
  return isWrapper && (code === "INTERNAL_SERVER_ERROR" || isPublicError(cause)) ? cause : error;
}

/** @param input The input as the client sent it. It is `undefined` if there is none, or if tRPC could not parse it. */
export function classifyTrpcError(error: ForeignError, input: unknown): FrameworkError | undefined {
  const { name, code, cause } = error;
  if (name !== "TRPCError") return undefined;
  const matchedStatus = Object.entries(TRPC_CODES).find(([, [key]]) => key === code)?.[0];
  const status = code === "PARSE_ERROR" ? 400 : Number(matchedStatus ?? 500);
  if (status >= 500 || !isObject(cause)) return { status };
  const issues = status === 400 && getSchemaIssues(cause);
  if (issues && describesInput(cause, issues, input))
    return { status, getViolations: (options) => getIssueViolations(issues, undefined, options) };
  // A schema error counts as a client error, so one about the server's data is wrapped to be reported.
  if (issues) return { status, innerError: { cause } };
  return input === undefined && isParseFailure(error, cause) ? { status, innerError: undefined } : { status };
}

/** True if `classifyTrpcError` cannot classify `error` without the input as the client sent it. */
export function needsRawInput(error: ForeignError): boolean {
  const { code, cause } = error;
  return (
    code === "BAD_REQUEST" && isObject(cause) && (!!getSchemaIssues(cause) || isParseFailure(error, cause))
  );
}

/**
 * True if `error` has the structure with which tRPC wraps its failure to parse a path or a JSON body. The latter
 * has no dedicated code, so the message of the `SyntaxError` must show that `JSON.parse` threw it.
 */
function isParseFailure({ code }: ForeignError, cause: ForeignError): boolean {
  if (code === "PARSE_ERROR" || cause.name === "URIError") return true;
  if (cause.name === "TypeError") return cause.message === "Failed to parse body as FormData.";
  return cause.name === "SyntaxError" && String(cause.message).includes("JSON");
}
