import type { JsonSchema } from "../../contract/get-json-schema.ts";

export const COMPONENT_PREFIX = "#/components/schemas/";

/**
 * Adds `schema` to `components`, unless it is there, and returns a reference to it. Two contracts may define one code
 * differently, so a name that holds another schema gets a numeric suffix.
 */
export function defineComponent(
  components: Record<string, unknown>,
  name: string,
  schema: JsonSchema,
): JsonSchema {
  const json = JSON.stringify(schema);
  let key = name;
  for (let suffix = 2; JSON.stringify((components[key] ??= schema)) !== json; suffix++)
    key = `${name}-${suffix}`;
  return { $ref: COMPONENT_PREFIX + key };
}
