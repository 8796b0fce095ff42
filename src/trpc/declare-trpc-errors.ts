import { type CommonCode, createRouteErrors } from "../contract/route-errors.ts";
import type { BuiltInCode } from "../core/built-in.ts";
import type { Contract } from "../core/entry.ts";
import type { ForeignError } from "../core/foreign-error.ts";
import type { DeclaredError, ErrorJson } from "../core/stage-error.ts";
import { requireOnError } from "../error-handler/request-options.ts";
import { needsRawInput } from "./classify-trpc-error.ts";
import {
  createFormatter,
  type TrpcErrorShape,
  type TrpcFailure,
  type TrpcOptions,
} from "./trpc-error-formatter.ts";

/** The JSON of one code, whose `data` is present if its entry has data. */
export interface ErrorJsonOf<Code extends string, Data> extends Omit<ErrorJson<Code>, "data"> {
  readonly data: Data;
}

type EntryJson<Constructor> = Constructor extends ((options: never) => infer E extends DeclaredError)
  ? ErrorJsonOf<E["code"], E["data"]>
  : never;

/** The formatter that `declareTrpcErrors` returns. `C` is the procedure's contract. */
export interface TrpcDeclaration<C, Context> {
  (
    failure: TrpcFailure<Context>,
  ): TrpcErrorShape<EntryJson<C[keyof C]> | ErrorJsonOf<BuiltInCode, undefined>>;
  /** The procedure's own codes, and the contract's common ones. */
  readonly contract: C;
}

/**
 * Declares the errors of one procedure, as the formatter for its `.errors()`. Any code that is not among `codes`,
 * common or built in is masked and reported. With no `codes` it is the root's `errorFormatter`, which must be set too.
 *
 * @param codes The procedure's own codes. `wirefault check --fix` writes them.
 * @throws {TypeError} If `options` lacks `onError` or `contract`, or the contract lacks one of `codes`.
 * @example
 * const t = initTRPC.create({ errorFormatter: declareTrpcErrors(options) });
 * const buy = t.procedure.errors(declareTrpcErrors(options, "SOLD_OUT")).mutation(resolver);
 */
export function declareTrpcErrors<
  C extends Contract,
  Code extends keyof C & string = never,
  Context = unknown,
>(
  options: TrpcOptions<Context> & { readonly contract: C },
  ...codes: Code[]
): TrpcDeclaration<{ readonly [Key in Code | CommonCode<C>]: C[Key] }, Context>;
export function declareTrpcErrors(options: TrpcOptions<unknown>, ...codes: string[]): object {
  requireOnError(options, "declareTrpcErrors");
  const routeErrors = createRouteErrors("declareTrpcErrors", options.contract, codes);
  const formatError = createFormatter(options, routeErrors);

  function declaration(failure: TrpcFailure<unknown>): TrpcErrorShape | undefined {
    // Only the root's formatter gets the raw input, so a procedure's formatter delegates a failed parse to it.
    // Only the root's also gets `config`, which is private API, read from tRPC 11.37.
    const shouldDelegate = !("config" in failure) && needsRawInput(failure.error as unknown as ForeignError);
    return shouldDelegate ? undefined : formatError(failure);
  }

  return Object.assign(declaration, { contract: routeErrors.contract });
}
