// @hono/zod-openapi creates a component only for a zod schema that has an `id`, so references become zod schemas.
import { z } from "zod";
import type { JsonSchema } from "../contract/get-json-schema.ts";
import { COMPONENT_PREFIX, defineComponent } from "../wire/openapi/define-component.ts";

// Routes are defined before their document is known, so all documents share one namespace of components.
const components: Record<string, JsonSchema> = {};
const schemasByName = /* @__PURE__ */ new Map<string, z.ZodType>();

export function defineSharedComponent(name: string, schema: JsonSchema): JsonSchema {
  return defineComponent(components, name, schema);
}

/** Returns a zod schema that is documented as `schema`. It validates nothing. */
export function toZodSchema(schema: JsonSchema): z.ZodType {
  const { $ref, oneOf, anyOf, allOf, ...keywords } = schema;
  if ($ref) {
    const id = $ref.slice(COMPONENT_PREFIX.length);
    const component = schemasByName.get(id) ?? toZodSchema({ ...components[id], id });
    schemasByName.set(id, component);
    return component;
  }
  // The generator uses metadata that has a `type` in place of the schema's own.
  if (schema.type) return z.string().meta(schema);
  const variants = (oneOf ?? anyOf)?.map(toZodSchema);
  const combined = variants
    ? z.union(variants)
    : allOf?.map(toZodSchema).reduce((a, b) => z.intersection(a, b));
  return (combined ?? z.unknown()).meta(keywords);
}
