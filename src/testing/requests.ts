// Requests that the tests of the frameworks share.
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { Readable } from "node:stream";
import { Stripe } from "stripe";
import { expect } from "vitest";
import { SECRET } from "./errors.ts";

export const createPostInit = (body: string, type = "application/json") => ({
  method: "POST",
  body,
  headers: { "content-type": type },
});
export const createBasicAuthInit = (user: string) => ({
  headers: { authorization: `Basic ${btoa(`${user}:${SECRET}`)}` },
});

export async function summarizeResponse(pending: Response | Promise<Response>, header?: string) {
  const response = await pending;
  const text = await response.text();
  expect(text).not.toContain(SECRET);
  return [response.status, JSON.parse(text).code, ...(header ? [response.headers.get(header)] : [])];
}

export async function abortUpload(url: string, type = "application/json") {
  const call = httpRequest(url, {
    method: "POST",
    headers: { "content-type": type, "content-length": 50, expect: "100-continue" },
  });
  await once(
    call.on("error", () => {}),
    "continue",
  );
  await new Promise((resolve) => call.write("{", resolve));
  call.destroy();
}

export const createSdkError = () =>
  new Stripe.errors.StripeAuthenticationError({
    message: SECRET,
    statusCode: 401,
    headers: { "set-cookie": SECRET },
  } as any);

/** Creates a body that yields one chunk, then calls `next` once the client has received that chunk. */
export function createPausedBody(next: () => unknown) {
  let resume!: () => void;
  const received = new Promise<void>((resolve) => (resume = resolve));
  async function* generateChunks() {
    yield Buffer.from("the start");
    await received;
    await next();
  }
  /** Reads the first chunk and resumes the body. Returns "complete" if it ends, "more" if it continues, or "aborted" if it aborts. */
  async function read(pending: Response | Promise<Response>) {
    const reader = (await pending).body!.getReader();
    await reader.read();
    resume();
    return reader.read().then(
      ({ done }) => (done ? "complete" : "more"),
      () => "aborted",
    );
  }
  return {
    node: () => Readable.from(generateChunks()),
    web: (): ReadableStream => (ReadableStream as any).from(generateChunks()),
    read,
  };
}
