// The errors with which one route may fail, as a type and as a function.
import { type Contract, getEntries, isContract } from "../core/entry.ts";
import type { IsCommon } from "./definition-of.ts";
import { pickErrors } from "./pick-errors.ts";

/** The codes of the entries of `C` that have `common: true`. */
export type CommonCode<C> = { [Code in keyof C]-?: IsCommon<C[Code]> extends true ? Code : never }[keyof C];

export interface RouteErrors {
  /** The route's own codes, and the common ones. */
  readonly contract: Contract;
  /** The contract that they were picked from. It sets the HTTP status of built-in codes. */
  readonly parentContract: Contract;
}

/** Without this, declaring every route of a service would take time in the product of its routes and its codes. */
const commonCodesByContract = /* @__PURE__ */ new WeakMap<Contract, readonly string[]>();

/** @param caller The public function, which an error message names. */
export function createRouteErrors(caller: string, contract: unknown, codes: readonly string[]): RouteErrors {
  if (!isContract(contract))
    throw new TypeError(
      `${caller} needs a contract, or options whose contract is set, received ${typeof contract}`,
    );
  const commonCodes =
    commonCodesByContract.get(contract) ??
    getEntries(contract).flatMap(({ code, common }) => (common ? [code] : []));
  if (Object.isFrozen(contract)) commonCodesByContract.set(contract, commonCodes);
  return { contract: pickErrors(contract, ...codes, ...commonCodes) as Contract, parentContract: contract };
}
