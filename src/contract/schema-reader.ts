// The interface between the data rule and a schema library, and the diagnostics for unsupported schemas.

export const NOT_AN_OBJECT =
  "must be the schema of an object, in valibot or with Standard JSON Schema, as in zod 4 and ArkType";
export const HAS_TRANSFORM =
  "cannot have a transform, default or fallback; compute the value before raising the error";
export const IS_ASYNC = "cannot be asynchronous";
export const IS_RECORD = "cannot be a record; use an array of objects";
export const TOO_DEEP = "cannot be recursive, or more than 5 arrays and objects deep";
export const REQUIRED_UNDEFINED = "can be undefined only as an optional key";
export const UNSUPPORTED_TYPE = "must be one of string, number, boolean, literals, array and object";

/** One possible type of a value. A union or a nullable value has several. */
export interface Alternative<Node> {
  /** A `ValueShape` type, `null` or `undefined`. Any other name is rejected. */
  readonly type: string;
  /** Each check as a string, or `undefined` for a custom check function or a brand. */
  readonly checks: readonly (string | undefined)[];
  readonly options?: readonly unknown[] | undefined;
  readonly items?: Node | undefined;
  readonly keys?: readonly (readonly [name: string, value: Node, optional: boolean])[] | undefined;
}

/** Reads one level of a schema. `reject` throws a `TypeError` that names the path of `node`. */
export type SchemaReader<Node> = (node: Node, reject: (diagnostic: string) => never) => Alternative<Node>[];
