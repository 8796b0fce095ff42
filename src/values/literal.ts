// Shared types for compile-time rules. A rule evaluates to `never` for a valid literal, or else to a diagnostic string.
// Each brand's key is a string, so that two installed copies agree on it. Its leading space hides it from completions.

declare const diagnostic: unique symbol;

/**
 * A compile error. `Diagnostic` describes what to change. It is an interface because a string literal parameter type
 * would accept the diagnostic itself as an argument.
 */
export interface Invalid<Diagnostic extends string> {
  readonly [diagnostic]: Diagnostic;
}

/** `T` if `Diagnostic` is `never`, and otherwise the compile error. */
export type ValidOr<Diagnostic extends string, T> = [Diagnostic] extends [never]
  ? T
  : Invalid<Expanded<Diagnostic>>;

/**
 * `unknown` if `Diagnostic` is `never`, and otherwise the compile error. Unlike `ValidOr`, it accepts generic code,
 * whose diagnostic is deferred: nothing is assignable to a deferred conditional type, but an indexed access is checked
 * against its possible keys. The key `never` selects nothing, which leaves only the compile error.
 */
export type RejectIfInvalid<Diagnostic extends string> =
  Invalid<Expanded<Diagnostic>> | { valid: unknown }[[Diagnostic] extends [never] ? "valid" : never];

/** Rebuilds a union of diagnostics, so that the compiler prints their strings and not the rule's alias. */
type Expanded<Diagnostic> = (Diagnostic extends unknown ? [Diagnostic] : never)[0] & string;

/** `ValidOr` for a value that must be a literal. `any` maps to `never`, the only type that rejects it. */
export type Checked<T, Diagnostic extends string> = [Diagnostic] extends [never]
  ? T
  : unknown extends T
    ? never
    : Invalid<Expanded<Diagnostic>>;

/**
 * `{} extends LiteralKey<T>` tests that `T` is not a literal. Only a literal produces a required key: `string`,
 * template types, `any` and third-party brands produce an index signature or nothing.
 */
export type LiteralKey<T extends PropertyKey> = { [Key in T]: 0 };

/**
 * Rejects a call with an argument of type `any`. Use it as the `this` type, because a parameter type cannot reject
 * `any` with a diagnostic. It is an indexed access, not a conditional type, so a generic `T` uses its constraint.
 *
 * - For `"a"`, the key is `"typed"`, which selects `unknown`, so the call compiles.
 * - For `any`, the key is `any`, which selects the index signature, a compile error.
 */
export type ForbidAny<T, Suggestion extends string> = ThisTypes<Suggestion>[((T | 0) & Typed)["kind"]];

interface Typed {
  kind: "typed";
}

interface ThisTypes<Suggestion extends string> {
  typed: unknown;
  [any: number]: Invalid<`an argument has type any; pass a literal, or use ${Suggestion}`>;
}
