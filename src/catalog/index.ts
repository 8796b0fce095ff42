export { toMarkdown } from "./to-markdown.ts";
export { type OpenApiResponses, toOpenApiResponses } from "./to-open-api-responses.ts";
export { type FastifyTransformInput, transformFastifyRoute } from "./transform-fastify-route.ts";
