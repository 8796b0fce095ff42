import { type Contract, getEntry, isSameError } from "../core/entry.ts";
import { getRecord } from "../core/public-error.ts";
import type { DeclaredError } from "../core/stage-error.ts";

/** The union of a contract's errors, or of those with the given codes. Use it as a return type. */
export type ErrorOf<C extends Contract, Code extends keyof C = keyof C> = RaisedBy<C[Code]>;

/**
 * The error that a constructor returns. Unlike `ReturnType`, it is an error type even for a generic contract.
 *
 * @private Not for users. It is exported only so that emitted declarations can name it, and may change in any release.
 */
export type RaisedBy<Raise> = Raise extends ((options: never) => infer E extends DeclaredError) ? E : never;

/**
 * Narrows `value` to the errors of `contract`, so that `switch (error.code)` narrows `data`. Returns false for an error
 * that was decoded from a close frame and therefore lacks its data.
 *
 * @example
 * if (isErrorOf(Chat, caught) && caught.code === "ROOM_FULL") console.log(caught.data.limit);
 */
export function isErrorOf<C extends Contract>(contract: C, value: unknown): value is ErrorOf<C> {
  const record = getRecord(value);
  const entry = record?.origin.entry;
  if (!entry || record.stage !== "action" || !isSameError(entry, getEntry(contract, entry.code)))
    return false;
  return !entry.data || record.origin.kind === "declared" || record.body.data !== undefined;
}
