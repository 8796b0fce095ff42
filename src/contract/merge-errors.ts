import { type Contract, getEntries, type Entry, isSameError, createContract } from "../core/entry.ts";
import type { RejectIfInvalid } from "../values/literal.ts";
import type { RaisedBy } from "./error-of.ts";
import type { IsCommon, IsSameDeclaration, DefinitionOf } from "./definition-of.ts";

/** The contract that `mergeErrors` returns. */
export type Merged<Contracts, All = unknown> = Contracts extends readonly [infer First, ...infer Rest]
  ? Merged<Rest, All & First>
  : Contracts extends readonly []
    ? { readonly [Code in keyof All]: All[Code] }
    : Contract;

/** Skips a contract whose codes are not literal types. */
type ConflictDiagnostic<Contracts, Before = {}> = Contracts extends readonly [infer First, ...infer Rest]
  ? string extends keyof First
    ? ConflictDiagnostic<Rest, Before>
    : Conflict<Before, First, keyof Before & keyof First> | ConflictDiagnostic<Rest, Before & First>
  : never;

/** Two subsets of one contract may share a code. Two declarations with different responses may not. */
type Conflict<A, B, Code extends keyof A & keyof B> = Code extends string
  ? IsSameDeclaration<NonNullable<A[Code]>, NonNullable<B[Code]>> extends true
    ? never
    : IsSameResponse<
          ResponseFields<NonNullable<A[Code]>, Code>,
          ResponseFields<NonNullable<B[Code]>, Code>
        > extends true
      ? never
      : `${Code} is declared twice`
  : never;

type IsSameResponse<A, B> = [A, B] extends [B, A] ? true : false;

/** The parts of an entry that determine its response. A description or an explicit default has no effect. */
type ResponseFields<
  Constructor,
  Code,
  Declaration extends { definition: unknown; domain: unknown } = DefinitionOf<Constructor>,
> = {
  error: RaisedBy<Constructor>;
  domain: Declaration["domain"];
  common: IsCommon<Constructor>;
  // With `Omit`, TypeScript 5.9 would compare the two whole entries.
  fields: {
    [
      Key in Exclude<
        keyof Declaration["definition"],
        "description" | "deprecated" | "status" | "close" | "common"
      >
    ]: Declaration["definition"][Key];
  };
  close: Declaration["definition"] extends { readonly close: infer Close extends { readonly code: number } }
    ? [Close["code"], Close extends { readonly reason: infer Reason } ? Reason : Code]
    : undefined;
};

/**
 * Merges `contracts` into one. Each code keeps its domain, and may be declared only once.
 *
 * @example
 * const Api = mergeErrors(Accounts, Orders);
 */
export function mergeErrors<Contracts extends readonly Contract[]>(
  this: RejectIfInvalid<ConflictDiagnostic<Contracts>>,
  ...contracts: Contracts
): Merged<Contracts>;
export function mergeErrors(...contracts: Contract[]): Contract {
  const entries = new Map<string, Entry>();
  for (const entry of contracts.flatMap(getEntries)) {
    const existing = entries.get(entry.code);
    if (existing && !isSameDeclaration(entry, existing))
      throw new TypeError(`${entry.code} is declared twice`);
    entries.set(entry.code, entry);
  }
  return createContract(contracts.flatMap((contract) => Object.entries(contract)));
}

function isSameDeclaration(entry: Entry, other: Entry): boolean {
  const serializeResponse = ({ message, httpStatus, close, common }: Entry): string =>
    JSON.stringify([message, httpStatus, close, !!common]);
  return isSameError(entry, other) && serializeResponse(entry) === serializeResponse(other);
}
