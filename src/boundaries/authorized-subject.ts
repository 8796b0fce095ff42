import { createBuiltInError } from "../core/create-built-in-error.ts";
import { assertNotPromise } from "../core/thenable.ts";
import type { ValidOr } from "../values/literal.ts";

type PromiseDiagnostic<T> = unknown extends T
  ? never
  : T extends PromiseLike<unknown>
    ? "the identity is a promise; await it first"
    : never;

type NotAPromise = (object & { readonly then?: undefined }) | string | number | boolean | null | undefined;

/**
 * Returns `identity` if it is present, and throws the guard rejection `UNAUTHENTICATED` for `null`,
 * `undefined`, `false` and `""`. Call it on the result of your own lookup: it verifies no credential.
 *
 * @example
 * const user = authorizedSubject(await findUser(token));
 */
export function authorizedSubject<T>(
  // The compiler cannot resolve `ValidOr` for a generic `identity`, so `NotAPromise` accepts that case.
  identity: T & NoInfer<ValidOr<PromiseDiagnostic<T>, unknown> | NotAPromise>,
): Exclude<T, null | undefined | false | "">;
export function authorizedSubject(identity: unknown): unknown {
  if (identity === null || identity === undefined || identity === false || identity === "") {
    throw createBuiltInError("UNAUTHENTICATED", undefined, { stage: "guard" });
  }
  assertNotPromise(identity, "the identity is a promise; await it first");
  return identity;
}
