// A minimal protobuf reader for error details. Connect's JSON errors also carry binary details, and a client
// that only uses `fetch` should not have to bundle a protobuf runtime to read them.

/** Returns the values of `field` in order: a number for a varint, and bytes for a string or a message. */
export type Fields = (field: number) => (number | Uint8Array)[];

const VARINT = 0;
const LENGTH_DELIMITED = 2;
/** Byte sizes of the fixed-width wire types. No detail uses them, so such fields are skipped. */
const FIXED_SIZE: Readonly<Record<number, number>> = { 1: 8, 5: 4 };

/** Splits a message into its fields. Throws a `RangeError` if `bytes` is malformed. */
export function readFields(bytes: Uint8Array): Fields {
  const fields = new Map<number, (number | Uint8Array)[]>();
  let offset = 0;

  function readBytes(length: number): Uint8Array {
    if (!(length >= 0 && offset + length <= bytes.length)) throw new RangeError("malformed protobuf");
    return bytes.subarray(offset, (offset += length));
  }

  function readVarint(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = bytes[offset++];
      if (byte === undefined) break;
      value += (byte & 127) * scale;
      // No supported field may be negative, so a negative int64 is read as `NaN`.
      if (byte < 128) return value < 2 ** 63 ? value : NaN;
    }
    throw new RangeError("malformed protobuf");
  }

  while (offset < bytes.length) {
    const tag = readVarint();
    const [field, type] = [tag >>> 3, tag & 7];
    const value =
      type === VARINT
        ? readVarint()
        : readBytes(type === LENGTH_DELIMITED ? readVarint() : (FIXED_SIZE[type] ?? NaN));
    if (!FIXED_SIZE[type] && !fields.get(field)?.push(value)) fields.set(field, [value]);
  }
  return (field) => fields.get(field) ?? [];
}
