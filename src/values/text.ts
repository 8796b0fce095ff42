// The rule for length-limited strings, as a type and as a function, and the sanitizer that makes any string valid.
import type { LengthDiagnostic } from "./byte-length.ts";
import type { HasControl } from "./characters.ts";
import { type Issue, createIssue } from "./rule.ts";
import { truncateUtf8 } from "./utf8.ts";

/** The diagnostic for a literal that must be 1 to `Limit` bytes, with no control character. */
export type TextDiagnostic<S extends string, Name extends string, Limit extends number> = `${S}` extends ""
  ? `${Name} is empty`
  : { text: S } extends HasControl
    ? `${Name} has a control character, such as a line break or tab`
    : LengthDiagnostic<S, Name, Limit>;

export function getNonEmptyTextIssue(value: unknown, name: string, limit: number): Issue | undefined {
  return value === "" ? createIssue("empty", `${name} is empty`) : getTextIssue(value, name, limit);
}

/** Returns the first issue with `value`, which may be empty. Its length is checked first, so `limit` bounds the work. */
export function getTextIssue(
  value: unknown,
  name: string,
  limit: number,
  allowTabs?: boolean,
): Issue | undefined {
  if (typeof value !== "string") return createIssue("type", `${name} must be a string`);
  const units = value.length;
  let bytes = units;
  // Fast path: a regular expression accepts printable ASCII, or valid characters too few to exceed `limit`.
  if (units <= limit && !(units * 3 > limit ? /^[ -~]*$/ : /^[ -~\xa0-\ud7ff]*$/).test(value)) {
    for (let i = 0; i < units; i++) {
      const unit = value.charCodeAt(i);
      // This adds one byte above U+007F and another above U+07FF. It uses sign bits, because the processor
      // mispredicts branches on text in mixed scripts.
      bytes += ((0x7f - unit) >>> 31) + ((0x7ff - unit) >>> 31);
      if (unit < 0x20 ? !(allowTabs && unit === 9) : (unit - 0x7f) >>> 0 <= 0x20) {
        return createIssue("control", `${name} has a control character`);
      }
      // U+D800-DFFF must be a high surrogate and then a low one, which counts as the pair's fourth byte.
      if (unit >> 11 === 27 && (unit >> 10 === 55 || value.charCodeAt(++i) >> 10 !== 55)) {
        return createIssue("surrogate", `${name} has an unpaired surrogate`);
      }
    }
  }
  return bytes > limit ? createIssue("length", `${name} must be at most ${limit} bytes`) : undefined;
}

/** Replaces the characters that `getTextIssue` rejects, and truncates `text` to `limit` bytes. */
export function sanitizeText(text: string, limit: number, allowTabs?: boolean): string {
  if (!getTextIssue(text, "text", limit, allowTabs)) return text;
  // Replace control characters before truncating, because a space may take fewer bytes. An unpaired surrogate takes
  // as many as its replacement, U+FFFD. A pair that `slice` splits is beyond `limit`, so truncation removes it.
  const head = text.slice(0, limit).replace(allowTabs ? /[^\t -~\xa0-\uffff]/g : /[^ -~\xa0-\uffff]/g, " ");
  return truncateUtf8(head, limit).toWellFormed();
}
