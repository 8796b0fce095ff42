/** A value of `data` that is neither an array nor an object. */
export type Scalar = string | number | boolean | null | undefined;

export type DataValue = Scalar | readonly DataValue[] | ErrorData;

/** The data of an error whose contract is not known. It is JSON, of at most 1024 bytes. */
export type ErrorData = { readonly [key: string]: DataValue };

export const MAX_DATA_BYTES = 1024;

/** The maximum nesting depth of arrays and objects in one key of `data`. */
export const MAX_DATA_DEPTH = 5;

/** Returns a deep copy, so that mutating it cannot change the record that is sent. */
export function copyData<Value extends DataValue>(value: Value): Value;
export function copyData(value: DataValue): DataValue {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyData);
  const copy: Record<string, DataValue> = { ...(value as ErrorData) };
  for (const name in copy)
    if (typeof copy[name] === "object" && Object.hasOwn(copy, name)) copy[name] = copyData(copy[name]);
  return copy;
}
