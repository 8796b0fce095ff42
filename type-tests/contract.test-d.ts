import { expectAssignable, expectError, expectNotAssignable, expectType } from "tsd";
import * as v from "valibot";
import {
  type ActionError,
  type Contract,
  decodeError,
  defineErrors,
  errorCode,
  type ErrorOf,
  fitPublicMessage,
  GuardRejection,
  HandshakeRejection,
  isErrorOf,
  matchError,
  mergeErrors,
  pickErrors,
  type PublicError,
  type PublicMessage,
} from "wirefault";
import { decodeClose } from "wirefault/websocket";

declare const caught: unknown;
const Chat = defineErrors({
  TEXT_REQUIRED: { message: fitPublicMessage("Empty.") },
  ROOM_FULL: {
    message: "Room {room}.",
    status: "resource_exhausted",
    data: v.object({ room: v.string(), tier: v.optional(v.picklist(["free", "paid"])) }),
  },
  DEADLINE_EXCEEDED: { message: "Too slow." },
});

const full = Chat.ROOM_FULL({ data: { room: "a" }, cause: caught });
expectType<"ROOM_FULL">(full.code);
expectType<"resource_exhausted">(full.status);
expectType<PublicMessage>(full.message);
expectType<"free" | "paid" | undefined>(full.data.tier);
expectType<"invalid_argument">(Chat.TEXT_REQUIRED().status);
expectType<"deadline_exceeded">(Chat.DEADLINE_EXCEEDED().status);
expectType<undefined>(Chat.TEXT_REQUIRED().data);
expectAssignable<ActionError>(full);
expectAssignable<PublicError>(full);
expectAssignable<Error>(full);
expectAssignable<Contract>(Chat);
expectError(Chat.ROOM_FULL({ data: { room: 1 } }));

expectAssignable<ErrorOf<typeof Chat, "ROOM_FULL">>(full);
expectNotAssignable<ErrorOf<typeof Chat, "TEXT_REQUIRED">>(full);

if (isErrorOf(Chat, caught)) {
  switch (caught.code) {
    case "ROOM_FULL":
      expectType<string>(caught.data.room);
      break;
    case "TEXT_REQUIRED":
    case "DEADLINE_EXCEEDED":
      expectType<undefined>(caught.data);
      break;
    default:
      expectType<never>(caught);
  }
}

const decoded = decodeError(Chat, caught);
if (!decoded.declared) expectType<string>(decoded.code);
else if (decoded.code === "ROOM_FULL") expectType<string>(decoded.data.room);

const closed = decodeClose(Chat, {});
if (closed.declared && closed.code === "ROOM_FULL") expectType<undefined>(closed.data);

const Merged = mergeErrors(pickErrors(Chat, "ROOM_FULL"), defineErrors({ OTHER: { message: "x" } }));
expectType<"ROOM_FULL" | "OTHER">("OTHER" as keyof typeof Merged);
expectType<string | number>(
  matchError(decodeError(Merged, caught), {
    ROOM_FULL: (error) => error.data.room,
    OTHER: (error) => error.message.length,
    unknown: (error) => error.code,
  }),
);
expectNotAssignable<keyof typeof Merged>(errorCode("TEXT_REQUIRED"));

// Helpers can be generic over a contract, or over its codes.
export function getStatus<C extends Contract>(contract: C, json: unknown): string {
  return decodeError(contract, json).status;
}
const pickWithRoomFull = <Codes extends (keyof typeof Chat)[]>(...codes: Codes) =>
  pickErrors(Chat, "ROOM_FULL", ...codes);
expectType<"TEXT_REQUIRED">(pickWithRoomFull("TEXT_REQUIRED").TEXT_REQUIRED().code);

// A union of a contract's errors can move to another boundary.
declare const unionError: ErrorOf<typeof Merged>;
expectType<"ROOM_FULL" | "OTHER">(GuardRejection.error(unionError).code);
expectType<"ROOM_FULL" | "OTHER">(GuardRejection.close(unionError, { code: 4000 }).code);
expectType<"ROOM_FULL" | "OTHER">(HandshakeRejection.rejected(403, unionError).code);
