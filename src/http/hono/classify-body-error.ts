// Hono's body readers throw unmarked platform exceptions. This module detects that an exception came from one, and
// is therefore a client error. `bodyCache` is private API, read from Hono 4.13 and 5.0.
import type { FrameworkError } from "../../error-handler/framework-error.ts";

export interface HonoRequestLike {
  readonly method: string;
  readonly bodyCache?: object;
  readonly raw: Request;
  json?(): Promise<unknown>;
}

interface BodyCache {
  readonly text?: Promise<string>;
  readonly arrayBuffer?: Promise<ArrayBuffer>;
  readonly formData?: Promise<unknown>;
}

const INVALID_BODY: FrameworkError = { status: 400, innerError: undefined };

/** The exceptions with which an observed `c.req.json()` has rejected. */
const jsonErrors = /* @__PURE__ */ new WeakSet<object>();

/** Makes `request.json()` record its `SyntaxError`, so that identity distinguishes it from any other. */
export function observeJson(request: HonoRequestLike): void {
  if (!Object.hasOwn(request, "json")) request.json = readObservedJson;
}

function readObservedJson(this: HonoRequestLike): Promise<unknown> {
  const { json } = Object.getPrototypeOf(this) as { json: () => Promise<unknown> };
  return json.call(this).catch(recordJsonError);
}

function recordJsonError(thrown: unknown): never {
  if (thrown instanceof SyntaxError) jsonErrors.add(thrown);
  throw thrown;
}

/** Resolves to a framework error if the request body caused `thrown`. Returns `undefined` synchronously if it cannot have. */
export function classifyBodyError(
  thrown: unknown,
  request: HonoRequestLike,
): Promise<FrameworkError | undefined> | undefined {
  const { text, arrayBuffer, formData }: BodyCache = request.bodyCache ?? {};
  try {
    if (thrown instanceof SyntaxError && (text ?? arrayBuffer))
      return classifyJsonError(thrown, request, text);
    if (!formData || !(thrown instanceof Error)) return undefined;
    // `parseBody({ dot: true })` throws this error with only a message to identify it.
    if (thrown.message === "Nesting limit exceeded") return Promise.resolve(INVALID_BODY);
    // Reading a body twice is a `TypeError` too, but that is a bug in the route.
    if (thrown instanceof TypeError && !/unusable|already/i.test(thrown.message))
      return getSettledRejection(formData).then((readError) =>
        readError === thrown ? INVALID_BODY : undefined,
      );
  } catch {
    // `thrown` is a revoked proxy.
  }
  return undefined;
}

async function classifyJsonError(
  thrown: Error,
  request: HonoRequestLike,
  text: BodyCache["text"],
): Promise<FrameworkError | undefined> {
  if (jsonErrors.has(thrown)) return INVALID_BODY;
  const readError = await getSettledRejection(request.json?.());
  if (readError?.message !== thrown.message) return undefined;
  // The same message may come from upstream JSON. If `json()` was not observed, it is sufficient that the request
  // declares a JSON body and that parsing it fails with that message.
  if (request.json !== readObservedJson && declaresJsonBody(request.raw)) return INVALID_BODY;
  return (await text) === "" ? undefined : { status: 400, innerError: thrown };
}

function declaresJsonBody({ method, headers }: Request): boolean {
  return method !== "GET" && method !== "HEAD" && /[/+]json\b/i.test(headers.get("content-type") ?? "");
}

/** A failed read has already settled. A pending `promise` may be blocked on an upload, so it is not awaited. */
function getSettledRejection(promise: Promise<unknown> | undefined): Promise<Error | undefined> {
  return new Promise((resolve) => {
    setTimeout(resolve, 0, undefined);
    promise?.catch(resolve);
  });
}
