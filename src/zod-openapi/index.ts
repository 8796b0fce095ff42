export { addErrorResponses, type WithErrorResponses } from "./add-error-responses.ts";
