import type { ErrorData, Scalar } from "../core/error-data.ts";

/** The data type of the definition `E`, or `undefined` if it has no `data`. */
export type DataOf<E> = E extends {
  readonly data: { readonly "~standard": { readonly types?: { readonly output: infer Data } | undefined } };
}
  ? Data extends ErrorData
    ? Data
    : DeclaredKeysOnly<Data>
  : undefined;

/** `Value` with only its declared keys. The type of a loose object allows others, but they are never sent. */
export type DeclaredKeysOnly<Value> = Value extends Scalar
  ? Value
  : Value extends readonly (infer Item)[]
    ? Value extends unknown[]
      ? DeclaredKeysOnly<Item>[]
      : readonly DeclaredKeysOnly<Item>[]
    : { [Key in keyof Value as string extends Key ? never : Key]: DeclaredKeysOnly<Value[Key]> };
