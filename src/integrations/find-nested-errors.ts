import { isObject } from "../core/foreign-error.ts";
import { isError } from "../core/is-error.ts";

/** An error may reference an entire request or a large array, so the traversal is bounded. */
const MAX_MEMBERS = 10_000;
/** Built-in classes that cannot contain an error. */
const LEAF_TAG =
  /^\[object (?:Date|RegExp|URL(?:SearchParams)?|Headers|\w*ArrayBuffer|Blob|File|Temporal\.\w+)\]$/;

/**
 * Returns the errors reachable from `root`. Returns `undefined` if that is unknown, because the search reached its
 * bound or found a container that it cannot read.
 */
export function findNestedErrors(root: object): Error[] | undefined {
  /** Each object, and whether it is inside a nested error. */
  const seen = new Map([[root, false]]);
  let memberCount = 0;
  for (const [value, isInsideError] of seen) {
    const members = getMembers(value, isInsideError);
    if (!members) return undefined;
    const isNestedError = isInsideError || (value !== root && isError(value));
    for (const member of members) {
      if (++memberCount > MAX_MEMBERS) return undefined;
      if (isObject(member) && !seen.has(member)) seen.set(member, isNestedError);
    }
  }
  return [...seen.keys()].slice(1).filter(isError);
}

function getMembers(value: object, isInsideError: boolean): Iterable<unknown> | undefined {
  const tag = Object.prototype.toString.call(value);
  if (Array.isArray(value) || tag === "[object Set]" || tag === "[object Map]")
    return value as Iterable<unknown>;
  if (isError(value)) {
    // These members of the built-in errors are not enumerable.
    const { cause, errors, error, suppressed } = value as Partial<AggregateError & SuppressedError>;
    return [cause, errors, error, suppressed, ...Object.values(value)];
  }
  const prototype = Object.getPrototypeOf(value) as object | null;
  // The prototype of a plain object, from any realm, has none of its own.
  if (!prototype || !Object.getPrototypeOf(prototype)) return Object.values(value);
  // An instance inside an exception is its socket or request. The exception is reported whatever that holds.
  if (isInsideError || ArrayBuffer.isView(value) || LEAF_TAG.test(tag)) return [];
  // A private field shows only through a getter. An instance with no readable member, such as a promise, is opaque.
  const getters = Object.entries(Object.getOwnPropertyDescriptors(prototype)).filter(
    ([, member]) => "get" in member,
  );
  const keys = [...Object.getOwnPropertyNames(value), ...getters.map(([key]) => key)];
  return keys.length > 0 ? keys.map((key): unknown => Reflect.get(value, key)) : undefined;
}
