// Connect encodes a response after the interceptors have run. On failure it sends the invalid value to the client
// and reports nothing. The only way to detect that earlier is to encode the response here too.
import {
  type BinaryWriteOptions,
  type DescMessage,
  type JsonWriteOptions,
  type Message,
  toBinary,
  toJson,
} from "@bufbuild/protobuf";
import { CodecError } from "../boundaries/codec-error.ts";
import { exceedsByteLimit } from "../values/utf8.ts";

/** The router's settings that decide whether a response can be encoded. */
export interface Encoding {
  readonly jsonOptions?: Partial<JsonWriteOptions> | undefined;
  readonly binaryOptions?: Partial<BinaryWriteOptions> | undefined;
  readonly writeMaxBytes?: number | undefined;
}

/** True if Connect has set a JSON content type on the response. */
export function isJsonResponse(responseHeader: Headers): boolean {
  return responseHeader.get("content-type")?.endsWith("json") === true;
}

/** Throws an encode `CodecError` if Connect would fail to encode `message`, or it exceeds `writeMaxBytes`. */
export function checkResponse(
  schema: DescMessage,
  message: Message,
  isJson: boolean,
  encoding: Encoding,
): void {
  const maxBytes = encoding.writeMaxBytes ?? Infinity;
  try {
    const value = isJson && toJson(schema, message, encoding.jsonOptions);
    const isTooLarge = isJson
      ? maxBytes < Infinity && exceedsByteLimit(JSON.stringify(value), maxBytes)
      : toBinary(schema, message, encoding.binaryOptions).length > maxBytes;
    if (isTooLarge) throw new RangeError(`The response is larger than writeMaxBytes, which is ${maxBytes}.`);
  } catch (thrown) {
    throw CodecError.encode(thrown);
  }
}
