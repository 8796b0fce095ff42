// A callback's literals are widened unless it has a contextual type. These types supply one without enforcing it.

/** Like `unknown`, but it does not absorb the other members of a union. */
export type AnyResult = {} | null | undefined | void;

/**
 * Always equals `Result`. Referencing `Expected` makes the compiler infer it from the contextual return type.
 * An `Expected` of `any`, which tRPC supplies, is excluded, because it would absorb `Result`.
 *
 * @private Not for users. It is exported only so that emitted declarations can name it, and may change in any release.
 */
export type Hinted<Result, Expected> = Result | (0 extends 1 & Expected ? never : Expected & Result);
