// Reads the schema of any library but valibot, through the JSON Schemas of its input and of its output.
import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import { type JsonSchema, getJsonSchema, resolveReference, type ZodDefinition } from "./get-json-schema.ts";
import { type Alternative, IS_ASYNC, HAS_TRANSFORM, IS_RECORD, type SchemaReader } from "./schema-reader.ts";

type SchemaPair = readonly [input: JsonSchema, output: JsonSchema];

/** The keyword under which `annotateZodSchema` stores its diagnostic. */
const DIAGNOSTIC_KEYWORD = "~diagnostic";
/** The keyword that marks a value with a check that JSON Schema cannot express. */
const CUSTOM_CHECK_KEYWORD = "~custom";
const CHECK_KEYWORD = /^(?:min|max|exclusive|multiple|format|pattern|unique)/;

/** Returns the reader for `schema`, and its root node. */
export function readJsonSchema(schema: StandardJSONSchemaV1): [SchemaReader<SchemaPair>, SchemaPair] {
  const roots = [
    getJsonSchema(schema, "input", annotateZodSchema),
    getJsonSchema(schema, "output", annotateZodSchema),
  ] as const;

  // ArkType's JSON Schema omits `narrow`. Its own `json` shows one, which then counts for every value.
  const hasPredicate = JSON.stringify((schema as { json?: unknown }).json ?? "").includes('"predicate":');

  const read: SchemaReader<SchemaPair> = (pair, reject) => {
    const [inputs = [], outputs = []] = roots.map((root, i) =>
      getUnionMembers(pair[i] as JsonSchema, root, reject),
    );
    const [before, after] = [inputs, outputs].map((members) => JSON.stringify(members.map(toAlternative)));
    if (before !== after) reject(HAS_TRANSFORM);
    return inputs.map((input, i) => {
      const { items = {}, properties, additionalProperties: additional } = input;
      const output = outputs[i] as JsonSchema;
      if (input.type === "object" && (!properties || Object.keys(additional ?? {}).length > 0))
        reject(IS_RECORD);
      const { checks, ...alternative } = toAlternative(input);
      return {
        ...alternative,
        checks: hasPredicate || input[CUSTOM_CHECK_KEYWORD] ? [...checks, undefined] : checks,
        items: input.type === "array" ? [items, output.items ?? {}] : undefined,
        keys:
          properties &&
          Object.entries(properties).map(([name, value]) => {
            const optional = !input.required?.includes(name);
            const outputValue = output.properties?.[name] ?? {};
            // ArkType's "string | undefined" is a key that is required in the input and may be absent from JSON.
            const type = !optional && !output.required?.includes(name) && "undefined";
            const sides = [value, outputValue].map((side) => (type ? { anyOf: [side, { type }] } : side));
            return [name, sides as never, optional];
          }),
      };
    });
  };
  return [read, roots];
}

/** Records in `json` the behaviour of `definition` that zod's JSON Schema omits. */
function annotateZodSchema(json: JsonSchema, definition: ZodDefinition): void {
  const { type, check, coerce, normalize, fn, format, offset, local, precision, version } = definition;
  const hasTransform = [definition, definition.in?._zod.def, definition.out?._zod.def].some(
    (candidate) => candidate?.transform,
  );
  if (coerce || normalize || hasTransform || type === "catch" || check === "overwrite")
    json[DIAGNOSTIC_KEYWORD] = HAS_TRANSFORM;
  // These options change what a check accepts without changing its name.
  if (format === "datetime") json.formatOptions = { offset, local, precision };
  if (version) json.formatOptions = version;
  if (type === "string") normalizeStringChecks(json, definition);
  if (check === "custom") json[CUSTOM_CHECK_KEYWORD] = true;
  if (fn?.[Symbol.toStringTag] === "AsyncFunction") json[DIAGNOSTIC_KEYWORD] = IS_ASYNC;
}

/** Derives `format` and patterns from the checks: zod's output varies by release, and a stored description must not. */
function normalizeStringChecks(json: JsonSchema, definition: ZodDefinition): void {
  const checks = [definition, ...(definition.checks ?? []).map(({ _zod }) => _zod.def)].filter(
    ({ format }) => format,
  );
  const lastFormat = checks.at(-1)?.format ?? "";
  if (/regex|with|includes|case/.test(lastFormat) && !definition.local)
    json.format = lastFormat === "regex" ? undefined : lastFormat;
  const patterns = checks.flatMap(({ format, pattern }) => {
    if (!pattern) return [];
    // zod checks base64 with a function, and emits a stricter pattern than the one in its definition.
    if (format?.startsWith("base64")) return ((json.allOf?.[0] ?? json).pattern as string | undefined) ?? [];
    if (format === "regex") return json.pattern && pattern.flags ? String(pattern) : pattern.source;
    // zod 4.7 changed the source of the patterns for `includes` and `uuid`.
    return pattern.source
      .replace("[\\s\\S]{", ".{")
      .replace(/\[fF\]\{(\d+)\}/g, (_, count) => "f".repeat(count));
  });
  if (json.allOf) json.allOf = patterns.map((pattern) => ({ pattern }));
  else if (json.pattern && patterns[0]) json.pattern = patterns[0];
}

/** The members of an `anyOf`, `oneOf` or `type` array, or else `node` alone. */
function getUnionMembers(
  node: JsonSchema,
  root: JsonSchema,
  reject: (diagnostic: string) => never,
): JsonSchema[] {
  const { anyOf, oneOf, ...schema } = resolveReference(node, root);
  if (schema[DIAGNOSTIC_KEYWORD] || "default" in schema)
    reject((schema[DIAGNOSTIC_KEYWORD] as string | undefined) ?? HAS_TRANSFORM);
  const members = anyOf ?? oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ type })));
  return members
    ? members.flatMap((member) => getUnionMembers({ ...schema, ...member }, root, reject))
    : [schema];
}

function toAlternative(schema: JsonSchema): Alternative<never> {
  const { type, format, allOf = [] } = schema;
  const options = "const" in schema ? [schema.const] : schema.enum;
  // Omit a library's built-in pattern for a format such as `uuid`, because it changes between releases.
  const stableSchema =
    !format || /with|includes/.test(format as string) ? schema : { ...schema, pattern: undefined };
  const checks = [stableSchema, ...allOf].flatMap(Object.entries).flatMap(([keyword, value]) =>
    // zod limits every integer to the safe range, which is not a check that the application declared.
    CHECK_KEYWORD.test(keyword) &&
    value !== undefined &&
    Math.abs(value as number) !== Number.MAX_SAFE_INTEGER
      ? `${keyword}(${JSON.stringify(value)})`
      : [],
  );
  if (type === "integer" && !options) return { type: "number", checks: [...checks, type] };
  const structuralType = schema.properties ? "struct" : schema.prefixItems ? "tuple" : (type as string);
  return { type: options ? "picklist" : structuralType, checks, options };
}
