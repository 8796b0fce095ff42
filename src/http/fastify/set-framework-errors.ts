/**
 * Sets Fastify's `frameworkErrors` option on an existing `app`, unless it has one. Without it, Fastify responds to a
 * malformed or too long path itself, and quotes the path. The options object is private API, read from Fastify 5.12.
 */
export function setFrameworkErrors(app: object, handler: unknown): void {
  for (let owner: object | null = app; owner; owner = Object.getPrototypeOf(owner) as object | null) {
    const key = Object.getOwnPropertySymbols(owner).find(
      ({ description }) => description === "fastify.options",
    );
    if (key) (Reflect.get(owner, key) as { frameworkErrors?: unknown }).frameworkErrors ??= handler;
  }
}
