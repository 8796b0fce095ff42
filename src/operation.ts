import { isAllowedByContract, createMaskedError, unwrapPublicError } from "./error-handler/mask-error.ts";
import type { ErrorOf } from "./contract/error-of.ts";
import type { BuiltInCode } from "./core/built-in.ts";
import { type Contract, getEntries } from "./core/entry.ts";
import type { AnyResult, Hinted } from "./core/contextual-result.ts";
import { isPublicError, type PublicError, getRecord } from "./core/public-error.ts";
import { wasReceived } from "./core/record.ts";
import type { StageError } from "./core/stage-error.ts";
import { isThenable } from "./core/thenable.ts";
import type { RejectIfInvalid } from "./values/literal.ts";
import { connectClassifier } from "./integrations/connect.ts";

/** The result of `operation`: the function, with errors removed from its return type, and its contract. */
export interface Operation<C extends Contract, Args extends unknown[], Result> {
  (...args: Args): Result;
  readonly contract: C;
}

/** A function's result without the errors that it may return. */
export type WithoutErrors<Result> = 0 extends 1 & Result
  ? Result
  : Result extends PromiseLike<infer Value>
    ? Promise<Exclude<Value, PublicError>>
    : Exclude<Result, PublicError>;

/** Built-in codes and the errors of other boundaries belong to no operation, so they pass here as they do in adapters. */
type UndeclaredErrorDiagnostic<Returned, C extends Contract> = unknown extends Returned
  ? never
  : Returned extends StageError<"action", string>
    ? Returned extends ErrorOf<C> | { readonly code: BuiltInCode }
      ? never
      : `${string extends Returned["code"] ? "an error with an unknown code" : Returned["code"]} is not in the operation's contract`
    : never;

/**
 * Enforces `contract` on `fn`. Returning an error outside the contract does not compile, and throwing one
 * masks it. A returned error is thrown, so the caller receives only the value.
 *
 * @example
 * const join = operation(Join, async (room: string) => {
 *   const seat = await findSeat(room);
 *   return isPublicError(seat) ? seat : seat.number;
 * }); // (room: string) => Promise<number>
 */
export function operation<
  C extends Contract,
  Args extends unknown[],
  Expected,
  Result extends NoInfer<Expected> | AnyResult,
>(
  this: RejectIfInvalid<UndeclaredErrorDiagnostic<Awaited<Result>, C>>,
  contract: C,
  fn: (...args: Args) => Result,
): Operation<C, Args, Hinted<WithoutErrors<Result>, Expected>>;
export function operation(contract: Contract, fn: (...args: unknown[]) => unknown): unknown {
  getEntries(contract);
  if (typeof fn !== "function")
    throw new TypeError(`operation: fn must be a function, received ${typeof fn}`);

  function rethrowError(thrown: unknown): never {
    const error = unwrapPublicError(thrown, [connectClassifier]);
    const record = error && getRecord(error);
    throw record && !wasReceived(record) && !isAllowedByContract(contract, record)
      ? createMaskedError("INTERNAL", error)
      : thrown;
  }

  function unwrapResult(value: unknown): unknown {
    return isPublicError(value) ? rethrowError(value) : value;
  }

  /** A streaming handler runs, and so fails, only while its generator is iterated. */
  async function* wrapGenerator(generator: AsyncGenerator): AsyncGenerator {
    try {
      return unwrapResult(yield* generator);
    } catch (thrown) {
      rethrowError(thrown);
    }
  }

  function runOperation(this: unknown, ...args: unknown[]): unknown {
    let result: unknown;
    try {
      result = fn.apply(this, args);
    } catch (thrown) {
      rethrowError(thrown);
    }
    if (isThenable(result)) return Promise.resolve(result).then(unwrapResult, rethrowError);
    return isAsyncGenerator(result) ? wrapGenerator(result) : unwrapResult(result);
  }

  return Object.assign(runOperation, { contract });
}

function isAsyncGenerator(value: unknown): value is AsyncGenerator {
  const tagged = value as { [Symbol.toStringTag]?: unknown } | null | undefined;
  return tagged?.[Symbol.toStringTag] === "AsyncGenerator";
}
