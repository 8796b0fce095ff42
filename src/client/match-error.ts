import type { AnyResult, Hinted } from "../core/contextual-result.ts";
import { getRecord } from "../core/public-error.ts";
import type { DeclaredError } from "../core/stage-error.ts";
import type { RejectIfInvalid } from "../values/literal.ts";
import type { UndeclaredError } from "./from-wire.ts";

/** No value has this key. It lets `matchError` infer the result type from `Arms` where the errors are generic. */
declare const result: unique symbol;

/** The arms that `matchError` takes for the errors `E`: one for each code, and `unknown` if an error may be undeclared. */
export type Arms<E, Result = unknown> = {
  readonly [Member in E as Member extends DeclaredError ? Member["code"] : "unknown"]: (
    error: Member,
  ) => Result;
} & OptionalArms<Result>;

/**
 * The part of `Arms` that does not depend on the errors.
 *
 * @private Not for users. It is exported only so that emitted declarations can name it, and may change in any release.
 */
export interface OptionalArms<Result> {
  readonly unknown?: (error: UndeclaredError) => Result;
  readonly [result]?: Result;
}

type CodeOf<E> = E extends DeclaredError ? E["code"] : never;

type DeadArmDiagnostic<Code> = `${Code & string} is not in the contract, so its arm would never run`;

/**
 * The return type of an arm of `matchError`.
 *
 * @private Not for users. It is exported only so that emitted declarations can name it, and may change in any release.
 */
export type ResultOf<Arm> = Arm extends (error: never) => infer Result ? Result : never;

/**
 * Calls the arm for `error.code` and returns its result. A missing arm does not compile.
 * A decoded error also needs an `unknown` arm, because a newer server may send any code.
 *
 * @example
 * const text = matchError(decodeError(Join, json), {
 *   ROOM_FULL: ({ data }) => `All ${data.limit} seats are taken.`,
 *   BANNED: () => "Goodbye.",
 *   unknown: ({ message }) => message,
 * });
 */
export function matchError<
  E extends DeclaredError | UndeclaredError,
  Expected,
  Input extends Arms<E, NoInfer<Expected> | AnyResult>,
  Promised = unknown,
>(
  // This check is on `this`, because in the type of `arms` it would be instantiated again for every arm.
  this: RejectIfInvalid<DeadArmDiagnostic<Exclude<keyof Input, CodeOf<E> | "unknown">>>,
  error: E,
  arms: Input & { readonly [result]?: Promised },
): Hinted<ResultOf<Input[keyof Input & string]> & NoInfer<Promised>, Expected>;
export function matchError(
  error: unknown,
  arms: Readonly<Record<string, (error: unknown) => unknown>>,
): unknown {
  const entry = getRecord(error)?.origin.entry;
  const arm = (entry && arms[entry.code]) ?? arms["unknown"];
  if (!arm) throw new TypeError("matchError needs an unknown arm");
  return arm(error);
}
