import type { Status } from "./status.ts";

/** The status and the message of each built-in code. */
export const BUILT_IN = {
  INTERNAL: ["internal", "An internal error occurred."],
  OUTPUT_FAILED: ["internal", "The response could not be sent."],
  DEADLINE_EXCEEDED: ["deadline_exceeded", "The deadline passed."],
  CANCELED: ["canceled", "The request was canceled."],
  INTERRUPTED: ["unavailable", "The request was interrupted."],
  UNKNOWN: ["unknown", "The request failed for an unknown reason."],
  INVALID_PAYLOAD: ["invalid_argument", "The payload is invalid."],
  INVALID_TIMEOUT: ["invalid_argument", "The timeout is invalid."],
  REQUEST_REFUSED: ["invalid_argument", "The request was refused."],
  UNAUTHENTICATED: ["unauthenticated", "Authentication is required."],
  PARTIAL_BROADCAST: ["unavailable", "The message did not reach every recipient."],
} as const;

/** The codes that wirefault raises itself. Every contract allows them, and a client should expect them. */
export type BuiltInCode = keyof typeof BUILT_IN;

export function isBuiltIn(code: string): code is BuiltInCode {
  return Object.hasOwn(BUILT_IN, code);
}

/** The status of an error that specifies none. */
export type DefaultStatus<Code> = Code extends BuiltInCode ? (typeof BUILT_IN)[Code][0] : "invalid_argument";

export function getDefaultStatus(code: string, fallback: Status = "invalid_argument"): Status {
  return isBuiltIn(code) ? BUILT_IN[code][0] : fallback;
}
