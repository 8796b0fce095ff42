import { type DecodedError, fromWire } from "../../client/from-wire.ts";
import type { Contract } from "../../core/entry.ts";
import { readHttpFields, type ReadOptions } from "./from-http.ts";
import { readJson } from "./read-json.ts";

/** The part of a Fetch `Response` that `fromResponse` uses. */
export interface FetchResponse {
  readonly status: number;
  readonly headers: { get(name: string): string | null };
  readonly body: { getReader(): unknown } | null;
  readonly bodyUsed?: boolean;
}

const BODY_USED_MESSAGE = "The response's body was already read. Pass it to fromHttp as failure.body.";

/**
 * Decodes a failed `response`: any problem document, a Connect or Google JSON error, or any other body by its HTTP
 * status. Reads at most 64 KiB for at most 5 seconds, releases the body, and never throws.
 *
 * @example
 * const response = await fetch("/orders", { method: "POST", body });
 * if (!response.ok) show(await fromResponse(Shop, response));
 */
export async function fromResponse<C extends Contract, Json = unknown>(
  contract: C,
  response: FetchResponse,
  options?: ReadOptions<Json>,
): Promise<DecodedError<C>> {
  try {
    const diagnostic = response.bodyUsed === true && { message: BODY_USED_MESSAGE };
    const json = await readJson(response.body as ReadableStream<Uint8Array> | null);
    return fromWire(
      contract,
      { ...readHttpFields(contract, response, json, options), ...diagnostic },
      response,
    );
  } catch {
    // Untyped code can pass a `response` of another type.
    return fromWire({}, {}, response);
  }
}
