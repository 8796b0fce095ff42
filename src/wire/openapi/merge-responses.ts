/** An OpenAPI Response Object, whose schemas are of the type that its generator takes. */
export interface RouteResponse<Schema> {
  readonly $ref?: string;
  readonly headers?: object;
  readonly content?: Readonly<Record<string, { readonly schema?: Schema }>>;
}

type Responses<Schema> = Record<string, RouteResponse<Schema>>;

/**
 * Adds `errors` to a route's own responses. OpenAPI uses only the most specific key that matches a status, so a key of
 * one argument also gets the response that it shadows in the other. A response that is a `$ref` is left unchanged.
 *
 * @param createUnion Returns a schema that accepts the values of both.
 */
export function mergeResponses<Schema>(
  routeResponses: Responses<Schema>,
  errors: Responses<Schema>,
  createUnion: (first: Schema, second: Schema) => Schema,
): Responses<Schema> {
  const findResponse = (responses: Responses<Schema>, key: string): RouteResponse<Schema> | undefined =>
    responses[key] ?? responses[`${key[0]}XX`] ?? responses[`${key[0]}xx`] ?? responses.default;
  const result = { ...routeResponses };
  for (const key of Object.keys({ ...routeResponses, ...errors }).filter((name) =>
    /^(?:[45]|default)/.test(name),
  )) {
    const [routeResponse, errorResponse] = [findResponse(routeResponses, key), findResponse(errors, key)];
    if (!errorResponse || routeResponses[key]?.$ref) continue;
    const content = { ...routeResponse?.content };
    for (const [mediaType, media] of Object.entries(errorResponse.content ?? {})) {
      const existing = content[mediaType];
      // A response with no schema may send anything, so the union has none either.
      const { schema: _schema, ...members } = { ...media, ...existing };
      content[mediaType] =
        existing?.schema && media.schema
          ? { ...members, schema: createUnion(existing.schema, media.schema) }
          : existing
            ? members
            : media;
    }
    result[key] = { ...errorResponse, ...routeResponses[key], content };
  }
  return result;
}
