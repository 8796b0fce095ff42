// Checks that a client built on one contract can decode the errors of another, as a type and as a function.
import type { DeclaredKeysOnly } from "../contract/data-of.ts";
import type { RaisedBy } from "../contract/error-of.ts";
import type { IsSameDeclaration, DefinitionOf } from "../contract/definition-of.ts";
import {
  type Contract,
  type DataKey,
  getEntries,
  type Entry,
  isContract,
  type ValueShape,
} from "../core/entry.ts";
import type { Scalar } from "../core/error-data.ts";
import { type HttpStatusByStatus, resolveHttpStatus } from "../core/http-status.ts";
import type { DeclaredError } from "../core/stage-error.ts";
import type { RejectIfInvalid, LiteralKey } from "../values/literal.ts";
import { readDescription } from "./read-description.ts";

/** A description has no types to compare, and neither has a contract whose codes are not known. */
type Breaks<Published, Next, Allowed> = string extends keyof Published | keyof Next
  ? never
  : Published extends Contract
    ? CodeBreaks<Published, Next, Exclude<keyof Published, Allowed>>
    : never;

/** Most entries are unchanged, which `IsSameDeclaration` detects cheaply. */
type CodeBreaks<Published, Next, Code extends keyof Published> = Code extends keyof Next & string
  ? IsSameDeclaration<Published[Code], Next[Code]> extends true
    ? never
    : `${Code} ${ErrorBreaks<RaisedBy<Published[Code]>, RaisedBy<Next[Code]>, DefinitionOf<Published[Code]>, DefinitionOf<Next[Code]>>}`
  : DefinitionOf<Published[Code]>["definition"] extends { readonly deprecated: string }
    ? never
    : `${Code & string} was removed`;

interface StoredDefinition {
  definition: unknown;
  domain: unknown;
}

type ErrorBreaks<
  Old extends DeclaredError,
  New extends DeclaredError,
  OldDef extends StoredDefinition,
  NewDef extends StoredDefinition,
> =
  | (New["status"] extends Old["status"]
      ? never
      : `changed its status from ${Old["status"]} to ${New["status"]}`)
  | Changed<OldDef["domain"], NewDef["domain"], "changed its domain">
  | (unknown extends OldDef["definition"] | NewDef["definition"]
      ? DataBreaks<Old["data"], New["data"]>
      : WrittenBreaks<Old, New, OldDef["definition"], NewDef["definition"]>);

type WrittenBreaks<Old extends DeclaredError, New extends DeclaredError, OldDef, NewDef> =
  | Changed<HttpOf<OldDef, Old>, HttpOf<NewDef, New>, "changed its HTTP status">
  | Changed<CloseOf<OldDef, Old>, CloseOf<NewDef, New>, "changed its close">
  | DataBreaks<InputOf<OldDef>, InputOf<NewDef>>
  | CheckBreaks<FieldsOf<OldDef>, FieldsOf<NewDef>>;

/** A non-literal string, such as a domain from configuration, is compared only at run time. */
type Changed<Old, New, Diagnostic> = Old extends New
  ? never
  : {} extends LiteralKey<Old & string> | LiteralKey<New & string>
    ? never
    : Diagnostic;

type HttpOf<Written, E extends DeclaredError> = `${Written extends { readonly httpStatus: number }
  ? Written["httpStatus"]
  : HttpStatusByStatus<E["status"]>}`;

type CloseOf<Written, E extends DeclaredError> = Written extends { readonly close: { readonly code: number } }
  ? `${Written["close"]["code"]} ${Written["close"] extends { readonly reason: string } ? Written["close"]["reason"] : E["code"]}`
  : "none";

/** A schema's input is its data without brands, which no wire carries. */
type InputOf<Written> = Written extends {
  readonly data: { readonly "~standard": { readonly types?: { readonly input: infer Input } | undefined } };
}
  ? DeclaredKeysOnly<Input>
  : undefined;

/** Only valibot exposes checks in its types. Other libraries' checks, and nested ones, are compared at run time. */
type FieldsOf<Written> = Written extends { readonly data: { readonly entries: infer Fields } } ? Fields : {};

/** A key that `New` lacks is decoded as `undefined`. */
type DataBreaks<Old, New, Path extends string = "data", Key = keyof Old> = Key extends keyof Old &
  (string | number)
  ? ValueBreaks<Old[Key], Key extends keyof New ? New[Key] : undefined, `${Path}.${Key}`>
  : never;

type ValueBreaks<Old, New, Path extends string> = New extends Scalar
  ? WireValue<New> extends WireValue<Extract<Old, Scalar>>
    ? never
    : Unreadable<Path>
  : InnerBreaks<Exclude<Old, Scalar>, New, Path>;

type InnerBreaks<Old, New, Path extends string> = [Old] extends [never]
  ? Unreadable<Path>
  : [Old, New] extends [readonly (infer OldItem)[], readonly (infer NewItem)[]]
    ? ValueBreaks<OldItem, NewItem, `${Path}[]`>
    : [Extract<Old | New, readonly unknown[]>] extends [never]
      ? DataBreaks<Old, New, Path>
      : Unreadable<Path>;

type Unreadable<Path extends string> = `changed ${Path} in a way that old clients cannot read`;

/** An enum member is serialised as its value. */
type WireValue<Value> = Value extends string
  ? `string ${Value}`
  : Value extends number
    ? `number ${Value}`
    : Value;

type CheckBreaks<Old, New, Key = keyof Old & keyof New> = Key extends keyof Old &
  keyof New &
  (string | number)
  ? ChecksOf<Old[Key]> extends ChecksOf<New[Key]>
    ? never
    : `removed or changed a check of data.${Key}`
  : never;

type ChecksOf<Field> =
  CheckOf<StepsOf<Field>> | (Field extends { readonly wrapped: infer Inner } ? ChecksOf<Inner> : never);

/** The steps of a schema's pipe after the schema itself. A pipe may start with another pipe. */
type StepsOf<Schema> = Schema extends { readonly pipe: readonly [infer First, ...infer Steps] }
  ? StepsOf<First> | Steps[number]
  : never;

/** A check with a callback is not described, so it is not compared. */
type CheckOf<Step> = Step extends { readonly type: `${string}check${string}` | `${string}_item` }
  ? never
  : Step extends { readonly kind: "validation"; readonly type: infer Name }
    ? [
        Name,
        Step extends { readonly requirement: infer Requirement extends string | number | boolean }
          ? Requirement
          : unknown,
      ]
    : never;

function findEntryBreaks(old: Entry, next: Entry | undefined): string[] {
  if (!next) return old.deprecated === undefined ? ["was removed"] : [];
  const oldHttp = resolveHttpStatus(old);
  const nextHttp = resolveHttpStatus(next);
  // Each library has its own names for checks, and its own definition of a valid email address.
  const withChecks = old.data?.library === next.data?.library;
  return [
    next.status !== old.status && `changed its status from ${old.status} to ${next.status}`,
    next.domain !== old.domain && "changed its domain",
    nextHttp !== oldHttp && `changed its HTTP status from ${oldHttp} to ${nextHttp}`,
    (next.close?.code !== old.close?.code || next.close?.reason.text !== old.close?.reason.text) &&
      "changed its close",
    ...findKeyBreaks(old.data?.keys, next.data?.keys, "data", withChecks),
  ].filter((diagnostic) => diagnostic !== false);
}

type Keys = readonly DataKey[] | undefined;

function findKeyBreaks(old: Keys, next: Keys, path: string, withChecks: boolean): string[] {
  return (old ?? []).flatMap((oldKey) => {
    const nextKey = next?.find(({ name }) => name === oldKey.name);
    return findValueBreaks(oldKey, nextKey, `${path}.${oldKey.name}`, withChecks);
  });
}

function findValueBreaks(
  old: ValueShape,
  next: ValueShape | undefined,
  path: string,
  withChecks: boolean,
): string[] {
  const removedChecks = next && withChecks ? old.checks.filter((check) => !next.checks.includes(check)) : [];
  return [
    ...(isReadable(old, next) ? [] : [`changed ${path} in a way that old clients cannot read`]),
    ...removedChecks.map((check) => `removed or changed a check of ${path}: ${check}`),
    ...(old.items && next?.items ? findValueBreaks(old.items, next.items, `${path}[]`, withChecks) : []),
    ...(next?.keys ? findKeyBreaks(old.keys, next.keys, path, withChecks) : []),
  ];
}

function isReadable(old: ValueShape, next: ValueShape | undefined): boolean {
  if (!next) return old.optional;
  if ((next.optional && !old.optional) || (next.nullable && !old.nullable)) return false;
  const options = next.type === "boolean" ? [true, false] : next.type === "picklist" && next.options;
  const oldOptions = new Set(old.options);
  return options
    ? options.every((option) => typeof option === old.type || oldOptions.has(option))
    : next.type === old.type;
}

/**
 * Checks that clients built on `published` can still decode the errors of `next`. `published` is a contract or the
 * parsed JSON of `describeErrors`. With a contract, a breaking change that types can detect does not compile either.
 *
 * @param options `allowBreaking` lists the codes whose breaking changes are intended.
 * @throws One `TypeError` that lists every other breaking change, and every allowed code that has none.
 * @example
 * assertCompatible(JSON.parse(readFileSync("errors.json", "utf8")), Shop);
 */
export function assertCompatible<Published, Next extends Contract, const Allowed extends string = never>(
  // This check is on `this`, so that the diagnostic shows the breaking change and not two whole contract types.
  this: RejectIfInvalid<Breaks<Published, Next, Allowed>>,
  published: Published,
  next: Next,
  options?: { readonly allowBreaking?: readonly Allowed[] | undefined },
): void;
export function assertCompatible(
  published: unknown,
  next: Contract,
  options?: { readonly allowBreaking?: unknown },
): void {
  const { allowBreaking = [] } = options ?? {};
  if (!Array.isArray(allowBreaking))
    throw new TypeError(`options.allowBreaking must be an array, received ${typeof allowBreaking}`);
  const oldEntries = isContract(published) ? getEntries(published) : readDescription(published);
  const nextEntries = new Map(getEntries(next).map((entry) => [entry.code, entry]));
  const breaksByCode = new Map(
    oldEntries.map((old) => [old.code, findEntryBreaks(old, nextEntries.get(old.code))]),
  );
  const diagnostics = [
    ...[...breaksByCode].flatMap(([code, breaks]) =>
      allowBreaking.includes(code) ? [] : breaks.map((text) => `${code} ${text}`),
    ),
    ...allowBreaking.flatMap((code: string) =>
      breaksByCode.get(code)?.length ? [] : `${code} has no breaking change; remove it from allowBreaking`,
    ),
  ];
  if (diagnostics.length > 0) throw new TypeError(diagnostics.sort().join("\n"));
}
