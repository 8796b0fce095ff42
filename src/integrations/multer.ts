import type { ErrorClassifier } from "../error-handler/error-classifier.ts";

/** The codes of `MulterError`. Its `name` is copied from its constructor, which a minifier renames. */
const MULTER_CODES =
  /^(?:LIMIT_(?:PART_COUNT|FILE_(?:SIZE|COUNT)|FIELD_(?:KEY|VALUE|COUNT|NESTING|ARRAY_INDEX)|UNEXPECTED_FILE)|(?:MISSING|INVALID)_FIELD_NAME)$/;

export const multerClassifier: ErrorClassifier = {
  // Its errors have no HTTP status. A storage engine's failure has none of these codes.
  classifyFrameworkError: ({ code }) =>
    MULTER_CODES.test(code as string) ? { status: code === "LIMIT_FILE_SIZE" ? 413 : 400 } : undefined,
  classifyInterruption: ({ message }) => (message === "Request aborted" ? "reset" : undefined),
};
