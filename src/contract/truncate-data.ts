// Truncates data to its byte limit by removing the ends of strings and the last items of arrays.
import type { ValueShape } from "../core/entry.ts";
import type { DataValue } from "../core/error-data.ts";
import { getByteLength } from "../values/utf8.ts";
import { allocateBytes, truncateWithEllipsis } from "./allocate-bytes.ts";

/** Whether a string or an array may be truncated. If an array may not, neither may its items. */
type CanTruncate = (shape: ValueShape) => boolean;

type ShapedValue = readonly [value: DataValue, shape: ValueShape];

export function getJsonByteLength(value: unknown): number {
  return getByteLength(JSON.stringify(value));
}

/** The minimum length that an array's `checks` allow. */
export function getMinItems({ checks }: ValueShape): number {
  const counts = checks.map((check) => /^(?:min_length|length|minItems)\((\d+)|^non_empty/.exec(check));
  return Math.max(0, ...counts.map((match) => (match ? Number(match[1] ?? 1) : 0)));
}

/** Truncates `value` to `maxBytes` of JSON or, if that is impossible, to its minimum size. */
export function truncateValue(
  value: DataValue,
  shape: ValueShape,
  maxBytes: number,
  canTruncate: CanTruncate,
): DataValue {
  const size = getJsonByteLength(value);
  if (size <= maxBytes || value === null || !canTruncate(shape)) return value;
  const { type, items, keys } = shape;
  if (type === "string") {
    const escaped = truncateWithEllipsis(JSON.stringify(value).slice(1, -1), maxBytes - 2);
    // Keep each complete escape sequence, and drop one that truncation split.
    return JSON.parse(`"${escaped.replace(/(\\(?:u\w{4}|[^u…]))|\\[^…]*/g, "$1")}"`) as string;
  }
  if (keys) {
    const object = value as Record<string, DataValue>;
    const presentKeys = keys.filter(({ name }) => name in object);
    const truncated = truncateValues(
      presentKeys.map((key) => [object[key.name], key]),
      size - maxBytes,
      canTruncate,
    );
    return Object.fromEntries(presentKeys.map(({ name }, i) => [name, truncated[i]]));
  }
  if (!items) return value;

  const array = value as DataValue[];
  let usedBytes = 1;
  const fittingItems = array.filter((item) => (usedBytes += getJsonByteLength(item) + 1) <= maxBytes);
  const minItems = getMinItems(shape);
  if (fittingItems.length >= (minItems || 1)) return fittingItems;
  // Too few complete items fit, so truncate the first ones, which is more informative than an empty array.
  const firstItems = array.slice(0, minItems || 1);
  const truncated = truncateValues(
    firstItems.map((item) => [item, items]),
    getJsonByteLength(firstItems) - maxBytes,
    canTruncate,
  );
  return minItems > 0 || getJsonByteLength(truncated) <= maxBytes ? truncated : [];
}

/** Removes `excessBytes` from `values`, longest first. */
function truncateValues(
  values: readonly ShapedValue[],
  excessBytes: number,
  canTruncate: CanTruncate,
): DataValue[] {
  const minSizes = values.map(([value, shape]) =>
    getJsonByteLength(truncateValue(value, shape, 0, canTruncate)),
  );
  const reducibleSizes = values.map(([value], i) => getJsonByteLength(value) - (minSizes[i] as number));
  const budget = reducibleSizes.reduce((sum, size) => sum + size, 0) - excessBytes;
  const cap = Math.max(allocateBytes(reducibleSizes, budget), 0);
  return values.map(([value, shape], i) =>
    truncateValue(value, shape, (minSizes[i] as number) + cap, canTruncate),
  );
}
