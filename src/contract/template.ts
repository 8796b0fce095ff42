// Templates with `{name}` placeholders, for messages, close reasons and translations. `{{` and `}}` are literal braces.
import { type DataKey, isNested, type Template } from "../core/entry.ts";
import { type ErrorData, MAX_DATA_BYTES, type Scalar } from "../core/error-data.ts";
import type { CloseReason } from "../values/close-reason.ts";
import { fitPublicMessage, MAX_PUBLIC_MESSAGE_BYTES, type PublicMessage } from "../values/public-message.ts";
import { sanitizeText } from "../values/text.ts";
import { getByteLength, exceedsByteLimit } from "../values/utf8.ts";
import { ELLIPSIS, allocateBytes, truncateWithEllipsis } from "./allocate-bytes.ts";

const NESTED = "cannot name an array or an object";

/** The diagnostic for `Text`, without its brand. A placeholder must be one of `Keys` and a scalar in `Data`. */
export type TemplateDiagnostic<Text, Keys extends PropertyKey, Data = unknown> = Text extends {
  readonly " PublicMessage": true;
}
  ? Text extends PublicMessage<infer Unbranded>
    ? PlaceholderDiagnostic<Unbranded, Keys, Data>
    : never
  : Text extends { readonly " CloseReason": true }
    ? Text extends CloseReason<infer Unbranded>
      ? PlaceholderDiagnostic<Unbranded, Keys, Data>
      : never
    : PlaceholderDiagnostic<Text, Keys, Data>;

type PlaceholderDiagnostic<
  Text,
  Keys extends PropertyKey,
  Data,
> = Text extends `${string}{${infer Name}}${infer After}`
  ? Name extends `{${infer Rest}`
    ? PlaceholderDiagnostic<`${Rest}}${After}`, Keys, Data>
    : Name extends `${Exclude<Keys, symbol>}`
      ? Data[Name & keyof Data] extends Scalar
        ? PlaceholderDiagnostic<After, Keys, Data>
        : `placeholder {${Name}} ${typeof NESTED}`
      : `placeholder {${Name}} is not a key of data; for a literal brace, write {{`
  : UnclosedDiagnostic<Text>;

/** With no `}` remaining, every `{` must be escaped as `{{`. */
type UnclosedDiagnostic<Text> = Text extends `${string}{${infer Rest}`
  ? Rest extends `{${infer After}`
    ? UnclosedDiagnostic<After>
    : "the text has an unclosed {; for a literal brace, write {{"
  : never;

/** Splits `text` at its placeholders. Throws a `TypeError` if one is unclosed or is not a scalar in `keys`. */
export function parseTemplate(
  text: string,
  keys: readonly Pick<DataKey, "name" | "items" | "keys">[] = [],
): Template {
  if (!/[{}]/.test(text)) return { text, words: [text], names: [] };
  const words = [""];
  const names: string[] = [];
  for (const [token, name] of text.matchAll(/\{\{|\}\}|\{([^}]*)\}|[^{}]+|[{}]/gy)) {
    if (token === "{") throw new TypeError("the text has an unclosed {; for a literal brace, write {{");
    if (name === undefined) {
      words[names.length] += token === "{{" || token === "}}" ? token.charAt(0) : token;
    } else {
      // Store `key.name`: engines look up a property faster by it than by the substring `name`.
      const key = keys.find((candidate) => candidate.name === name);
      if (!key) throw new TypeError("a placeholder is not a key of data; for a literal brace, write {{");
      if (isNested(key)) throw new TypeError(`placeholder {${name}} ${NESTED}`);
      names.push(key.name);
      words.push("");
    }
  }
  return { text, words, names };
}

/** Interpolates sanitized `data`. Truncates values so that the fixed segments stay within `limit` bytes. */
export function fillTemplate({ words, names }: Template, data: ErrorData | undefined, limit: number): string {
  let filled = words[0] as string;
  for (let i = 0; i < names.length; i++)
    filled += `${getPlaceholderValue(data, names[i] as string)}${words[i + 1]}`;
  if (names.length === 0 || !exceedsByteLimit(filled, limit)) return filled;

  const values = names.map((name) => getPlaceholderValue(data, name));
  const budget = limit - getByteLength(words.join(""));
  const maxValueBytes = allocateBytes(values.map(String).map(getByteLength), budget);
  // A truncated number would be a different number, so only strings keep a prefix.
  const truncatedValues = values.map((value) => {
    if (typeof value === "string") return truncateWithEllipsis(value, maxValueBytes);
    return exceedsByteLimit(String(value), maxValueBytes) ? ELLIPSIS : value;
  });
  return words.map((segment, i) => `${segment}${truncatedValues[i] ?? ""}`).join("");
}

/** Fills a message template. A public message cannot be empty, so an empty result becomes the default. */
export function fillMessage(template: Template, data: ErrorData | undefined): PublicMessage {
  return (fillTemplate(template, data, MAX_PUBLIC_MESSAGE_BYTES) as PublicMessage) || fitPublicMessage("");
}

/** Whether `text` has the template's fixed segments in order, with any substring for each placeholder. */
export function matchesTemplate({ words }: Template, text: string): boolean {
  const prefix = words[0] as string;
  if (words.length === 1 || !text.startsWith(prefix)) return words.length === 1 && text === prefix;
  let offset = prefix.length;
  for (const segment of words.slice(1, -1)) {
    const index = text.indexOf(segment, offset);
    if (index < 0) return false;
    offset = index + segment.length;
  }
  return text.slice(offset).endsWith(words.at(-1) as string);
}

/** `data` may contain control characters, which a message and a close reason may not. */
function getPlaceholderValue(data: ErrorData | undefined, name: string): NonNullable<Scalar> {
  const value = (data?.[name] as Scalar) ?? ELLIPSIS;
  return typeof value === "string" ? sanitizeText(value, MAX_DATA_BYTES) : value;
}
