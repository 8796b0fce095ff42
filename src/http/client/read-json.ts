import { exceedsByteLimit } from "../../values/utf8.ts";

const MAX_BODY_BYTES = 64 * 1024;
const READ_TIMEOUT_MS = 5000;

/** Parses `body` as JSON. Returns `undefined` if it is invalid, too large or unreadable, or the read times out. */
export async function readJson(body: ReadableStream<Uint8Array> | null): Promise<unknown> {
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  const cancelReader = (): void => void reader?.cancel().catch(() => {});
  // Cancelling ends a pending read, which enforces the timeout.
  const timer = setTimeout(cancelReader, READ_TIMEOUT_MS);
  try {
    reader = body?.getReader();
    if (!reader) return undefined;
    const decoder = new TextDecoder();
    let [text, byteCount] = ["", 0];
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      byteCount += chunk.value.byteLength;
      if (byteCount > MAX_BODY_BYTES) return undefined;
      text += decoder.decode(chunk.value, { stream: true });
    }
    return parseJson(text);
  } catch {
    // The HTTP status still classifies the error, and the response is the error's `source()`.
    return undefined;
  } finally {
    clearTimeout(timer);
    // An unreleased body would hold its connection.
    cancelReader();
  }
}

/** Returns `undefined` if `text` is invalid JSON or exceeds `MAX_BODY_BYTES`. */
export function parseJson(text: string): unknown {
  try {
    // A library that decoded the text may have left its byte order mark.
    return exceedsByteLimit(text, MAX_BODY_BYTES) ? undefined : JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    return undefined;
  }
}
