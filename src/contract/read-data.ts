// Validates an error's data and limits its size, both when it is raised and when it is decoded.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { DataKey, DataShape, Entry, ValueShape } from "../core/entry.ts";
import { copyData, type DataValue, type ErrorData, MAX_DATA_BYTES } from "../core/error-data.ts";
import { isThenable } from "../core/thenable.ts";
import { getJsonByteLength, getMinItems, truncateValue } from "./truncate-data.ts";

/** Data that can be sent. `truncated` is true if it is not all of the input. */
export interface SendableData {
  readonly data: ErrorData;
  readonly truncated?: true | undefined;
}

interface CopyState {
  readonly truncatableStrings?: ReadonlySet<ValueShape> | undefined;
  /** The UTF-16 code units of the copied strings, plus one for each array item. */
  unitCount: number;
  /** The path and description of the first issue. Each level prepends its path segment as it returns. */
  issue: string;
  truncated?: true | undefined;
}

const SCHEMA_MISMATCH = " does not match its schema";
const TOO_LONG = "data is too long";

/**
 * Returns the data to send, or a string that describes why it cannot be sent. Never throws.
 * @param keepsArrays Truncates only strings, as a decoder does.
 */
export function readData(shape: DataShape, input: unknown, keepsArrays = false): SendableData | string {
  try {
    if (typeof (input ??= {}) !== "object") return "data is not an object";
    const state: CopyState = { truncatableStrings: shape.truncatableStrings, unitCount: 0, issue: "" };
    const data = copyKeys(shape.keys, input, state);
    if (state.issue) return `data${state.issue}`;
    // In JSON, a UTF-16 code unit takes at most 6 bytes, as in `\u0000`.
    if (state.unitCount * 6 <= shape.textBytes || getJsonByteLength(data) <= MAX_DATA_BYTES)
      return getSchemaIssue(shape, data) ?? { data, truncated: state.truncated };
    const truncatedData = shape.truncate?.(data, keepsArrays) ?? TOO_LONG;
    return typeof truncatedData === "string" ? truncatedData : { data: truncatedData, truncated: true };
  } catch {
    return "reading data threw";
  }
}

/** Truncates `data` to its byte limit, so that it still passes its schema. Returns the issue if that is impossible. */
export function truncateData(shape: DataShape, data: ErrorData, keepsArrays: boolean): ErrorData | string {
  let firstIssue: string | undefined;
  // If the result fails a check, keep the strings that have a length check, and then all strings.
  for (const maxCheckCount of [Infinity, 0, -1]) {
    const canTruncate = (value: ValueShape): boolean =>
      value.type === "string"
        ? value.checks.length <= maxCheckCount && !!shape.truncatableStrings?.has(value)
        : !(keepsArrays && value.items);
    const root = { keys: shape.keys } as ValueShape;
    const result = truncateValue(data, root, MAX_DATA_BYTES, canTruncate) as ErrorData;
    const issue = getJsonByteLength(result) > MAX_DATA_BYTES ? TOO_LONG : getSchemaIssue(shape, result);
    if (!issue) return result;
    firstIssue ??= issue;
  }
  return firstIssue as string;
}

/** Copies only the declared `keys`, so the shape limits the recursion depth for any `input`. */
function copyKeys(keys: readonly DataKey[], input: unknown, state: CopyState): ErrorData {
  const data: Record<string, DataValue> = {};
  for (const key of keys) {
    const value = copyValue(key, (input as ErrorData)[key.name], state);
    if (state.issue) {
      state.issue = `.${key.name}${state.issue}`;
      break;
    }
    if (value !== undefined) data[key.name] = value;
  }
  return data;
}

function copyValue(shape: ValueShape, value: unknown, state: CopyState): DataValue {
  const { type } = shape;
  if (value === undefined || value === null) {
    // Some wire formats and languages have only one empty value, so null and undefined convert as needed.
    if (shape.nullable && (value === null || !shape.optional)) return null;
    if (shape.optional) return undefined;
  } else if (typeof value === "object") {
    if (Array.isArray(value) ? shape.items : shape.keys)
      return shape.keys ? copyKeys(shape.keys, value, state) : copyItems(shape, value as unknown[], state);
  } else if (type === "picklist" ? shape.options.includes(value as string) : typeof value === type) {
    if (type === "string") return copyString(shape, value as string, state);
    if (type === "number" && !Number.isFinite(value)) state.issue = " is not finite";
    return value as DataValue;
  }
  state.issue = SCHEMA_MISMATCH;
  return undefined;
}

function copyString(shape: ValueShape, input: string, state: CopyState): string {
  state.unitCount += input.length;
  // A longer string cannot be sent whole, so its prefix is enough to truncate or to reject it.
  if (input.length > MAX_DATA_BYTES) return input.slice(0, MAX_DATA_BYTES + 1).toWellFormed();
  if (input.isWellFormed()) return input;
  // Protobuf cannot carry an unpaired surrogate. Replacing it loses data, as truncation does.
  if (state.truncatableStrings?.has(shape)) state.truncated = true;
  else state.issue = " has an unpaired surrogate";
  return input.toWellFormed();
}

/** Stops once the array must exceed the limit, so that a million items cost no more than a thousand. */
function copyItems(shape: ValueShape, input: readonly unknown[], state: CopyState): DataValue[] {
  const items: DataValue[] = [];
  const limit = state.unitCount + MAX_DATA_BYTES;
  for (const item of input) {
    if (state.unitCount++ > limit && items.length >= getMinItems(shape)) break;
    items.push(copyValue(shape.items as ValueShape, item, state));
    if (state.issue) {
      state.issue = `[]${state.issue}`;
      break;
    }
  }
  return items;
}

/** Runs the schema library's checks. Their messages are never used, because they may contain the input. */
function getSchemaIssue({ keys, schemas, checkWhole }: DataShape, data: ErrorData): string | undefined {
  if (checkWhole) return checkWhole(data);
  for (const { name, checks } of keys) {
    if (checks.length === 0 || data[name] === undefined) continue;
    if ((schemas[name]?.["~standard"].validate(data[name]) as StandardSchemaV1.Result<unknown>)?.issues)
      return `data.${name}${SCHEMA_MISMATCH}`;
  }
  return undefined;
}

/** Validates `data`, which already matches `keys`, with the root `schema`. Returns the issue, if any. */
export function validateWithSchema(
  schema: StandardSchemaV1,
  keys: readonly DataKey[],
  data: ErrorData,
): string | undefined {
  // Pass a copy, because a custom check function could mutate it.
  const result = schema["~standard"].validate(copyData(data));
  if (isThenable(result)) {
    // zod also returns a promise when a check throws. An unhandled rejection would terminate the process.
    result.then(undefined, () => {});
    return "the schema threw or is asynchronous";
  }
  if (result.issues) {
    const segment = result.issues[0]?.path?.[0];
    const key = keys.find(({ name }) => name === (typeof segment === "object" ? segment.key : segment));
    return `data${key ? `.${key.name}` : ""}${SCHEMA_MISMATCH}`;
  }
  // A transform absent from the JSON Schema may redact a secret, so the untransformed value is not sent.
  const output = copyKeys(keys, result.value, { unitCount: 0, issue: "" });
  return JSON.stringify(output) === JSON.stringify(data) ? undefined : "the schema changed the data";
}

/** The declared keys of `input`, unvalidated. An error whose data is dropped keeps them, to match its type. */
export function pickDeclaredKeys({ data }: Entry, input: unknown): ErrorData {
  const values = Object(input) as ErrorData;
  try {
    return Object.fromEntries(
      data?.keys.flatMap(({ name }) => (name in values ? [[name, values[name]]] : [])) ?? [],
    );
  } catch {
    // A getter threw, which `readData` has already returned as its issue.
    return {};
  }
}
