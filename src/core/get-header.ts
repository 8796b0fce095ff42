/** Fetch's `Headers`, axios's, or a plain object. */
export type AnyHeaders = { get(name: string): unknown } | Readonly<Record<string, unknown>>;

/** Returns a header's value, matching a plain object's keys case-insensitively. `name` must be lowercase. */
export function getHeader(headers: AnyHeaders, name: string): unknown {
  if (typeof headers.get === "function") return headers.get(name) ?? undefined;
  const record = headers as Record<string, unknown>;
  return record[name] ?? record[Object.keys(record).find((key) => key.toLowerCase() === name) ?? name];
}
