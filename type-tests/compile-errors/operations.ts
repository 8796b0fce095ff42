import * as v from "valibot";
import { ActionError, type Contract, decodeError, defineErrors, defineMessages, defineText, type ErrorOf, fitPublicMessage, GuardRejection } from "wirefault";
import { isPublicError, operation, pickErrors, type PublicMessage, type TextOf } from "wirefault";

declare const text: string;
declare const anyValue: any;
declare const flag: boolean;

const Chat = defineErrors({
  TEXT_REQUIRED: { message: "Empty." },
  ROOM_FULL: { message: "Full.", data: v.object({ room: v.string(), limit: v.number() }) },
  BANNED: { message: "Banned.", status: "permission_denied" },
  CANCELED: { message: "Stopped." },
});
const Join = pickErrors(Chat, "ROOM_FULL", "BANNED");
declare function findSeat(room: string): Promise<{ number: number } | ErrorOf<typeof Chat, "ROOM_FULL">>;

const join = operation(Join, async (room: string) => {
  const seat = await findSeat(room);
  if (isPublicError(seat)) return seat;
  return seat.number;
});
export const asFunction: (room: string) => Promise<number> = join;
export const contract: typeof Join = join.contract;
export const sync: number = operation(Join, (n: number) => (flag ? Chat.BANNED() : n))(1);
export const maybeAsync: number | Promise<string> = operation(Join, () => (flag ? 1 : Promise.resolve(flag ? "a" : Chat.BANNED())))();
operation(Join, () => (flag ? GuardRejection.error("NO", "No.") : ActionError.internal(text)));
operation(Join, () => anyValue);
operation(Join, async () => anyValue);
operation(Join, (): unknown => text);
operation(Join, () => (flag ? Chat.TEXT_REQUIRED() : 1)); //! TEXT_REQUIRED is not in the operation's contract
operation(Join, async () => (flag ? Chat.TEXT_REQUIRED() : 1)); //! TEXT_REQUIRED is not in the operation's contract
operation(Join, () => ActionError.rejected("GONE", "Gone.")); //! GONE is not in the operation's contract
operation(Join, () => defineErrors({ BANNED: { message: "x" } }).BANNED()); //! BANNED is not in the operation's contract
operation(Join, () => decodeError(Join, null)); //! an error with an unknown code is not in the operation's contract
type Reply = { result: { case: "seat"; value: [number, number] } | { case: undefined } };
export const oneof: () => Reply | Promise<Reply> = operation(Join, async () => (flag ? Chat.BANNED() : { result: { case: "seat", value: [1, 2] } }));
export const kind: () => "a" | "b" = operation(Join, () => "a");
export const mistyped: () => Promise<string> = operation(Join, async () => 1); //! is not assignable
void join(1); //! is not assignable to parameter of type 'string'
export const wrapOperation = <C extends Contract>(errors: C, handler: () => number | ErrorOf<C>) => operation(errors, handler);

const translateToTurkish = defineMessages(Join, { ROOM_FULL: "{room} odası {limit} kişiliktir.", BANNED: "Yasaklandınız.", INTERNAL: "Hata." });
export const translated: PublicMessage = translateToTurkish(decodeError(Join, null));
defineMessages(pickErrors(Chat, "BANNED", "CANCELED"), { BANNED: fitPublicMessage(text) });
defineMessages(Join, { BANNED: "x" }); //! Property 'ROOM_FULL' is missing
defineMessages(Join, {
  ROOM_FULL: "{oda} dolu.", //! placeholder {oda} is not a key of data
  BANNED: "iki\nsatır", //! public message has a control character
  TEXT_REQUIRED: "Boş.", //! TEXT_REQUIRED is not in the contract
  INTERNAL: "{room}", //! placeholder {room} is not a key of data
  CANCELED: "", //! public message is empty
  UNKNOWN: text, //! public message must be a literal
  INTERRUPTED: "{", //! the text has an unclosed {
});
defineMessages(Join, { ROOM_FULL: "x", BANNED: "{room}" }); //! placeholder {room} is not a key of data
defineMessages(Join, { ROOM_FULL: "x", BANNED: anyValue }); //! an argument has type any; pass a literal, or use parseMessages
defineMessages(Join, anyValue); //! an argument has type any; pass a literal, or use parseMessages

const Identifier = defineText("identifier", { maxBytes: 4 });
const Label = defineText("label", { maxBytes: 4 });
export const index: TextOf<typeof Identifier> = Identifier.literal("şş");
Identifier.literal(Identifier.fit(text));
Identifier.literal("şşa"); //! identifier is 5 bytes; the limit is 4
Identifier.literal(""); //! identifier is empty
Identifier.literal("\t"); //! identifier has a control character
Identifier.literal(text); //! identifier must be a literal; for run-time text, use parse or fit
Identifier.literal(anyValue); //! an argument has type any
export const label: TextOf<typeof Identifier> = Label.literal("a"); //! is not assignable
export const wider: TextOf<typeof Identifier> = defineText("identifier", { maxBytes: 5 }).literal("a"); //! is not assignable
export const plain: TextOf<typeof Identifier> = "a"; //! is not assignable
defineText("a", { maxBytes: 4096 });
defineText("a", { maxBytes: 4097 }); //! maxBytes must be an integer literal from 1 to 4096
defineText("a", { maxBytes: 1e15 }); //! maxBytes must be an integer literal from 1 to 4096
defineText("a", { maxBytes: 10_000_000 }); //! maxBytes must be an integer literal from 1 to 4096
defineText("a", { maxBytes: 0 }); //! maxBytes must be an integer literal from 1 to 4096
defineText("a", { maxBytes: 1.5 }); //! maxBytes must be an integer literal from 1 to 4096
defineText("a", { maxBytes: text.length }); //! maxBytes must be an integer literal from 1 to 4096
defineText(text, { maxBytes: 1 }); //! name must be a literal
defineText("", { maxBytes: 1 }); //! name is empty
