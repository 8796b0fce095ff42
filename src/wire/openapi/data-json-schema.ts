// The JSON Schema of an error's data. It must accept every value sent, so a check is omitted unless JSON Schema
// interprets it as the schema's library does.
import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import { toJsonSchema } from "@valibot/to-json-schema";
import type { GenericSchema } from "valibot";
import { type JsonSchema, getJsonSchema, resolveReference } from "../../contract/get-json-schema.ts";
import type { DataShape } from "../../core/entry.ts";
import { isObject } from "../../core/foreign-error.ts";
import { mapValues } from "../../core/map-values.ts";
import { isPortablePattern } from "./is-portable-pattern.ts";

/** Keywords that all validators interpret alike. `additionalProperties: false` is omitted, as a later version may add keys. */
const PORTABLE_KEYWORD =
  /^(?:type|const|enum|not|required|title|description|examples|deprecated|contentEncoding|(?:m|exclusiveM)(?:in|ax)imum|m(?:in|ax)Items|maxLength|x-.*)$/;

/** Returns a JSON Schema for `shape` with no external references. */
export function getDataJsonSchema(shape: DataShape): JsonSchema {
  const root = shape.library ? convertStandardSchema(shape.schema, "input") : convertValibotSchema(shape);
  return toPortableSchema(root, root);
}

/** Returns a JSON Schema with no references for the result of `format`. */
export function getBodyJsonSchema(bodySchema: StandardJSONSchemaV1): JsonSchema {
  if (!(bodySchema as Partial<StandardJSONSchemaV1>)["~standard"]?.jsonSchema)
    throw new TypeError("bodySchema must implement Standard JSON Schema, as zod 4 and ArkType do");
  const root = convertStandardSchema(bodySchema, "output");
  return toPortableSchema(root, root);
}

function convertStandardSchema(schema: unknown, direction: "input" | "output"): JsonSchema {
  return getJsonSchema(schema as StandardJSONSchemaV1, direction, (json, { pattern }) => {
    if (!pattern || hasNoFlags(pattern)) return;
    delete json.pattern;
    delete json.allOf;
  });
}

function convertValibotSchema({ keys, schemas }: DataShape): JsonSchema {
  const properties = keys.map(({ name }) => {
    const schema = toJsonSchema(schemas[name] as GenericSchema, {
      target: "draft-2020-12",
      definitions: {},
      errorMode: "ignore",
      // A check's own pattern is exact, whereas the `format` that the converter assigns may not be.
      overrideAction({ valibotAction, jsonSchema }) {
        const { requirement } = valibotAction as { requirement?: unknown };
        if (!(requirement instanceof RegExp)) return undefined;
        const { pattern: _pattern, ...rest } = jsonSchema;
        return hasNoFlags(requirement) ? { ...rest, pattern: requirement.source } : rest;
      },
    });
    return [name, schema as JsonSchema] as const;
  });
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required: keys.filter((key) => !key.optional).map((key) => key.name),
  };
}

/** JSON Schema has no flags, and reads every pattern as if it had `u`. */
function hasNoFlags({ flags }: RegExp): boolean {
  return flags === "" || flags === "u";
}

/** @param ancestors The references that are being inlined. A recursive one is replaced with a schema of any value. */
function toPortableSchema(node: JsonSchema, root: JsonSchema, ancestors: readonly string[] = []): JsonSchema {
  if (node.$ref && ancestors.includes(node.$ref)) return {};
  const { properties, items, prefixItems, additionalProperties, anyOf, oneOf, allOf, ...rest } =
    resolveReference(node, root);
  const convertChild = (child: JsonSchema): JsonSchema =>
    toPortableSchema(child, root, node.$ref ? [...ancestors, node.$ref] : ancestors);
  const recordValues = isObject(additionalProperties) ? convertChild(additionalProperties) : {};
  // With checks omitted, the variants of a `oneOf` might overlap.
  const variants = anyOf ?? oneOf;
  const parts = allOf?.map(convertChild).filter((part) => Object.keys(part).length > 0) ?? [];
  const { type, ...keywords } = Object.fromEntries(Object.entries(rest).filter(isPortableKeyword));
  // `enum` makes an array of types redundant, and Ajv's strict mode rejects such an array.
  const isTyped = type !== undefined && !(Array.isArray(type) && keywords.enum);
  return {
    ...(isTyped && { type: type as string }),
    ...(properties && { properties: mapValues(properties, convertChild) }),
    ...(Object.keys(recordValues).length > 0 && { additionalProperties: recordValues }),
    // In a tuple, `items` describes only the elements after `prefixItems`.
    ...(prefixItems ? { items: {} } : items && { items: convertChild(items) }),
    ...(variants && { anyOf: variants.map(convertChild) }),
    ...(parts.length > 0 && { allOf: parts }),
    ...keywords,
  };
}

function isPortableKeyword([keyword, value]: [string, unknown]): boolean {
  switch (keyword) {
    case "pattern":
      return isPortablePattern(value as string);
    // Libraries and validators disagree about every other format, such as whether 30 February is a date.
    case "format":
      return value === "uuid" || value === "ipv4";
    // JSON Schema counts an emoji as one character, where a library may count two.
    case "minLength":
      return (value as number) <= 1;
    // Validators round fractions in different ways.
    case "multipleOf":
      return Number.isInteger(value);
    default:
      return PORTABLE_KEYWORD.test(keyword);
  }
}
