import { resolveError, reportSecondaryError } from "../error-handler/resolve-error.ts";
import { createMaskedError, unwrapPublicError } from "../error-handler/mask-error.ts";
import type { RequestContext } from "../error-handler/error-classifier.ts";
import { type ForeignError, isObject } from "../core/foreign-error.ts";
import { getEntry } from "../core/entry.ts";
import { copyError, getRecord, type PublicError } from "../core/public-error.ts";
import { getResponseStatus } from "../core/record.ts";
import { getBuiltInCode } from "../error-handler/framework-error.ts";
import { assertNotPromise } from "../core/thenable.ts";
import { tryOrUndefined } from "../core/try-or-undefined.ts";
import { isIntegerInRange } from "../values/is-integer-in-range.ts";
import { createPassThroughError, repeatsNestedMessage } from "../integrations/pass-through.ts";
import type { ProblemOptions } from "./problem.ts";

/** Options of every function that responds with a problem document. Only `onError` is required. */
export interface HttpOptions extends ProblemOptions {
  /**
   * For an application with its own error classes: return true to keep the 4xx status, message and code of `thrown`,
   * or return the 4xx status if the class has it in an unusual member. Match specific classes, because an SDK's error also has a status.
   */
  readonly passThrough?: ((thrown: unknown) => boolean | number) | undefined;
}

/** Returns the error for an HTTP response, and reports it if required. */
export function resolveHttpError(
  thrown: unknown,
  options: HttpOptions | undefined,
  context: RequestContext,
): PublicError {
  const convertError = options?.passThrough && (() => applyPassThrough(thrown, options, context));
  return resolveError(thrown, options, context, convertError);
}

function applyPassThrough(
  thrown: unknown,
  options: HttpOptions,
  { classifiers, route }: RequestContext,
): PublicError | undefined {
  // If a getter throws, the value is masked like any other exception.
  const isEligible = tryOrUndefined(
    () =>
      isObject(thrown) &&
      !unwrapPublicError(thrown, classifiers) &&
      !repeatsNestedMessage(thrown, classifiers),
  );
  if (!isEligible) return undefined;
  let result: unknown;
  try {
    result = options.passThrough?.(thrown);
    assertNotPromise(result, "passThrough must not be asynchronous");
  } catch (failure) {
    reportSecondaryError(options, createMaskedError("INTERNAL", failure));
    return undefined;
  }
  const status = isIntegerInRange(result, 400, 499) ? result : undefined;
  if (result !== true && !status) return undefined;
  const error = tryOrUndefined(() =>
    createPassThroughError(thrown as ForeignError, classifiers, options, status),
  );
  if (!error || !route || options.format || !getEntry(route.errors.contract, error.code)?.data) return error;
  // The client's types promise data with this code, and `thrown` has none.
  const record = getRecord(error);
  return copyError(error, { body: { ...record.body, code: getBuiltInCode(getResponseStatus(record)) } });
}
