import type { JsonSchema } from "../contract/get-json-schema.ts";
import { mapValues } from "../core/map-values.ts";
import { getDeclarationRecord } from "../wire/declaration.ts";
import { defineComponent } from "../wire/openapi/define-component.ts";
import { createErrorResponses, type ErrorResponse } from "../wire/openapi/error-responses.ts";
import { mergeResponses, type RouteResponse } from "../wire/openapi/merge-responses.ts";

/** The part of the argument of @fastify/swagger's `transform` that `transformFastifyRoute` uses. */
export interface FastifyTransformInput<Schema> {
  readonly schema: Schema;
  readonly url: string;
  readonly route: {
    readonly onRequest?: unknown;
    readonly preValidation?: unknown;
    readonly preHandler?: unknown;
  };
  readonly openapiObject?: { components?: { schemas?: Record<string, unknown> } };
}

type FastifyResponse = RouteResponse<JsonSchema> & JsonSchema;

/** @fastify/swagger's response for a route that has no response schema. It omits the content of a `null` type. */
const DEFAULT_RESPONSES: Record<string, FastifyResponse> = {
  200: { description: "Default Response", type: "null" },
};

/**
 * A `transform` for @fastify/swagger that adds the errors of each route's declaration to its responses, and their
 * schemas to the document's components. A route with no declaration is unchanged.
 *
 * @throws {TypeError} If the document is Swagger 2.0, which cannot express a union of errors.
 * @example
 * await app.register(swagger, { openapi: {}, transform: transformFastifyRoute });
 */
export function transformFastifyRoute<Schema extends object>(
  input: FastifyTransformInput<Schema>,
): { schema: Schema; url: string } {
  const { schema, url, route, openapiObject } = input;
  const hooks = [route.onRequest, route.preValidation, route.preHandler].flat();
  const record = hooks.map(getDeclarationRecord).findLast(Boolean);
  if (!record) return { schema, url };
  if (!openapiObject)
    throw new TypeError(
      "transformFastifyRoute needs the option `openapi` of @fastify/swagger, received a Swagger 2.0 document",
    );

  const components = ((openapiObject.components ??= {}).schemas ??= {});
  const errors = createErrorResponses(record, {
    isPortable: true,
    define: (name, component) => defineComponent(components, name, component),
  });
  const { response = DEFAULT_RESPONSES } = (schema ?? {}) as { response?: Record<string, FastifyResponse> };
  const merged = mergeResponses(
    mapValues(response, (member, key) => (/^[1-3]/.test(key) ? member : toResponseObject(member))),
    mapValues(errors, toFastifyResponse),
    (...anyOf): JsonSchema => ({ anyOf }),
  );
  const withSchemas = mapValues(merged, (member, key) =>
    /^[1-3]/.test(key) ? member : addEmptySchemas(member),
  );
  return { schema: { ...schema, response: withSchemas }, url };
}

/** Fastify also takes the schema of a JSON body in place of a Response Object. */
function toResponseObject(response: FastifyResponse): RouteResponse<JsonSchema> {
  if (response.content) return response;
  const { description, headers, ...schema } = response;
  const content = schema.type === "null" ? {} : { "application/json": { schema } };
  return { ...(description !== undefined && { description }), ...(headers && { headers }), content };
}

/** @fastify/swagger wraps a header's definition in `schema` itself. */
function toFastifyResponse({ headers, ...response }: ErrorResponse): RouteResponse<JsonSchema> {
  const flatHeaders =
    headers && mapValues(headers, ({ description, schema }) => ({ ...schema, description }));
  return { ...response, ...(flatHeaders && { headers: flatHeaders }) };
}

/** @fastify/swagger recognises `content` only if it has a schema. */
function addEmptySchemas(response: RouteResponse<JsonSchema>): RouteResponse<JsonSchema> {
  return { ...response, content: mapValues(response.content ?? {}, (media) => ({ schema: {}, ...media })) };
}
