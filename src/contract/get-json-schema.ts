// Gets the JSON Schema of a library that implements Standard JSON Schema.
import type { StandardJSONSchemaV1 } from "@standard-schema/spec";

/** The structural keywords of a JSON Schema. */
export interface JsonSchema {
  [keyword: string]: unknown;
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

/** The definition of one of zod's schemas or checks. */
export interface ZodDefinition {
  readonly type?: string;
  readonly check?: string;
  readonly transform?: unknown;
  readonly in?: ZodNode;
  readonly out?: ZodNode;
  readonly normalize?: boolean;
  readonly format?: string;
  /** The options of a format, which its JSON Schema encodes only in a pattern. */
  readonly offset?: boolean;
  readonly local?: boolean;
  readonly precision?: number | null;
  readonly version?: string;
  readonly coerce?: boolean;
  readonly fn?: { readonly [Symbol.toStringTag]?: string };
  readonly pattern?: RegExp;
  readonly checks?: readonly ZodNode[];
}

interface ZodNode {
  readonly _zod: { readonly def: ZodDefinition };
}

/**
 * @param patchSchema Called for each zod schema and check, and may mutate `json`, because zod's JSON Schema omits
 * details such as a `trim` or a pattern's flags. It is not called for other libraries.
 */
export function getJsonSchema(
  { "~standard": { vendor, jsonSchema } }: StandardJSONSchemaV1,
  direction: "input" | "output",
  patchSchema: (json: JsonSchema, definition: ZodDefinition) => void,
): JsonSchema {
  const libraryOptions = {
    // zod would otherwise throw for a Date or a transform, without naming the key.
    unrepresentable: "any",
    override(context: { zodSchema: ZodNode; jsonSchema: JsonSchema }): void {
      for (const { _zod } of [context.zodSchema, ...(context.zodSchema._zod.def.checks ?? [])])
        patchSchema(context.jsonSchema, _zod.def);
    },
  };
  return jsonSchema[direction]({ target: "draft-2020-12", ...(vendor === "zod" && { libraryOptions }) });
}

/** Merges a subschema of `root` with the target of its `$ref`. */
export function resolveReference({ $ref, ...siblings }: JsonSchema, root: JsonSchema): JsonSchema {
  const target = $ref
    ?.split("/")
    .slice(1)
    .reduce((node, segment) => node[segment.replaceAll("~1", "/").replaceAll("~0", "~")] as JsonSchema, root);
  return target ? { ...resolveReference(target, root), ...siblings } : siblings;
}
