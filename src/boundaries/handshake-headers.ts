// The headers that a handshake rejection may include. `ws` writes them unchecked, line breaks included.
import { isHeaderValue, type IsRetryAfter, isRetryAfter } from "../core/header-values.ts";
import type { Header } from "../core/record.ts";
import type { ConsistsOf, LongerThan } from "../values/characters.ts";
import type { LiteralKey } from "../values/literal.ts";
import type { PrintableAscii } from "../values/tables.ts";

const ALLOWED_NAMES = ["WWW-Authenticate", "Retry-After", "Set-Cookie", "Cache-Control"] as const;
type AllowedName = (typeof ALLOWED_NAMES)[number];

type HeaderValue = string | number | readonly string[] | undefined;

export type HandshakeHeaders = { readonly [N in AllowedName]?: HeaderValue } & {
  readonly [name: string]: HeaderValue;
};

export type HeadersDiagnostic<H> = {
  [N in keyof H & string]: Lowercase<N> extends Lowercase<AllowedName>
    ? ValueDiagnostic<N, H[N] extends readonly (infer Item)[] ? Item : H[N]>
    : string extends N
      ? never
      : `header ${N} is not allowed; use WWW-Authenticate, Retry-After, Set-Cookie or Cache-Control`;
}[keyof H & string];

/** Only literals can be checked here; other values are checked at run time. */
type ValueDiagnostic<N extends string, V> = V extends string
  ? {} extends LiteralKey<V>
    ? never
    : V extends "" | LongerThan[4096]
      ? InvalidValueDiagnostic<N>
      : [ConsistsOf<V, PrintableAscii>, IsBlank<V>] extends [true, false]
        ? RetryAfterDiagnostic<N, V>
        : InvalidValueDiagnostic<N>
  : V extends number
    ? {} extends LiteralKey<V>
      ? never
      : `${V}` extends `${bigint}`
        ? RetryAfterDiagnostic<N, `${V}`>
        : `header ${N} must be an integer`
    : never;

type IsBlank<V> = V extends `        ${infer Rest}`
  ? IsBlank<Rest>
  : V extends ` ${infer Rest}`
    ? IsBlank<Rest>
    : V extends ""
      ? true
      : false;

type RetryAfterDiagnostic<N extends string, V extends string> = [Lowercase<N>, IsRetryAfter<V>] extends [
  "retry-after",
  false,
]
  ? `header ${N} must be integer seconds or an HTTP date`
  : never;

type InvalidValueDiagnostic<N extends string> = `header ${N} must be 1 to 4096 characters of printable ASCII`;

type PresentNames<H> = keyof { [N in keyof H as H[N] extends undefined | readonly [] ? never : N]: 0 };

export type HasChallenge<H> = "www-authenticate" extends Lowercase<PresentNames<H> & string> ? true : false;

export function validateHeaders(headers: HandshakeHeaders | undefined): Header[] {
  // A `Headers` or a `Map` has no own entries, so its headers would be dropped silently.
  if (headers && Symbol.iterator in headers) throw new TypeError("headers must be a plain object");
  return Object.entries(headers ?? {}).flatMap(([inputName, values]) => {
    const name = ALLOWED_NAMES.find((allowed) => allowed.toLowerCase() === inputName.toLowerCase());
    if (!name) throw new TypeError(`headers may contain only: ${ALLOWED_NAMES.join(", ")}`);
    return [values ?? []].flat().map((value): Header => {
      const text: unknown = Number.isSafeInteger(value) ? String(value) : value;
      if (!isHeaderValue(text))
        throw new TypeError(`header ${name} must be 1 to 4096 characters of printable ASCII`);
      if (name === "Retry-After" && !isRetryAfter(text)) {
        throw new TypeError("header Retry-After must be integer seconds or an HTTP date");
      }
      return [name, text];
    });
  });
}
