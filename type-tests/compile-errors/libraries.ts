// Our errors and handlers in other libraries' types.
import type { ConnectRouter } from "@connectrpc/connect";
import { Effect } from "effect";
import fastify, { type FastifyRequest } from "fastify";
import { type Context, Hono } from "hono";
import { err, ok } from "neverthrow";
import { match } from "ts-pattern";
import * as v from "valibot";
import { decodeError, defineErrors, type Definition, type ErrorOf, operation, pickErrors } from "wirefault";
import { withErrorBoundary } from "wirefault/connect";
import { fastifyErrorHandler } from "wirefault/http";
import { ChatError, ChatService } from "../../docs/examples/rpc/chat_pb.ts";

const Chat = defineErrors({
  ROOM_FULL: { message: "Full.", data: v.object({ limit: v.number() }) },
  BANNED: { message: "Banned." },
});
const Join = pickErrors(Chat, "BANNED");
declare const error: ErrorOf<typeof Chat>;
declare const router: ConnectRouter;

const caught = Effect.fail(error).pipe(Effect.catchTag("ROOM_FULL", (e) => Effect.succeed(e.data.limit)));
export const rest: Effect.Effect<number, ErrorOf<typeof Chat, "BANNED">> = caught;
export const none: Effect.Effect<number> = caught; //! is not assignable to type 'never'

match(error).with({ code: "ROOM_FULL" }, (e) => e.data.limit).with({ _tag: "BANNED" }, () => 0).exhaustive();
match(error).with({ code: "ROOM_FULL" }, (e) => e.data.limit).exhaustive(); //! NonExhaustiveError
match(decodeError(Chat, null)).with({ code: "ROOM_FULL" }, () => 1).with({ code: "BANNED" }, () => 0).exhaustive(); //! NonExhaustiveError

const result = ok(1).andThen((n) => (n ? err(Chat.BANNED()) : ok(n))).andThen((limit) => err(Chat.ROOM_FULL({ data: { limit } })));
export const limit: number = result.isErr() && result.error.code === "ROOM_FULL" ? result.error.data.limit : 0;
if (result.isErr()) String(result.error.data.limit); //! is possibly 'undefined'

router.rpc(ChatService.method.join, operation(Join, async ({ room }, context) => (room ? { text: context.url } : Chat.BANNED())));
router.service(ChatService, { join: operation(Join, (request) => (request.room ? { members: 1 } : Chat.BANNED())) });
router.rpc(ChatService.method.join, operation(Join, (request) => ({ text: request.rom }))); //! Property 'rom' does not exist
router.rpc(ChatService.method.join, operation(Join, async ({ room }) => (room ? { text: room } : Chat.ROOM_FULL({ data: { limit: 1 } })))); //! ROOM_FULL is not in the operation's contract

new Hono().get("/:room", operation(Join, (c: Context) => (c.req.param("room") ? c.text("hi") : Chat.BANNED())));

withErrorBoundary({ requestGate() {} }, { onError() {} });
fastify().setErrorHandler(fastifyErrorHandler<FastifyRequest>({ onError: (_error, request) => request.ip }));

// A contract that must match a protobuf-es enum.
type InProto = Record<Exclude<keyof typeof ChatError, "UNSPECIFIED">, Definition>;
const entry = { message: "x" } as const;
defineErrors({ TEXT_REQUIRED: entry, ROOM_FULL: entry, BANNED: entry } as const satisfies InProto).BANNED();
defineErrors({ TEXT_REQUIRED: entry, ROOM_FULL: entry } as const satisfies InProto); //! Property 'BANNED' is missing
defineErrors({ TEXT_REQUIRED: entry, ROOM_FULL: entry, BANNED: entry, MUTED: entry } as const satisfies InProto); //! 'MUTED' does not exist
