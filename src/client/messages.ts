// Translations of a contract's messages. The rule for a translation table is here as a type and as a function.
import type { MessageDiagnostic } from "../contract/entry-rule.ts";
import type { RaisedBy } from "../contract/error-of.ts";
import { fillMessage, parseTemplate, type TemplateDiagnostic } from "../contract/template.ts";
import { type BuiltInCode, isBuiltIn } from "../core/built-in.ts";
import { type Contract, getEntries, getEntry, isSameError, type Template } from "../core/entry.ts";
import { readViolations } from "../core/error-details.ts";
import { isObject } from "../core/foreign-error.ts";
import { type PublicError, getRecord } from "../core/public-error.ts";
import type { Violation } from "../core/stage-error.ts";
import { isErrorCode } from "../values/error-code.ts";
import type { ForbidAny, ValidOr } from "../values/literal.ts";
import { fitPublicMessage, type PublicMessage, getPublicMessageIssue } from "../values/public-message.ts";
import { enforceRule } from "../values/rule.ts";

/** Translates an error or a violation. Returns the original message if its code has no row or a placeholder has no data. */
export type Messages = (error: PublicError | Violation) => PublicMessage;

/** One issue in a translation table. `code` is absent if the key is not an error code or the table is not an object. */
export interface MessageIssue {
  readonly code?: string;
  readonly message: string;
}

/** The result of `parseMessages`. Check `ok`, then use `value` or show all the `issues`. */
export type ParsedMessages =
  | { readonly ok: true; readonly value: Messages }
  | { readonly ok: false; readonly issues: readonly MessageIssue[] };

/** The rows that a contract needs. They also provide editor completions. */
type Rows<C> = { readonly [Code in Exclude<keyof C, BuiltInCode>]: string } & {
  readonly [Code in BuiltInCode]?: string;
};

/** The parameter type for a wrapper of your own around `defineMessages`. */
export type CheckedMessages<C, Table> = NoInfer<RowDiagnostics<C, Table> & Rows<C>> & Table;

/** The rows are mapped only if one has a diagnostic, because a mapped parameter type costs more than the check itself. */
type RowDiagnostics<C, Table, Codes extends keyof C = keyof C> = [
  RowDiagnostic<C, Codes, Table, keyof Table>,
] extends [never]
  ? unknown
  : { readonly [Code in keyof Table]: ValidOr<RowDiagnostic<C, Codes, Table, Code>, unknown> };

/** `Codes` is a parameter, because the compiler would otherwise compute `keyof C` again for each row. */
type RowDiagnostic<C, Codes extends keyof C, Table, Code extends keyof Table> = Code extends Codes
  ? TextDiagnostic<Table[Code], C[Code]>
  : Code extends BuiltInCode
    ? TextDiagnostic<Table[Code], undefined>
    : `${Code & (string | number)} is not in the contract`;

type TextDiagnostic<Text, Raise> = [MessageDiagnostic<Text>] extends [never]
  ? Text extends `${string}{${string}`
    ? TemplateDiagnostic<
        Text,
        Raise extends undefined ? never : keyof RaisedBy<Raise>["data"],
        RaisedBy<Raise>["data"]
      >
    : never
  : MessageDiagnostic<Text>;

/**
 * Translates a contract's messages. A missing or stale code, an unknown placeholder and a message that violates
 * its rule do not compile. Rows for built-in codes are optional.
 *
 * @example
 * const inTurkish = defineMessages(Join, { ROOM_FULL: "{room} odası dolu.", BANNED: "Yasaklandınız." });
 * inTurkish(decodeError(Join, json));
 */
export function defineMessages<C extends Contract, const Table extends object>(
  this: ForbidAny<Table[keyof Table], "parseMessages">,
  contract: C,
  table: CheckedMessages<C, Table>,
): Messages;
export function defineMessages(contract: Contract, table: unknown): Messages {
  const parsed = parseMessages(contract, table);
  if (parsed.ok) return parsed.value;
  throw new TypeError(parsed.issues.map(({ message }) => message).join("\n"));
}

/**
 * Validates a translation table at run time, such as a parsed JSON file, and returns every issue in it.
 *
 * @example
 * const parsed = parseMessages(Chat, JSON.parse(await readFile("tr.json", "utf8")));
 * if (!parsed.ok) console.error(parsed.issues);
 */
export function parseMessages(contract: Contract, json: unknown): ParsedMessages {
  const entries = getEntries(contract);
  if (!isObject(json) || Array.isArray(json))
    return { ok: false, issues: [{ message: "the messages must be an object with one row for each code" }] };
  const rows = new Map<string, Template>();
  const issues: MessageIssue[] = [];
  Object.entries(json).forEach(([code, text], index) => {
    if (!isErrorCode(code))
      return void issues.push({ message: `row ${index + 1}: its key is not an error code` });
    try {
      const entry = getEntry(contract, code);
      if (!entry && !isBuiltIn(code)) throw new TypeError("the code is not in the contract");
      rows.set(code, parseTemplate(enforceRule(getPublicMessageIssue, text), entry?.data?.keys));
    } catch (thrown) {
      issues.push({ code, message: `${code}: ${(thrown as Error).message}` });
    }
  });
  for (const { code } of entries) {
    if (!isBuiltIn(code) && !Object.hasOwn(json, code))
      issues.push({ code, message: `${code}: the row is missing` });
  }
  return issues.length > 0
    ? { ok: false, issues }
    : { ok: true, value: (error) => translateError(contract, rows, error) };
}

type Templates = ReadonlyMap<string, Template>;

function translateError(contract: Contract, rows: Templates, error: unknown): PublicMessage {
  const record = getRecord(error);
  if (!record) return translateViolation(rows, error);
  const { body, origin } = record;
  const row = rows.get(body.code);
  // Another contract may use the same code for another error.
  const isForeign = origin.entry
    ? !isSameError(origin.entry, getEntry(contract, body.code))
    : origin.kind === "mismatched";
  const isUsable =
    row &&
    (!isForeign || isBuiltIn(body.code)) &&
    row.names.every((name) => (body.data?.[name] ?? null) !== null);
  return isUsable ? fillMessage(row, body.data) : (body.message as PublicMessage);
}

/** A violation's only data is its `limit`, so a row with any other placeholder cannot translate it. */
function translateViolation(rows: Templates, value: unknown): PublicMessage {
  const violation = readViolations([value])?.[0];
  // From JavaScript `value` may be any exception, whose message must not be displayed.
  if (!violation) return fitPublicMessage("");
  const row = rows.get(violation.code);
  return row?.names.every((name) => name === "limit" && violation.data)
    ? fillMessage(row, violation.data)
    : violation.message;
}
