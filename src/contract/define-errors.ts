import type { BuiltInCode, DefaultStatus } from "../core/built-in.ts";
import { type Contract, createContract } from "../core/entry.ts";
import type { HttpStatusByStatus, StatusFromHttp } from "../core/http-status.ts";
import type { Status } from "../core/status.ts";
import type { ConsistsOf, LongerThan } from "../values/characters.ts";
import { getErrorCodeIssue } from "../values/error-code.ts";
import type { ForbidAny, RejectIfInvalid, LiteralKey } from "../values/literal.ts";
import type { PrintableAscii } from "../values/tables.ts";
import type { DataOf } from "./data-of.ts";
import { createEntry } from "./entry-rule.ts";
import { createConstructor, type Raise } from "./raise.ts";
import type { CheckedEntries, Definitions } from "./table-rule.ts";

/** The contract that `defineErrors` returns for `Entries`. Use it as the return type of a wrapper function. */
export type ContractOf<Entries, Domain = string> =
  // This condition is always true. It proves that the result is a `Contract` even when `Entries` is generic.
  Constructors<Entries, Domain> extends infer Result extends Contract ? Result : never;

/**
 * One constructor for each entry of a table.
 *
 * @private Not for users. It is exported only so that emitted declarations can name it, and may change in any release.
 */
export type Constructors<Entries, Domain> = {
  readonly [Code in keyof Entries]: Raise<
    Code & string,
    EntryStatus<Code, Entries[Code]>,
    DataOf<Entries[Code]>,
    Entries[Code],
    Domain,
    EntryHttpStatus<Code, Entries[Code]>
  >;
};

/** wirefault may send a built-in code with a more specific status than the declared one, such as 413. */
type EntryHttpStatus<Code, E> = Code extends BuiltInCode
  ? number
  : E extends { readonly httpStatus: number }
    ? E["httpStatus"]
    : HttpStatusByStatus<EntryStatus<Code, E>>;

type EntryStatus<Code, E> = E extends { readonly status: Status }
  ? E["status"]
  : E extends { readonly httpStatus: number }
    ? StatusFromHttp<`${E["httpStatus"]}`>
    : DefaultStatus<Code>;

const INVALID_DOMAIN = "domain must be at most 253 characters of printable ASCII, with no space";

/** Only a literal is checked at compile time. `defineErrors` checks any other domain at run time. */
type DomainDiagnostic<Domain extends string> = Domain extends LongerThan[253]
  ? typeof INVALID_DOMAIN
  : {} extends LiteralKey<Domain>
    ? never
    : ConsistsOf<Domain, Exclude<PrintableAscii, " ">> extends true
      ? never
      : typeof INVALID_DOMAIN;

/** The options of `defineErrors`. */
export interface ContractOptions<Domain extends string = string> {
  /** Distinguishes this service's codes from another's over gRPC, such as `chat.example.com`. */
  readonly domain?: (RejectIfInvalid<DomainDiagnostic<Domain>> & Domain) | undefined;
  /** Captures a stack trace for every error of the contract, which makes raising one about ten times slower. */
  readonly stacks?: boolean | undefined;
}

/**
 * Declares the errors that a service responds with, and returns a constructor for each code. Share the result with
 * clients, which pass it to `decodeError` and `matchError`.
 *
 * @example
 * const Shop = defineErrors({ CARD_DECLINED: { message: "The card was declined.", httpStatus: 402 } });
 * throw Shop.CARD_DECLINED();
 */
export function defineErrors<const Entries extends Definitions, Domain extends string = "">(
  this: ForbidAny<Entries[keyof Entries], "as const">,
  entries: CheckedEntries<Entries>,
  options?: ContractOptions<Domain>,
): ContractOf<Entries, Domain>;
export function defineErrors(
  entries: object,
  { domain = "", stacks = false }: { domain?: unknown; stacks?: unknown } = {},
): object {
  if (typeof domain !== "string" || !/^[!-~]{0,253}$/.test(domain)) throw new TypeError(INVALID_DOMAIN);
  return createContract(
    Object.entries(entries).map(([code, definition], index) => {
      const issue = getErrorCodeIssue(code);
      if (issue) throw new TypeError(`entry ${index + 1}: ${issue.message}`);
      try {
        return [code, createConstructor(createEntry(code, definition, domain), stacks === true)];
      } catch (thrown) {
        throw new TypeError(`${code}: ${(thrown as Error).message}`, { cause: thrown });
      }
    }),
  );
}
