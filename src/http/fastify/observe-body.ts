import type { ForeignError } from "../../core/foreign-error.ts";
import type { NodeResponse } from "../node/node-response.ts";
import { observeStream } from "../observe-stream.ts";

interface NodeStream {
  readonly readableEnded?: boolean;
  on(event: "error" | "close", listener: (thrown?: unknown) => void): unknown;
}

/** Returns the body to send. An error before its first byte goes to Fastify's error handler, a later one is reported. */
export function observeBody(
  body: ForeignError,
  response: NodeResponse,
  reportUndeliverable: (thrown: unknown) => void,
): unknown {
  const onError = (thrown: unknown): unknown =>
    response.headersSent || response.req.aborted
      ? reportUndeliverable(thrown)
      : (thrown ?? createPrematureCloseError());
  if (typeof body.pipe === "function") {
    const stream = body as unknown as NodeStream;
    let hasFailed = false;
    stream.on("error", (thrown) => ((hasFailed = true), onError(thrown)));
    stream.on("close", () => {
      if (!hasFailed && stream.readableEnded === false && !response.writableEnded)
        onError(createPrematureCloseError());
    });
    return body;
  }
  const isResponse = typeof body.getReader !== "function";
  const stream = (isResponse ? body.body : body) as ReadableStream | null | undefined;
  if (!stream?.getReader || stream.locked) return body;
  const observedStream = observeStream(stream, onError);
  return isResponse ? new Response(observedStream, body as ResponseInit) : observedStream;
}

function createPrematureCloseError(): Error {
  return Object.assign(new Error("The response body stream closed prematurely."), {
    code: "ERR_STREAM_PREMATURE_CLOSE",
  });
}
