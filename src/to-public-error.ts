import { maskError } from "./error-handler/mask-error.ts";
import { type Contract, getContract, type ContractOption } from "./core/entry.ts";
import type { PublicError } from "./core/public-error.ts";
import { HTTP_CLASSIFIERS } from "./integrations/classifiers.ts";

/**
 * Converts any caught value to an error that is safe for a client. An unexpected value becomes `INTERNAL`, with
 * `thrown` as its `source()`. Never throws and never reports: to respond to a client, use `handleError`.
 *
 * @param contract Also masks an `action` error that is neither declared in it nor built in.
 * @example
 * toPublicError(new Error("connect ECONNREFUSED")).code; // "INTERNAL"
 */
export function toPublicError(thrown: unknown, contract?: Contract | ContractOption): PublicError {
  return maskError(thrown, { contract: getContract(contract) }, { classifiers: HTTP_CLASSIFIERS });
}
