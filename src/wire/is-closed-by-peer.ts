import { isObject } from "../core/foreign-error.ts";

/** The part of a Node socket that shows which side closed it. */
export interface NodeSocket {
  readonly destroyed?: boolean;
  readonly readableEnded?: boolean;
  readonly errored?: unknown;
}

/** True if the peer ended or reset the connection, or Node closed it after an HTTP parse error. */
export function isClosedByPeer({ readableEnded, errored }: NodeSocket): boolean {
  const code = isObject(errored) ? errored.code : undefined;
  return readableEnded === true || /^(?:ECONNRESET$|EPIPE$|HPE_)/.test(code as string);
}
