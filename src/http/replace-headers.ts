import type { Header } from "../core/record.ts";

/** Headers that describe the unsent body: length, encoding, range, disposition, validators and caching. */
const BODY_HEADER_PATTERN =
  /^(?:content-(?:type|length|encoding|language|location|range|disposition|md5)|transfer-encoding|trailer|accept-ranges|etag|last-modified|(?:content-|repr-)?digest|(?:[\w-]+-)?cache-control|surrogate-control|x-accel-(?:redirect|expires)|x-sendfile|expires|age)$/;

/** The headers of an unsent response, with the method names of `Headers`. */
export interface HeaderStore {
  keys(): Iterable<string>;
  get(name: string): unknown;
  set(name: string, value: string): unknown;
  append(name: string, value: string): unknown;
  delete(name: string): unknown;
}

/** Removes the unsent body's headers from `store` and adds `headers`. Others, such as CORS and cookies, remain. */
export function replaceHeaders(store: HeaderStore, status: number, headers: readonly Header[]): void {
  for (const name of Array.from(store.keys())) {
    if (!BODY_HEADER_PATTERN.test(name)) continue;
    const value = String(store.get(name));
    // A 416 needs the range that states the file's length. A CDN's own `no-store` would be unsafe to remove.
    const isRetained =
      name === "content-range" ? status === 416 && value.includes("*/") : value.includes("no-store");
    if (!isRetained) store.delete(name);
  }
  let previousName: string | undefined;
  for (const [name, value] of headers) {
    if (name === previousName || name === "Set-Cookie" || name === "set-cookie") store.append(name, value);
    else store.set(name, value);
    previousName = name;
  }
}

/** Adapts Node's response or Fastify's reply. */
export function createNodeHeaderStore(
  target: { getHeader(name: string): unknown; removeHeader(name: string): unknown },
  existingHeaders: object,
  set: (name: string, value: string | string[]) => unknown,
): HeaderStore {
  return {
    keys: () => Object.keys(existingHeaders),
    get: (name) => target.getHeader(name),
    set,
    append(name, value) {
      const values = [target.getHeader(name) ?? [], value].flat() as string[];
      // Fastify appends a cookie to the existing ones, whereas Node replaces them.
      target.removeHeader(name);
      set(name, values);
    },
    delete: (name) => target.removeHeader(name),
  };
}
