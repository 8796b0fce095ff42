import isNetworkError from "is-network-error";
import type { ErrorClassifier } from "../error-handler/error-classifier.ts";
import { isObject } from "../core/foreign-error.ts";

/** Node's sockets, DNS and HTTP/2, undici, got, axios in a browser, and Bun. */
const CONNECTION_CODES =
  /^(?:E(?:CONN(?:REFUSED|RESET)|PIPE|NOTFOUND|AI_AGAIN|(?:HOST|NET)(?:UNREACH|DOWN))|UND_ERR_SOCKET|ERR_(?:NETWORK|HTTP2_S\w+_ERROR)|\w+_(?:RES|HTTP)_CONTENT_LENGTH_MISMATCH|Connection(?:Refused|Closed))$/;
const MAX_DEPTH = 8;

/** True if `thrown`, or one of its causes, indicates that a connection could not be established or was lost. */
export function isConnectionFailure(thrown: unknown): boolean {
  let error = thrown;
  for (let depth = 0; isObject(error) && depth < MAX_DEPTH; depth++, error = error.cause) {
    const { name, code, message } = error;
    if (
      CONNECTION_CODES.test(code as string) ||
      isNetworkError(error) ||
      // workerd and axios have only these messages. node-fetch copies a stream's code for a truncated body.
      message === "Network connection lost." ||
      message === "stream has been aborted" ||
      (name === "FetchError" && code === "ERR_STREAM_PREMATURE_CLOSE")
    )
      return true;
  }
  return false;
}

export const connectionFailureClassifier: ErrorClassifier = { isConnectionFailure };
