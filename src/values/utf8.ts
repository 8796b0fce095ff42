const encoder = /* @__PURE__ */ new TextEncoder();
const scratch = /* @__PURE__ */ new Uint8Array(4096);

/** The length of `text` in UTF-8 bytes. */
export function getByteLength(text: string): number {
  const { read, written } = encoder.encodeInto(text, scratch);
  return read < text.length ? encoder.encode(text).length : written;
}

/** Whether `text` exceeds `limit` bytes. A UTF-16 code unit takes 1 to 3 bytes, so `text.length` usually suffices. */
export function exceedsByteLimit(text: string, limit: number): boolean {
  return text.length * 3 > limit && (text.length > limit || getByteLength(text) > limit);
}

/** Truncates `text` at a code point boundary to `limit` bytes. `limit` must be at most 4,096. */
export function truncateUtf8(text: string, limit: number): string {
  return exceedsByteLimit(text, limit)
    ? text.slice(0, encoder.encodeInto(text, scratch.subarray(0, limit)).read)
    : text;
}
