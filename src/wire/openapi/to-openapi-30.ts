import type { JsonSchema } from "../../contract/get-json-schema.ts";
import { mapValues } from "../../core/map-values.ts";

/**
 * Converts a schema from `data-json-schema.ts` to the keywords that OpenAPI 3.0 shares with 3.1. The result is valid in
 * both, and accepts at least the values that `schema` accepts.
 */
export function toOpenApi30(schema: JsonSchema): JsonSchema {
  const {
    const: constant,
    type,
    exclusiveMinimum,
    exclusiveMaximum,
    required,
    properties,
    examples: _examples,
    contentEncoding: _contentEncoding,
    not: _not,
    ...result
  } = schema as JsonSchema & { const?: unknown };
  if (Array.isArray(type)) {
    const { title, description, ...keywords } = schema;
    const anyOf = type.map((member) => toOpenApi30({ ...keywords, type: member }));
    return {
      ...(title !== undefined && { title }),
      ...(description !== undefined && { description }),
      anyOf,
    };
  }
  // 3.0 has no null type and 3.1 has no `nullable`, but both allow null in the `enum` of a schema with no type.
  if (type === "null") return { enum: [null] };
  if (constant !== undefined) result.enum = [constant];
  // These two are booleans in 3.0 and numbers in 3.1.
  if (exclusiveMinimum !== undefined) result.minimum = exclusiveMinimum;
  if (exclusiveMaximum !== undefined) result.maximum = exclusiveMaximum;
  if (type === "array") result.items = toOpenApi30(result.items ?? {});
  if (result.additionalProperties)
    result.additionalProperties = toOpenApi30(result.additionalProperties as JsonSchema);
  for (const keyword of ["anyOf", "oneOf", "allOf"] as const) {
    const members = result[keyword];
    if (members) result[keyword] = members.map(toOpenApi30);
  }
  return {
    ...(type && { type }),
    ...(properties && { properties: mapValues(properties, toOpenApi30) }),
    ...(!!required?.length && { required }),
    ...result,
  };
}
