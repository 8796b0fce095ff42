// The rule for data schemas, as a type and as a function. Values must be JSON and untransformed, because every wire
// format must carry them unchanged. The function rejects more than types can show, such as a string-to-string transform.
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import {
  type DataKey,
  type DataShape,
  isNested,
  type PicklistOption,
  type ValueShape,
} from "../core/entry.ts";
import { type ErrorData, MAX_DATA_BYTES, MAX_DATA_DEPTH, type Scalar } from "../core/error-data.ts";
import { isPublicMessage } from "../values/public-message.ts";
import type { DeclaredKeysOnly } from "./data-of.ts";
import { getMinItems, getJsonByteLength } from "./truncate-data.ts";
import { truncateData, validateWithSchema } from "./read-data.ts";
import { readJsonSchema } from "./read-json-schema.ts";
import { readValibot, type ValibotNode } from "./read-valibot.ts";
import {
  type IS_ASYNC,
  type HAS_TRANSFORM,
  NOT_AN_OBJECT,
  UNSUPPORTED_TYPE,
  type IS_RECORD,
  type SchemaReader,
  TOO_DEEP,
  REQUIRED_UNDEFINED,
} from "./schema-reader.ts";

/** A valibot schema, or one that implements Standard JSON Schema. */
type SupportedSchema =
  { readonly kind: "schema" } | { readonly "~standard": { readonly jsonSchema: unknown } };

export type DataDiagnostic<Schema> = Schema extends { readonly async: true }
  ? `data ${typeof IS_ASYNC}`
  : Schema extends SupportedSchema & {
        readonly "~standard": {
          readonly types?: { readonly input: infer In; readonly output: infer Out } | undefined;
        };
      }
    ? TypesDiagnostic<In, Out>
    : `data ${typeof NOT_AN_OBJECT}`;

/** Most data is JSON with identical input and output types, and needs no check for each key. */
type TypesDiagnostic<In, Out> = [In, Out] extends [Out, In & ErrorData]
  ? string extends keyof Out
    ? ValueDiagnostic<In, Out, "data", "">
    : never
  : [Extract<Out, Scalar | readonly unknown[]>] extends [never]
    ? ValueDiagnostic<In, Out, "data", "">
    : `data ${typeof NOT_AN_OBJECT}`;

/** `Depth` gains one dot at each level. A value that may be absent only in the input has a default. */
type ValueDiagnostic<In, Out, Path extends string, Depth extends string> = unknown extends Out
  ? `${Path} ${typeof UNSUPPORTED_TYPE}`
  : [JsonKind<In>, JsonKind<Out>] extends [JsonKind<Out>, JsonKind<In>]
    ? MemberDiagnostic<Exclude<In, Scalar>, Out, Path, Depth>
    : `${Path} ${typeof HAS_TRANSFORM}`;

/** The JSON type of `Value`, ignoring brands. */
type JsonKind<Value> = Value extends string
  ? "string"
  : Value extends number
    ? "number"
    : Value extends boolean
      ? "boolean"
      : Value extends null | undefined
        ? Value
        : Value extends readonly unknown[]
          ? "array"
          : "other";

type MemberDiagnostic<In, Out, Path extends string, Depth extends string> = Out extends Scalar
  ? never
  : Out extends Date
    ? `${Path} cannot be a Date; use an ISO timestamp in a string`
    : Out extends bigint
      ? `${Path} cannot be a bigint; use its digits in a string`
      : Out extends symbol | ((...args: never) => unknown) | { readonly [Symbol.toStringTag]: string }
        ? `${Path} ${typeof UNSUPPORTED_TYPE}`
        : Depth extends "......"
          ? `${Path} ${typeof TOO_DEEP}`
          : Out extends readonly (infer Item)[]
            ? ValueDiagnostic<In[number & keyof In], Item, `${Path}[]`, `${Depth}.`>
            : ObjectDiagnostic<In, Out, keyof DeclaredKeysOnly<Out>, Path, `${Depth}.`>;

/**
 * An object with only an index signature is a record, except `Record<string, never>`, zod's type for an empty object.
 * One that also declares keys is a loose object.
 */
type ObjectDiagnostic<In, Out, Keys, Path extends string, Depth extends string> = [Keys, string] extends [
  never,
  keyof Out,
]
  ? Out extends Record<string, never>
    ? never
    : `${Path} ${typeof IS_RECORD}`
  : Keys extends keyof Out & (string | number)
    ? ValueDiagnostic<In[Keys & keyof In], Out[Keys], `${Path}.${Keys}`, Depth>
    : never;

const INVALID_KEY = "must have keys that are printable strings and not in Object.prototype";
const INVALID_OPTIONS =
  "must have options that are printable strings, finite numbers or booleans, and unique as strings";

const LENGTH_CHECK = /^(?:(?:min|max)_?)?(?:length|bytes|graphemes|code_points)|^non_empty/i;

/** No number takes more characters as JSON than -0.0000012345678901234567. */
const MAX_NUMBER_LENGTH = 25;

/** Returns the shape of the schema `input`. Throws a `TypeError` if it is unsupported or its data might not fit. */
export function readDataShape(input: unknown): DataShape {
  const schema = Object(input) as ValibotNode & StandardSchemaV1 & StandardJSONSchemaV1;
  const standard = schema["~standard"] as Partial<(typeof schema)["~standard"]> | undefined;
  const library =
    schema.kind !== "schema" && standard?.jsonSchema && standard.validate ? standard.vendor : undefined;
  const [readNode, root] = library ? readJsonSchema(schema) : [readValibot, schema];
  /** Whether the schema has a check that is not in the `checks` of the top-level keys. */
  let hasOtherChecks = !!library;

  const truncatableStrings = new Set<ValueShape>();

  function readShape(
    node: unknown,
    optional: boolean,
    path: string,
    depth: number,
    name?: string,
  ): ValueShape {
    const reject = (diagnostic: string): never => {
      throw new TypeError(`${path} ${diagnostic}`);
    };
    const alternatives = (readNode as SchemaReader<unknown>)(node, reject);
    const nullable = alternatives.some(({ type, options }) => type === "null" || options?.includes(null));
    const members = alternatives.filter(({ type }) => type !== "null" && type !== "undefined");
    const [first] = members;
    if (depth === 0 && (!first?.keys || alternatives.length > 1)) reject(NOT_AN_OBJECT);
    // The members of a union must share one scalar type, because gRPC's string metadata cannot distinguish them.
    const allowedTypes =
      members.length > 1
        ? /^(?:string|number|picklist)$/
        : /^(?:string|number|boolean|picklist|array|struct)$/;
    if (!first || !allowedTypes.test(first.type) || members.some(({ type }) => type !== first.type))
      return reject(UNSUPPORTED_TYPE);
    if (members.length < alternatives.length && !optional && !nullable) reject(REQUIRED_UNDEFINED);
    if (depth > MAX_DATA_DEPTH && (first.items ?? first.keys)) reject(TOO_DEEP);

    const options = [...new Set(members.flatMap((member) => member.options ?? []))].filter(
      (option) => option !== null,
    );
    const checks = [...new Set(first.checks)].filter(
      (check): check is string => !!check && members.every((member) => member.checks.includes(check)),
    );
    hasOtherChecks ||= members.some((member) => member.checks.length > (depth === 1 ? checks.length : 0));
    const keys = first.keys?.map(([name, value, isOptional]): DataKey => {
      // An inherited key would appear to be present in every object.
      if (!isPublicMessage(name) || name in Object.prototype) reject(INVALID_KEY);
      return readShape(value, isOptional, `${path}.${name}`, depth + 1, name) as DataKey;
    });
    // ArkType does not preserve key order, so only sorted keys serialize identically in every library. Flat data
    // keeps its schema's order, to match the wire format of earlier releases.
    if (depth > 0 || keys?.some(isNested)) keys?.sort((a, b) => (a.name < b.name ? -1 : 1));
    const valueShape = {
      name,
      type: first.type as ValueShape["type"],
      options: areValidOptions(options)
        ? options.sort((a, b) => (`${a}` < `${b}` ? -1 : 1))
        : reject(INVALID_OPTIONS),
      optional,
      nullable,
      checks: checks.sort(),
      items: first.items ? readShape(first.items, false, `${path}[]`, depth + 1) : undefined,
      keys,
    };
    // A prefix of a URL or an id is a wrong value, so a string with a brand or a content check stays whole.
    if (members.every((member) => member.checks.every((check) => LENGTH_CHECK.test(check ?? ""))))
      truncatableStrings.add(valueShape);
    return valueShape;
  }

  const shape = readShape(root, false, "data", 0);
  const keys = shape.keys as DataKey[];
  const remainingBytes = MAX_DATA_BYTES - getMaxFixedBytes(shape);
  if (remainingBytes < 0)
    throw new TypeError(`data has too many or too long keys to fit in ${MAX_DATA_BYTES} bytes`);
  const dataShape: DataShape = {
    keys,
    truncatableStrings,
    truncate: (data, keepsArrays) => truncateData(dataShape, data, keepsArrays),
    schemas: (library ? {} : schema.entries) as object as DataShape["schemas"],
    checkWhole: hasOtherChecks ? (data) => validateWithSchema(schema, keys, data) : undefined,
    schema,
    library,
    textBytes: keys.some(isNested) ? 0 : remainingBytes,
  };
  return dataShape;
}

function areValidOptions(options: unknown[]): options is PicklistOption[] {
  const isValid = (option: unknown): boolean =>
    option === "" || isPublicMessage(option) || Number.isFinite(option) || typeof option === "boolean";
  // gRPC metadata values are strings, so 1 and "1" would collide.
  return options.every(isValid) && new Set(options.map(String)).size === options.length;
}

/** The maximum JSON size of a value whose strings are empty and whose arrays are truncated to their minimum. */
function getMaxFixedBytes(shape: ValueShape): number {
  const { type, options, nullable, items, keys } = shape;
  // An item or a key is counted with the comma or the bracket that follows it.
  const bytes = items
    ? 1 + (getMinItems(shape) || 1) * (getMaxFixedBytes(items) + 1)
    : (keys?.reduce((sum, key) => sum + getJsonByteLength(key.name) + getMaxFixedBytes(key) + 2, 1) ??
      (type === "number" ? MAX_NUMBER_LENGTH : type === "boolean" ? "false".length : 0));
  return Math.max(bytes, nullable ? "null".length : '""'.length, ...options.map(getJsonByteLength));
}
