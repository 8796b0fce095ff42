import type { RaisedBy } from "../contract/error-of.ts";
import { type Contract, ENTRY, createContract } from "../core/entry.ts";
import { readDescription } from "../description/read-description.ts";
import type { Invalid } from "../values/literal.ts";

const CANNOT_RAISE =
  "a contract from contractFrom only decodes; to raise an error, import the contract itself";

/** The contract that `contractFrom` returns. It has the errors of `C`, but calling a constructor does not compile. */
export type DescribedContract<C> = {
  readonly [Code in keyof C]: (this: Invalid<typeof CANNOT_RAISE>, options?: unknown) => RaisedBy<C[Code]>;
};

/**
 * Creates a decode-only contract from the parsed JSON of `describeErrors`, so that a client ships no schema library.
 * Decoders check the keys, types and options of `data`, but not a schema's other checks.
 *
 * @throws A `TypeError` if `description` is invalid or has a newer version.
 * @example
 * import type { Shop } from "./shop.ts";
 * const ShopErrors = contractFrom<typeof Shop>(description);
 */
export function contractFrom<C extends Contract>(description: unknown): DescribedContract<C>;
export function contractFrom(description: unknown): Contract {
  return createContract(
    readDescription(description).map((entry) => {
      const throwOnRaise = (): never => {
        throw new TypeError(`${entry.code}: ${CANNOT_RAISE}`);
      };
      return [entry.code, Object.assign(throwOnRaise, { [ENTRY]: entry })];
    }),
  );
}
