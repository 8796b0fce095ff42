// Programs that would throw at run time must not compile, and valid programs must.
import { match } from "ts-pattern";
import * as v from "valibot";
import { type Arms, assertCompatible, type CheckedEntries, closeReason, type Contract, type ContractOf, type DecodedError, decodeError } from "wirefault";
import { defineErrors, type Definitions, type ErrorOf, isPublicError, matchError, mergeErrors, pickErrors, publicMessage, type Raise } from "wirefault";

declare const anyValue: any;
declare const flag: boolean;
declare const text: string;

const Chat = defineErrors({
  TEXT_REQUIRED: { message: "Empty." },
  ROOM_FULL: { message: "Full.", data: v.object({ room: v.string(), limit: v.number() }) },
  BANNED: { message: "Banned.", status: "permission_denied" },
});
const decoded = decodeError(Chat, null);

match(decoded).with({ code: "ROOM_FULL" }, (e) => e.data.limit); //! 'e.data' is possibly 'undefined'
match(decoded).with({ declared: true, code: "ROOM_FULL" }, (e) => e.data.limit);
if (decoded.code === "ROOM_FULL") String(decoded.data.limit); //! 'decoded.data' is possibly 'undefined'

pickErrors(Chat, flag ? "BANNED" : "TEXT_REQUIRED").BANNED(); //! Cannot invoke an object which is possibly 'undefined'
declare const codes: ("BANNED" | "TEXT_REQUIRED")[];
pickErrors(Chat, ...codes).BANNED(); //! Cannot invoke an object which is possibly 'undefined'
export const partial: Contract = pickErrors(Chat, "ROOM_FULL", ...codes);
pickErrors(Chat, "ROOM_FULL", ...codes).ROOM_FULL({ data: { room: "a", limit: 1 } });
pickErrors(Chat, ...(["BANNED", "TEXT_REQUIRED"] as const)).BANNED();
mergeErrors(pickErrors(Chat, ...codes), defineErrors({ A: { message: "x" } })).BANNED(); //! Cannot invoke an object which is possibly 'undefined'

defineErrors({}, { domain: "chat service" }); //! domain must be at most 253 characters of printable ASCII, with no space
defineErrors({}, { domain: text, stacks: true });
defineErrors(anyValue); //! an argument has type any
defineErrors({ A: anyValue }); //! an argument has type any
defineErrors({ A: { message: "x", status: anyValue } }); //! status must be a literal
defineErrors({ A: { message: "x", httpStatus: anyValue } }); //! httpStatus must be a literal
defineErrors({ A: { message: "x", data: anyValue } }); //! data must be the schema of an object
defineErrors({ A: { message: "x", close: anyValue } }); //! close needs a numeric code
defineErrors({ A: { message: "x", close: { code: anyValue } } }); //! close code must be a literal
defineErrors({ A: { message: "x", close: { code: 4000, reason: anyValue } } }); //! close reason must be
declare const table: Record<string, { message: "x" }>;
defineErrors(table); //! error code must be a literal
declare const optional: { message: "x"; status?: "not_found" };
defineErrors({ A: optional }); //! status must be a literal

const name = v.object({ name: v.string() });
defineErrors({ A: { message: publicMessage("Hello {name}"), data: name, close: { code: 4000, reason: closeReason("Bye {name}") } } });
defineErrors({ A: { message: publicMessage("Hello {nam}"), data: name } }); //! placeholder {nam} is not a key of data
defineErrors({ A: { message: flag ? "Hello {nam}" : "Hello" } }); //! placeholder {nam} is not a key of data
defineErrors({ A: { message: "x", close: { code: 4000, reason: flag ? "{" : "bye" } } }); //! the text has an unclosed {
enum Code { Gone = "GONE" }
enum Http { PaymentRequired = 402 }
export const declined: "failed_precondition" = defineErrors({ [Code.Gone]: { message: "x", httpStatus: Http.PaymentRequired } }).GONE().status;

// Wrappers.
export function defineAnnotated<const Entries extends Definitions>(entries: CheckedEntries<Entries>): ContractOf<Entries> {
  return defineErrors(entries, { domain: text });
}
export const defineInferred = <const Entries extends Definitions>(entries: CheckedEntries<Entries>) => defineErrors(entries, { domain: "ours" });
defineAnnotated({ A: { message: "x" } }).A();
defineInferred({ A: { message: "x" } }).A();
defineAnnotated({ a: { message: "x" } }); //! error code must start with a letter A-Z
export const extendChat = <const Entries extends Definitions>(entries: CheckedEntries<Entries>) => mergeErrors(Chat, defineErrors(entries));
extendChat({ A: { message: "x" } }).A();
export const defineInDomain = <Domain extends string>(domain: Domain) => defineErrors({ A: { message: "x" } }, { domain });
export const mergeWithChat = <C extends Contract>(contract: C) => mergeErrors(Chat, contract);
mergeWithChat(defineErrors({ A: { message: "x" } })).A();
export const mergeAll = <Contracts extends Contract[]>(...contracts: Contracts) => mergeErrors(...contracts);
mergeAll(Chat, defineErrors({ A: { message: "x" } })).BANNED();
export function formatError<C extends Contract>(contract: C, json: unknown, arms: Arms<DecodedError<C>, string>): string {
  return matchError(decodeError(contract, json), arms);
}
formatError(pickErrors(Chat, "BANNED"), null, { BANNED: () => "Goodbye.", unknown: (error) => error.code });
export const checkCompatible = <A extends Contract, B extends Contract>(a: A, b: B) => assertCompatible(a, b);

// matchError.
export const letter: "a" | "b" = matchError(decoded, { TEXT_REQUIRED: () => "a", ROOM_FULL: () => "a", BANNED: (_error) => "a", unknown: () => "b" });
export const mistyped: "a" = matchError(decodeError(pickErrors(Chat, "BANNED"), null), { BANNED: () => "a", unknown: () => "b" }); //! is not assignable to type '"a"'
declare const raised: ErrorOf<typeof Chat>;
export const mixed: number | string = matchError(raised, { TEXT_REQUIRED: () => "a", ROOM_FULL: ({ data }) => data.limit, BANNED: () => 1 });
const inferred = matchError(raised, { TEXT_REQUIRED: () => "a", ROOM_FULL: ({ data }) => data.limit, BANNED: () => 1, unknown: () => null });
export const onlyString: string = inferred; //! is not assignable to type 'string'

declare const cached: string | undefined;
export const fallback = cached ?? matchError(raised, { TEXT_REQUIRED: () => 1, ROOM_FULL: () => 2, BANNED: () => {} });
export const matchAsync = async (): Promise<"a" | "b"> => matchError(raised, { TEXT_REQUIRED: () => "a", ROOM_FULL: async () => "b" as const, BANNED: () => "b" });
export const count: number = matchError(raised, { TEXT_REQUIRED: () => "a", ROOM_FULL: () => 2, BANNED: () => 1 }); //! is not assignable to type 'number'

// isPublicError.
interface Seat { number: number }
export function getSeatNumber(result: Seat | ErrorOf<typeof Chat>): number | ErrorOf<typeof Chat> {
  if (isPublicError(result)) return result;
  return result.number;
}

// An explicit type annotation, as isolatedDeclarations requires.
export const Typed: {
  readonly ROOM_FULL: Raise<"ROOM_FULL", "invalid_argument", { room: string; limit: number }>;
  readonly BANNED: Raise<"BANNED", "permission_denied", undefined>;
} = Chat;
assertCompatible(Typed, Chat);
assertCompatible(Typed, pickErrors(Chat, "BANNED")); //! ROOM_FULL was removed
assertCompatible(anyValue, Chat);
export const Mistyped: { readonly BANNED: Raise<"BANNED", "not_found", undefined> } = Chat; //! is not assignable

// A branded field requires a branded argument, so that the error's data matches its type.
const Orders = defineErrors({ GONE: { message: "x", data: v.object({ id: v.pipe(v.string(), v.uuid(), v.brand("OrderId")) }) } });
Orders.GONE({ data: { id: text } }); //! is not assignable to type 'string & Brand<"OrderId">'
