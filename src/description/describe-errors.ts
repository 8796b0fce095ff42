// A contract as plain JSON. Users commit it, so every later release must still read versions 1 and 2.
import {
  type Contract,
  type DataKey,
  getEntries,
  type Entry,
  isNested,
  type ValueShape,
} from "../core/entry.ts";
import { resolveHttpStatus } from "../core/http-status.ts";
import type { Status } from "../core/status.ts";

/** The result of `describeErrors`: everything that a client relies on, with the messages and descriptions. */
export interface ContractDescription {
  /** 2 if any data has an array, an object or a key that is both optional and nullable, or is not written in valibot. */
  readonly version: 1 | 2;
  /** Each error by its code. */
  readonly errors: Readonly<Record<string, ErrorDescription>>;
}

/** One error in a `ContractDescription`. */
export interface ErrorDescription {
  readonly domain: string;
  readonly status: Status;
  readonly httpStatus: number;
  /** The message template, with its placeholders. */
  readonly message: string;
  readonly description?: string | undefined;
  readonly deprecated?: string | undefined;
  readonly close?: { readonly code: number; readonly reason: string } | undefined;
  /** The library whose JSON Schema names the checks of `data`. It is absent for valibot. */
  readonly library?: string | undefined;
  /** Each key of `data` by its name. */
  readonly data?: Readonly<Record<string, KeyDescription>> | undefined;
}

/** One key of `data` in an `ErrorDescription`, or the items of an array. */
export interface KeyDescription extends Pick<ValueShape, "optional" | "nullable" | "checks"> {
  /** `picklist` also represents a literal, an enum and a union of them. */
  readonly type: "string" | "number" | "boolean" | "picklist" | "array" | "object";
  /** The options of a `picklist`. */
  readonly options?: ValueShape["options"] | undefined;
  /** The items of an `array`. */
  readonly items?: KeyDescription | undefined;
  /** Each key of an `object` by its name. */
  readonly keys?: Readonly<Record<string, KeyDescription>> | undefined;
}

/**
 * Returns `contract` as plain JSON in a stable order. Commit it, so that `assertCompatible` can check later versions.
 *
 * @example
 * writeFileSync("errors.json", JSON.stringify(describeErrors(Shop), null, 2));
 */
export function describeErrors(contract: Contract): ContractDescription {
  const entries = getEntries(contract);
  return {
    version: entries.some(needsVersion2) ? 2 : 1,
    errors: toSortedObject(entries.map((entry) => [entry.code, describeEntry(entry)])),
  };
}

function needsVersion2({ data }: Entry): boolean {
  return !!(data?.library || data?.keys.some((key) => isNested(key) || (key.optional && key.nullable)));
}

function describeEntry(entry: Entry): ErrorDescription {
  const { domain, status, message, description, deprecated, close, data } = entry;
  return {
    domain,
    status,
    httpStatus: resolveHttpStatus(entry),
    message: message.text,
    ...(description !== undefined && { description }),
    ...(deprecated !== undefined && { deprecated }),
    ...(close && { close: { code: close.code, reason: close.reason.text } }),
    ...(data?.library && { library: data.library }),
    ...(data && { data: describeKeys(data.keys) }),
  };
}

function describeKeys(keys: readonly DataKey[]): Record<string, KeyDescription> {
  return toSortedObject(keys.map((key) => [key.name, describeValue(key)]));
}

function describeValue(shape: ValueShape): KeyDescription {
  const { type, options, optional, nullable, checks, items, keys } = shape;
  return {
    type: type === "struct" ? "object" : type,
    ...(type === "picklist" && { options: [...options] }),
    optional,
    nullable,
    checks: [...checks],
    ...(items && { items: describeValue(items) }),
    ...(keys && { keys: describeKeys(keys) }),
  };
}

/** Sorts by UTF-16 code units, so that the order does not depend on the locale. */
function toSortedObject<T>(members: (readonly [string, T])[]): Record<string, T> {
  return Object.fromEntries(members.sort(([a], [b]) => (a < b ? -1 : 1)));
}
