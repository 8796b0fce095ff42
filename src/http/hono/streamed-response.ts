// Detects whether a Hono response body may still fail. The platform exposes every body as a stream, and wrapping
// one is slow, so a body that is known to be buffered is not wrapped.
import { isObject } from "../../core/foreign-error.ts";

const BUFFERED_RESPONSE = Symbol("wirefault.bufferedResponse");
const RESPONSE_HELPERS = ["json", "text", "html"] as const;

/** A context that stores the last response that one of its `RESPONSE_HELPERS` created. */
type TrackedContext = { [BUFFERED_RESPONSE]?: unknown } & Record<
  (typeof RESPONSE_HELPERS)[number],
  (...args: unknown[]) => unknown
>;

/** @hono/node-server replaces `Response` with a class that keeps `[status, body, headers]` under a symbol. */
let bodyKey: symbol | false | undefined;

function findBodyKey(): symbol | false {
  const probe = new Response("probe") as unknown as Record<symbol, unknown[] | undefined>;
  return Object.getOwnPropertySymbols(probe).find((key) => probe[key]?.[1] === "probe") ?? false;
}

/** Makes `c.json`, `c.text` and `c.html` record the response that they return, unless `bodyKey` exposes the body. */
export function trackBufferedResponses(context: object): void {
  if ((bodyKey ??= findBodyKey()) || BUFFERED_RESPONSE in context) return;
  const trackedContext = context as TrackedContext;
  trackedContext[BUFFERED_RESPONSE] = undefined;
  for (const name of RESPONSE_HELPERS) {
    const createResponse = trackedContext[name];
    const value = (...args: unknown[]): unknown =>
      (trackedContext[BUFFERED_RESPONSE] = createResponse.apply(context, args));
    Object.defineProperty(context, name, { value, writable: true, configurable: true });
  }
}

export function mayBeStreamed(result: unknown, context: object): result is Response {
  if (!isObject(result) || result === (context as TrackedContext)[BUFFERED_RESPONSE]) return false;
  const cachedFields = bodyKey && (result as unknown as Record<symbol, unknown[] | undefined>)[bodyKey];
  const body = cachedFields ? cachedFields[1] : result.body;
  return isObject(body) && typeof body.getReader === "function" && !body.locked;
}
