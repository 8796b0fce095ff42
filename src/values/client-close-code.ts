import type { IsApplicationCode } from "./close-code.ts";
import { isIntegerInRange } from "./is-integer-in-range.ts";
import type { Checked, ForbidAny, LiteralKey } from "./literal.ts";
import { enforceRule, type Issue, createIssue, parseWithRule, type Parsed } from "./rule.ts";

/** A close code that a browser may send: 1000 or 3000-4999. Every one is a `CloseCode` too. */
export type ClientCloseCode<N extends number = number> = N & {
  readonly " CloseCode": true;
  readonly " ClientCloseCode": true;
};

/** The parameter type for a wrapper function that takes a browser's close code as a literal. */
export type CheckedClientCloseCode<N extends number> = Checked<N, ClientCloseCodeDiagnostic<N>>;

type ClientCloseCodeDiagnostic<N extends number> = N extends ClientCloseCode
  ? never
  : {} extends LiteralKey<N>
    ? NotLiteral
    : `${N}` extends "1000"
      ? never
      : IsApplicationCode<N> extends true
        ? never
        : `a browser may send only close code 1000 or 3000-4999, not ${N}`;

type NotLiteral = "client close code must be a literal; for a run-time number, use parseClientCloseCode";

export function getClientCloseCodeIssue(value: unknown): Issue | undefined {
  return value === 1000 || isIntegerInRange(value, 3000, 4999)
    ? undefined
    : createIssue("range", "client close code must be an integer: 1000 or 3000-4999");
}

/**
 * Brands a literal close code for a browser, whose `close()` throws on most of a server's codes.
 * Any other code does not compile; from JavaScript it throws a `TypeError`.
 *
 * @example
 * socket.close(clientCloseCode(4000));
 */
export function clientCloseCode<N extends number>(
  this: ForbidAny<N, "parseClientCloseCode">,
  code: CheckedClientCloseCode<N> | ClientCloseCode,
): ClientCloseCode<N> {
  return enforceRule(getClientCloseCodeIssue, code);
}

/** Narrows `value` to a `ClientCloseCode`. To forward a received code, use `relayClose`. */
export function isClientCloseCode(value: unknown): value is ClientCloseCode {
  return !getClientCloseCodeIssue(value);
}

/** Validates a run-time number. Returns an issue if a browser cannot send `value`. */
export function parseClientCloseCode(value: unknown): Parsed<ClientCloseCode> {
  return parseWithRule(getClientCloseCodeIssue, value);
}
