import type { ErrorClassifier } from "../error-handler/error-classifier.ts";

/** busboy and @fastify/busboy give a malformed body only these messages. */
const MALFORMED_BODY =
  /^(?:Multipart: Boundary not found|Malformed (?:part header|content type)|Unexpected end of (?:form|multipart data)|Part terminated early due to unexpected end of multipart data)$/;

/** For a request with a multipart body. In any other request, the same errors are about an upstream's response. */
export const multipartClassifier: ErrorClassifier = {
  classifyFrameworkError: ({ message }) =>
    MALFORMED_BODY.test(message as string) ? { status: 400, innerError: undefined } : undefined,
};
