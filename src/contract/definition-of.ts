import type { Raise } from "./raise.ts";

/** The definition and domain in a constructor's type: `unknown` and `string` for an explicit annotation. */
export type DefinitionOf<Constructor> =
  Constructor extends Raise<
    infer _Code,
    infer _Status,
    infer _Data,
    infer Definition,
    infer Domain,
    infer _HttpStatus
  >
    ? { definition: Definition; domain: Domain }
    : { definition: unknown; domain: string };

/** Whether two constructors have identical types and definitions. */
export type IsSameDeclaration<A, B> = [A, B, DefinitionOf<A>, DefinitionOf<B>] extends [
  B,
  A,
  DefinitionOf<B>,
  DefinitionOf<A>,
]
  ? true
  : false;

/** Whether the constructor's entry has `common: true`. */
export type IsCommon<Constructor> = DefinitionOf<Constructor>["definition"] extends { readonly common: true }
  ? true
  : false;
