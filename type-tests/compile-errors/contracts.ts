import { type } from "arktype";
import * as v from "valibot";
import { assertCompatible, decodeError, defineErrors, type ErrorOf, fitCloseReason, matchError, mergeErrors, pickErrors } from "wirefault";
import { z } from "zod";

declare const text: string;
declare const anyValue: any;

defineErrors({
  VALID: { message: "Fine, with {{braces}}." },
  BRANDED: { message: "x", close: { code: 4000, reason: fitCloseReason(text) } },
  EXACT: { message: "x", data: v.object({ n: v.exactOptional(v.number()) }) },
  roomFull: { message: "Full." }, //! error code must start with a letter A-Z
  "ROOM-FULL": { message: "Full." }, //! error code may contain only A-Z, 0-9 and _
  EMPTY: { message: "" }, //! public message is empty
  LINES: { message: "a\nb" }, //! public message has a control character
  DYNAMIC: { message: text }, //! public message must be a literal
  ANY: { message: anyValue }, //! public message must be a literal
  NOT_OBJECT: "Oops.", //! Invalid<"an entry needs a message">
  NO_MESSAGE: { status: "not_found" }, //! an entry needs a message
  STATUS: { message: "x", status: "NotFound" }, //! status must be a literal, one of Connect's 16 names
  TYPO: { message: "x", staus: "not_found" }, //! an entry has only message, status, httpStatus, data, close, description, deprecated and common, not staus
  RESERVED: { message: "x", close: { code: 1006 } }, //! close code 1006 is reserved
  NO_CODE: { message: "x", close: { reason: "bye" } }, //! close needs a numeric code
  REASON: { message: "x", close: { code: 4000, reason: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" } }, //! close reason is 124 bytes; the limit is 123
  NUMERIC_REASON: { message: "x", close: { code: 4000, reason: 1 } }, //! close reason must be a string
  CLOSE_TYPO: { message: "x", close: { code: 4000, raeson: "bye" } }, //! close has only code and reason, not raeson
  NO_DATA: { message: "Room {room}." }, //! placeholder {room} is not a key of data
  WRONG_KEY: { message: "{room} {{ {rom}", data: v.object({ room: v.string() }) }, //! placeholder {rom} is not a key of data
  UNCLOSED: { message: "Room {room" }, //! the text has an unclosed {
  INTERNAL: { message: "x", data: v.object({}) }, //! a built-in code cannot have data
  CANCELED: { message: "A built-in code without data is fine." },
});

const widenedEntries = { A: { message: "x" } };
defineErrors(widenedEntries); //! add as const to entries in a variable

const Chat = defineErrors({
  TEXT_REQUIRED: { message: "Empty." },
  ROOM_FULL: { message: "Full.", data: v.object({ room: v.string(), limit: v.number() }) },
  BANNED: { message: "Banned.", status: "permission_denied" },
});

Chat.ROOM_FULL(); //! Expected 1 arguments
Chat.ROOM_FULL({ data: { room: "a" } }); //! Property 'limit' is missing
Chat.TEXT_REQUIRED({ data: {} }); //! 'data' does not exist

const Say = pickErrors(Chat, "TEXT_REQUIRED");
export const say = (): ErrorOf<typeof Say> => Chat.BANNED(); //! Type '"BANNED"' is not assignable to type '"TEXT_REQUIRED"'
pickErrors(Chat, "GONE"); //! Argument of type '"GONE"' is not assignable

mergeErrors(Chat, defineErrors({ OTHER: { message: "x" } }));
mergeErrors(Say, pickErrors(Chat, "TEXT_REQUIRED", "BANNED")).TEXT_REQUIRED();
mergeErrors(Chat, defineErrors({ OTHER: { message: "x" } }), defineErrors({ TEXT_REQUIRED: { message: "Other message." } })); //! TEXT_REQUIRED is declared twice
mergeErrors(Say, defineErrors({ TEXT_REQUIRED: { message: "Empty." } }, { domain: "other" })); //! TEXT_REQUIRED is declared twice

const arm = () => 0;
const decoded = decodeError(Chat, null);
matchError(decoded, { TEXT_REQUIRED: arm, ROOM_FULL: arm, unknown: arm }); //! Property 'BANNED' is missing
matchError(Chat.BANNED(), { BANNED: arm, CANCELED: arm, unknown: arm }); //! CANCELED is not in the contract, so its arm would never run
matchError(Chat.BANNED(), { BANNED: arm });
matchError(decodeError(Say, null), { TEXT_REQUIRED: arm }); //! Property 'unknown' is missing

const Old = defineErrors({ A: { message: "x", data: v.object({ n: v.number(), kind: v.picklist(["a", "b"]) }) } });
const kind = v.picklist(["a"]);
assertCompatible(Old, defineErrors({ A: { message: "y", data: v.object({ n: v.number(), kind, more: v.string() }) } }));
assertCompatible(Chat, pickErrors(Chat, "TEXT_REQUIRED", "ROOM_FULL")); //! BANNED was removed
assertCompatible(Say, defineErrors({ TEXT_REQUIRED: { message: "x", status: "aborted" } })); //! TEXT_REQUIRED changed its status from invalid_argument to aborted
assertCompatible(Old, defineErrors({ A: { message: "x", data: v.object({ n: v.string(), kind }) } })); //! A changed data.n
assertCompatible(Old, defineErrors({ A: { message: "x", data: v.object({ n: v.optional(v.number()), kind }) } })); //! A changed data.n
assertCompatible(Old, defineErrors({ A: { message: "x", data: v.object({ kind }) } })); //! A changed data.n
assertCompatible(Old, defineErrors({ A: { message: "x", data: v.object({ n: v.number(), kind: v.picklist(["a", "c"]) }) } })); //! A changed data.kind

// In each library, data has its schema's type, without the undeclared keys that a loose object allows.
interface Row { sku: string }
const row: z.ZodType<Row, Row> = z.object({ sku: z.string() });
const Files = defineErrors({
  IN_VALIBOT: { message: "{table}", data: v.looseObject({ table: v.string(), rows: v.array(v.looseObject({ sku: v.string() })) }) },
  IN_ZOD: { message: "{table}", data: z.looseObject({ table: z.string().brand("Table").nullish(), rows: z.array(row) }) },
  IN_ARKTYPE: { message: "{table}", data: type({ table: "string", rows: type({ sku: "string" }).array() }) },
  EMPTY: { message: "x", data: z.object({}) },
});
Files.EMPTY();
Files.IN_VALIBOT({ data: { table: "a", rows: [{ sku: "b" }] } }).data.rows[0]?.sku satisfies string | undefined;
console.log(Files.IN_VALIBOT({ data: { table: "a", rows: [] } }).data.other); //! Property 'other' does not exist
Files.IN_ZOD({ data: { rows: [{ sku: "b" }] } }).data.table?.length satisfies number | undefined;
Files.IN_ZOD({ data: { rows: [{ sku: 1 }] } }); //! Type 'number' is not assignable to type 'string'
Files.IN_ZOD({ data: { table: "a", rows: [] } }); //! is not assignable to type 'string & $brand<"Table">'
Files.IN_ARKTYPE({ data: { table: "a", rows: [{}] } }); //! Property 'sku' is missing

const createRowsSchema = <Item extends z.ZodType>(item: Item) => z.object({ rows: z.array(item) });
const Rows = defineErrors({ A: { message: "x", data: createRowsSchema(z.object({ sku: z.string() })) } });
assertCompatible(Rows, defineErrors({ A: { message: "x", data: v.object({ rows: v.array(v.object({ sku: v.string() })) }) } }));
assertCompatible(Rows, defineErrors({ A: { message: "x", data: createRowsSchema(z.object({ sku: z.number() })) } })); //! A changed data.rows[].sku in
assertCompatible(Rows, defineErrors({ A: { message: "x", data: createRowsSchema(z.string()) } })); //! A changed data.rows[] in
