import type { ErrorClassifier } from "../error-handler/error-classifier.ts";

/** body-parser's `type` for a body that it could not parse. */
const PARSE_TYPES = /^(?:entity\.parse\.failed|querystring\.parse\.rangeError)$/;
/** The codes of zlib, Brotli and zstd for a body that does not match its `Content-Encoding`. */
const COMPRESSION_CODES = /^(?:Z_(?:DATA|BUF)_ERROR|ERR__ERROR_FORMAT_\w+|ZSTD_error_(?!memory_)\w+)$/;
const FILE_NOT_FOUND_CODES = /^E(?:NOENT|NOTDIR|NAMETOOLONG)$/;

export const expressClassifier: ErrorClassifier = {
  // The router found an invalid percent-encoding in the path.
  classifyFrameworkError: ({ name, status }) =>
    name === "URIError" && status === 400 ? { status } : undefined,
  // Its body parsers and `sendFile` set `status` on the exceptions that they catch.
  isClientError: ({ type, code, status }) =>
    status === 404
      ? FILE_NOT_FOUND_CODES.test(code as string)
      : status !== undefined && (PARSE_TYPES.test(type as string) || COMPRESSION_CODES.test(code as string)),
  // The body parsers mark their errors with `type`.
  classifyInterruption: ({ type }) =>
    type === "request.aborted" || type === "stream.not.readable" ? "reset" : undefined,
};
