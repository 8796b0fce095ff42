import { maskError } from "../error-handler/mask-error.ts";
import { type Contract, getContract, type ContractOption } from "../core/entry.ts";
import { getRecord } from "../core/public-error.ts";
import { HTTP_CLASSIFIERS } from "../integrations/classifiers.ts";
import { type Problem, createProblem } from "../wire/problem.ts";

/**
 * Returns the problem document for any `thrown` value, for a framework that builds its own responses.
 * It never throws, and it reports nothing: pass it the result of `handleError`, or prefer `toResponse`.
 *
 * @example
 * const problem = toProblem(handleError(thrown, { contract: Shop, onError }));
 */
export function toProblem(thrown: unknown, contract?: Contract | ContractOption): Problem {
  const error = maskError(thrown, { contract: getContract(contract) }, { classifiers: HTTP_CLASSIFIERS });
  return createProblem(getRecord(error));
}
