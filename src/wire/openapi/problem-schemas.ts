// The JSON Schemas of problem documents, either inlined or as named components.
import type { JsonSchema } from "../../contract/get-json-schema.ts";
import { BUILT_IN, type BuiltInCode } from "../../core/built-in.ts";
import type { Entry } from "../../core/entry.ts";
import { MAX_VIOLATIONS } from "../../core/error-details.ts";
import { resolveHttpStatus } from "../../core/http-status.ts";
import { getDataJsonSchema } from "./data-json-schema.ts";
import { escapeMarkdown } from "./escape-markdown.ts";

/** Stores `schema` as a component whose name starts with `name`, and returns a reference to it. */
export type DefineComponent = (name: string, schema: JsonSchema) => JsonSchema;

export function createEntrySchema(entry: Entry, define: DefineComponent | undefined): JsonSchema {
  const { code, description, deprecated, message, data } = entry;
  const status = { type: "integer", const: resolveHttpStatus(entry) };
  const members = data && { data: getDataJsonSchema(data), truncated: { type: "boolean" } };
  return createCodeSchema(code, description ?? message.text, { status, ...members }, define, deprecated);
}

/** A component is shared by every status with which `code` is sent, so only an inlined schema has `status`. */
export function createBuiltInSchema(
  code: BuiltInCode,
  status: number,
  define: DefineComponent | undefined,
): JsonSchema {
  const members = define ? {} : { status: { type: "integer", const: status } };
  return createCodeSchema(code, BUILT_IN[code][1], members, define);
}

export function createAnyBuiltInSchema(define: DefineComponent | undefined): JsonSchema {
  const schema = createProblemSchema({ code: { type: "string", enum: Object.keys(BUILT_IN) } }, define);
  return define?.("Problem_BuiltIn", schema) ?? schema;
}

function createCodeSchema(
  code: string,
  description: string,
  members: Record<string, JsonSchema>,
  define: DefineComponent | undefined,
  deprecated?: string,
): JsonSchema {
  const schema = {
    title: code,
    // OpenAPI reads a description as CommonMark.
    description: escapeMarkdown(
      deprecated === undefined ? description : `${description} Deprecated: ${deprecated}`,
    ),
    ...(deprecated !== undefined && { deprecated: true }),
    ...createProblemSchema({ code: { type: "string", const: code }, ...members }, define),
  };
  return define?.(`Problem_${code}`, schema) ?? schema;
}

function createProblemSchema(
  members: Record<string, JsonSchema>,
  define: DefineComponent | undefined,
): JsonSchema {
  const base = createBaseSchema();
  const required = ["code", ...(members.data ? ["data"] : [])];
  if (define)
    return { allOf: [define("Problem_Base", base), { type: "object", properties: members, required }] };
  return {
    ...base,
    properties: { ...base.properties, ...members },
    required: [...base.required, ...required],
  };
}

/** The members that every problem document may have, other than `code`. */
function createBaseSchema(): JsonSchema & { required: string[] } {
  // Each use gets its own object, because a YAML writer would turn a shared one into an alias.
  const createString = (): JsonSchema => ({ type: "string" });
  const violation = {
    type: "object",
    properties: {
      field: createString(),
      code: createString(),
      message: createString(),
      data: { type: "object", properties: { limit: { type: "number" } }, required: ["limit"] },
    },
    required: ["field", "code", "message"],
  };
  return {
    type: "object",
    properties: {
      title: createString(),
      status: { type: "integer" },
      detail: createString(),
      violations: { type: "array", maxItems: MAX_VIOLATIONS, items: violation },
      retryAfterMs: { type: "number", minimum: 0 },
      requestId: createString(),
    },
    required: ["title", "status", "detail"],
  };
}
