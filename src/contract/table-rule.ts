// Applies the entry rule to a table of entries, and reports each compile error on the invalid field.
import type { BuiltInCode } from "../core/built-in.ts";
import type { ErrorCodeDiagnostic } from "../values/error-code.ts";
import type { ValidOr } from "../values/literal.ts";
import type {
  CloseFieldDiagnostic,
  ContextDiagnostic,
  Definition,
  MessageTemplateDiagnostic,
  ReasonTemplateDiagnostic,
  ValueDiagnostic,
} from "./entry-rule.ts";

/**
 * The constraint for a table of entries. `Definition` provides completions. `{}` makes the constraint always hold, so
 * that one invalid entry cannot affect the types of the others.
 */
export type Definitions = Readonly<Record<string, Definition | {}>>;

/** The parameter type for a wrapper around `defineErrors`. The intersection preserves the literal types. */
export type CheckedEntries<Entries> = NoInfer<InvalidEntries<Entries>> & Entries;

/** Checks the whole table at once, which is cheap. Only a table with a diagnostic is checked entry by entry. */
type InvalidEntries<Entries> = [TableDiagnostic<Entries, Entries[keyof Entries]>] extends [never]
  ? unknown
  : { readonly [Code in keyof Entries]: InvalidEntry<Code, Entries[Code]> };

/** `All` is the union of the entries. Values that repeat, such as statuses, are one member of a union and are checked once. */
type TableDiagnostic<Entries, All> = [All] extends [{ readonly message: unknown }]
  ? [CodeDiagnostic<keyof Entries> | ColumnDiagnostic<All, KeysOfUnion<All>>] extends [never]
    ? | MessageTemplateDiagnostic<All>
      | ReasonTemplateDiagnostic<All>
      | BuiltInDiagnostic<Entries, keyof Entries & BuiltInCode>
    : "a code or a value is invalid"
  : MissingMessage;

type MissingMessage = "an entry needs a message";

type CodeDiagnostic<Code> = ErrorCodeDiagnostic<`${Code & (string | number)}`>;

type KeysOfUnion<E> = E extends unknown ? keyof E : never;

/** An entry without `Key` falls back to the index signature, and so adds nothing to the union. */
type ColumnDiagnostic<All, Key> = Key extends string
  ? ValueDiagnostic<Key, (All & Record<string, never>)[Key]>
  : ValueDiagnostic<Key, never>;

type BuiltInDiagnostic<Entries, Code extends keyof Entries> = Code extends unknown
  ? ContextDiagnostic<Code, Entries[Code], keyof Entries[Code]>
  : never;

/** Placeholders are checked only in an otherwise valid string, so that each field has one diagnostic. */
type FieldDiagnostic<Code, E, Key extends keyof E> = Key extends unknown
  ? [ValueDiagnostic<Key, E[Key]>] extends [never]
    ? ContextDiagnostic<Code, E, Key>
    : ValueDiagnostic<Key, E[Key]>
  : never;

type InvalidEntry<Code, E> = [CodeDiagnostic<Code>] extends [never]
  ? [E] extends [{ readonly message: unknown }]
    ? InvalidFields<Code, E, InvalidKey<Code, E, keyof E>>
    : E extends object
      ? { readonly message: ValidOr<MissingMessage, never> }
      : ValidOr<MissingMessage, never>
  : ValidOr<CodeDiagnostic<Code>, never>;

type InvalidKey<Code, E, Key extends keyof E> = Key extends unknown
  ? [FieldDiagnostic<Code, E, Key>] extends [never]
    ? never
    : Key
  : never;

/** `any` is assignable to `Invalid`, and `null` or `undefined` would hide its diagnostic, so the parent reports it. */
type CannotHoldInvalid<Value> = null extends Value ? true : undefined extends Value ? true : false;

type InvalidFields<Code, E, Keys extends keyof E> = [Keys] extends [never]
  ? unknown
  : CannotHoldInvalid<E[Keys]> extends true
    ? ValidOr<FieldDiagnostic<Code, E, Keys>, never>
    : { readonly [Key in Keys]: InvalidField<E[Key], Key, FieldDiagnostic<Code, E, Key>> };

/** Within `close`, the compile error is reported one level deeper, on `code` or `reason`. */
type InvalidField<Value, Key, Diagnostic extends string> = [Key, Value] extends [
  "close",
  { readonly code: number },
]
  ? CannotHoldInvalid<Value[keyof Value]> extends true
    ? ValidOr<Diagnostic, never>
    : { readonly [Part in keyof Value]: ValidOr<PartDiagnostic<Value, Part, Diagnostic>, unknown> }
  : ValidOr<Diagnostic, never>;

type PartDiagnostic<Close, Part extends keyof Close, Diagnostic> = [
  CloseFieldDiagnostic<Close, keyof Close>,
] extends [never]
  ? Part extends "reason"
    ? Diagnostic
    : never
  : CloseFieldDiagnostic<Close, Part>;
