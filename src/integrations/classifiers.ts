import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { streamResetClassifier } from "../core/stream-resets.ts";
import { clientLibraryClassifier } from "./client-libraries.ts";
import { connectClassifier } from "./connect.ts";
import { expressClassifier } from "./express.ts";
import { expressJwtClassifier } from "./express-jwt.ts";
import { connectionFailureClassifier } from "./connection-failures.ts";
import { fastifyClassifier, fastifyValidationClassifier } from "./fastify.ts";
import { honoClassifier } from "./hono.ts";
import { honoValidationClassifier } from "./hono-validation.ts";
import { httpErrorsClassifier } from "./http-errors.ts";
import { multerClassifier } from "./multer.ts";
import { nestjsClassifier } from "./nestjs.ts";
import { schemaErrorClassifier } from "./schema-errors.ts";

/** Classifiers for every transport, because guards and helpers written for HTTP are often used on the others. */
export const COMMON_CLASSIFIERS: readonly ErrorClassifier[] = [
  connectClassifier,
  // Must precede the client libraries: its body parsers use axios's timeout code for a client disconnect.
  expressClassifier,
  clientLibraryClassifier,
  streamResetClassifier,
  fastifyClassifier,
  honoClassifier,
  nestjsClassifier,
  httpErrorsClassifier,
  schemaErrorClassifier,
  connectionFailureClassifier,
];

/** `COMMON_CLASSIFIERS`, plus the libraries that parse or authenticate an HTTP request. */
export const HTTP_CLASSIFIERS: readonly ErrorClassifier[] = /* @__PURE__ */ createHttpClassifiers();

function createHttpClassifiers(): ErrorClassifier[] {
  return [
    fastifyValidationClassifier,
    honoValidationClassifier,
    multerClassifier,
    expressJwtClassifier,
    ...COMMON_CLASSIFIERS,
  ];
}
