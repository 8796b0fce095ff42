// The low-level form of a contract: constructors, each of which holds its entry as plain data.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { CloseCode } from "../values/close-code.ts";
import type { ErrorData } from "./error-data.ts";
import type { DeclaredError } from "./stage-error.ts";
import type { Status } from "./status.ts";

/** Any contract made by `defineErrors`, `pickErrors` or `mergeErrors`. Use it to constrain your own generics. */
export type Contract = { readonly [code: string]: (options: never) => DeclaredError };

export interface ContractOption {
  /** With a contract, an `action` error that is neither declared in it nor built in is masked. */
  readonly contract?: Contract | undefined;
}

/** A string with placeholders. The placeholder `names[i]` is between `words[i]` and `words[i + 1]`. */
export interface Template {
  readonly text: string;
  readonly words: readonly string[];
  readonly names: readonly string[];
}

export type PicklistOption = string | number | boolean;

/**
 * The client-visible shape of one value in `data`, independent of the schema library.
 * Installed copies compare shapes as JSON, so members must be created in this order, after a key's `name`.
 */
export interface ValueShape {
  /**
   * `picklist` also represents a literal, an enum and a union of them. An object is a `struct`, because an installed
   * 0.2 compares this with `typeof`, and would accept any object unchecked.
   */
  readonly type: "string" | "number" | "boolean" | "picklist" | "array" | "struct";
  /** A picklist's options, sorted as strings. */
  readonly options: readonly PicklistOption[];
  readonly optional: boolean;
  readonly nullable: boolean;
  /** Its checks, sorted, each a string such as `uuid` or `min_length(3)`. Custom function checks are omitted. */
  readonly checks: readonly string[];
  /** The shape of an array's items. */
  readonly items?: ValueShape | undefined;
  /** The keys of an object, sorted by name. */
  readonly keys?: readonly DataKey[] | undefined;
}

export interface DataKey extends ValueShape {
  readonly name: string;
}

export interface DataShape {
  readonly keys: readonly DataKey[];
  /** The valibot schema of each key, which runs that key's `checks`. */
  readonly schemas: Readonly<Record<string, StandardSchemaV1>>;
  /** Returns why `data` cannot be sent. Present, and run instead of `schemas`, only if they would miss a check. */
  readonly checkWhole?: ((data: ErrorData) => string | undefined) | undefined;
  /** The strings that have no brand, and no check except on their length. */
  readonly truncatableStrings?: ReadonlySet<ValueShape>;
  /** Returns `data` within its byte limit, or the issue. A description does not show brands, so its shape has none. */
  readonly truncate?: (data: ErrorData, keepsArrays: boolean) => ErrorData | string;
  /** The schema as it was written. A shape that was read from a description has none. */
  readonly schema?: StandardSchemaV1;
  /** The library whose JSON Schema defines the check names. It is absent for valibot, which is read directly. */
  readonly library?: string | undefined;
  /** Data whose strings and items total at most this many bytes of JSON always fits, and need not be measured. */
  readonly textBytes: number;
}

/** True for the shape of an array or an object. */
export function isNested({ items, keys }: Pick<ValueShape, "items" | "keys">): boolean {
  return !!(items ?? keys);
}

export interface Entry {
  readonly code: string;
  readonly domain: string;
  readonly status: Status;
  readonly httpStatus: number | undefined;
  readonly message: Template;
  readonly description: string | undefined;
  readonly deprecated?: string | undefined;
  /** Every declaration of the contract includes this entry. */
  readonly common?: boolean;
  readonly close: { readonly code: CloseCode; readonly reason: Template } | undefined;
  readonly data: DataShape | undefined;
}

/** The key of a constructor's entry. On a contract, the same key marks it as a contract. */
export const ENTRY: unique symbol = /* @__PURE__ */ Symbol.for("wirefault.entry.2");

type EntryHolder = { readonly [ENTRY]?: Entry } | undefined;

/** `code` must be a valid error code, so that it cannot name an inherited property. */
export function getEntry(contract: Contract, code: string): Entry | undefined {
  return (contract[code] as EntryHolder)?.[ENTRY];
}

export function createContract(constructors: Iterable<readonly [string, Contract[string]]>): Contract {
  return Object.freeze(Object.defineProperty(Object.fromEntries(constructors), ENTRY, { value: true }));
}

/** A copy made by spreading a contract has no `ENTRY` marker, and is identified by its constructors. */
export function isContract(value: unknown): value is Contract {
  if (typeof value !== "object" || value === null) return false;
  return (
    ENTRY in value ||
    Object.values(value).some((member: EntryHolder) => typeof member === "function" && ENTRY in member)
  );
}

/** A contract's entries, in declaration order. Throws a `TypeError` if `contract` is not a contract. */
export function getEntries(contract: Contract): Entry[] {
  const entries = isContract(contract) && Object.keys(contract).map((code) => getEntry(contract, code));
  if (entries && entries.every((entry) => entry !== undefined)) return entries;
  throw new TypeError("expected a contract from defineErrors, pickErrors or mergeErrors");
}

/** Reads the second argument of a converter, which is a contract or `{ contract }`. */
export function getContract(argument: Contract | ContractOption | undefined): Contract | undefined {
  return isContract(argument) ? argument : argument?.contract;
}

/** True when two entries of one code agree in domain, status and data. Their messages may differ. */
export function isSameError(entry: Entry, other: Entry | undefined): boolean {
  return entry === other || (other !== undefined && getIdentityKey(entry) === getIdentityKey(other));
}

function getIdentityKey({ domain, status, data }: Entry): string {
  return JSON.stringify([domain, status, data?.keys.map((key) => JSON.stringify(key)).sort()]);
}
