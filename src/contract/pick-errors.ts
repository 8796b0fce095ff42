import { type Contract, createContract } from "../core/entry.ts";
import { isErrorCode } from "../values/error-code.ts";

/** The contract that `pickErrors` returns. A code that may be absent from `Codes` is an optional member. */
export type Picked<C, Codes extends readonly (keyof C)[]> = [Codes[number]] extends [DefiniteCodes<Codes>]
  ? Pick<C, Codes[number]>
  : Pick<C, DefiniteCodes<Codes> & keyof C> & Partial<Pick<C, Codes[number]>>;

/** The codes that have a fixed index in `Codes` and are not unions. */
type DefiniteCodes<Codes, Index = keyof Codes> = Index extends keyof Codes & `${number}`
  ? NonUnion<Codes[Index]>
  : never;

type NonUnion<Code, All = Code> = Code extends unknown ? ([All] extends [Code] ? Code : never) : never;

/**
 * Returns the subset of `contract` for one operation. As a return type, its `ErrorOf` rejects the other errors. As an
 * adapter's `contract`, it masks them when they are thrown.
 *
 * @example
 * const Join = pickErrors(Chat, "ROOM_FULL", "BANNED");
 */
export function pickErrors<C extends Contract, Codes extends (keyof C & string)[]>(
  contract: C,
  ...codes: Codes
): Picked<C, Codes>;
export function pickErrors(contract: Contract, ...codes: string[]): Contract {
  return createContract(
    codes.map((code) => {
      if (!isErrorCode(code)) throw new TypeError("codes must be valid error codes");
      const raise = contract[code];
      if (!raise) throw new TypeError(`${code} is not in the contract`);
      return [code, raise];
    }),
  );
}
