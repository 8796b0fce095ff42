import assert from "node:assert";
import { Code, ConnectError } from "@connectrpc/connect";
import createError from "@fastify/error";
import Boom from "@hapi/boom";
import { createORPCErrorFromJson, isDefinedError, isORPCErrorJson, type ORPCError } from "@orpc/client";
import { createORPCErrorConstructorMap, reconcileORPCError } from "@orpc/contract";
import { Schema } from "effect";
import { createTaggedError } from "errore";
import { defineErrorCatalog } from "evlog";
import { HTTPException } from "hono/http-exception";
import createHttpError from "http-errors";
import * as v from "valibot";
import { decodeError, matchError, toPublicError } from "wirefault";
import { pickRandom, SCRIPT_NAMES, createRandom, generateTextOfLength } from "../testing/samples.ts";
import { Chat } from "../../docs/examples/chat/contract.ts";
import { compare, createArray } from "./measure.ts";

const random = createRandom(7);
const rooms = createArray(200, () => ({
  room: generateTextOfLength(random, pickRandom(random, SCRIPT_NAMES), 3 + random(20)),
  limit: random(500),
}));
type Room = (typeof rooms)[number];
const formatMessage = ({ room, limit }: Room): string => `Room ${room} holds ${limit} people.`;

const EMPTY = "Text must not be empty.";
const errorMap = {
  EMPTY: { message: EMPTY },
  ROOM_FULL: { data: v.object({ room: v.string(), limit: v.number() }) },
};
const orpc = createORPCErrorConstructorMap(errorMap);
const evlog = defineErrorCatalog("chat", {
  EMPTY: { status: 400, message: EMPTY },
  FULL: { status: 429, message: formatMessage },
});
class EffectEmpty extends Schema.TaggedError<EffectEmpty>()("EMPTY", {}) {}
class EffectFull extends Schema.TaggedError<EffectFull>()("FULL", {
  room: Schema.String,
  limit: Schema.Number,
}) {}
class ErroreEmpty extends createTaggedError({ name: "EMPTY", message: EMPTY }) {}
class ErroreFull extends createTaggedError({ name: "FULL", message: "Room $room holds $limit people." }) {}

const Empty = createError("EMPTY", EMPTY, 400);
const StacklessEmpty = createError("EMPTY", EMPTY, 400, Error, false);
await compare("raise", rooms, {
  wirefault: () => Chat.TEXT_REQUIRED(),
  oRPC: () => orpc.EMPTY(),
  Effect: () => new EffectEmpty({}),
  evlog: () => evlog.EMPTY(),
  errore: () => new ErroreEmpty(),
  "@fastify/error": () => new Empty(),
  HTTPException: () => new HTTPException(400, { message: EMPTY }),
  "http-errors": () => createHttpError(400, EMPTY),
  ConnectError: () => new ConnectError(EMPTY, Code.InvalidArgument),
  Boom: () => Boom.badRequest(EMPTY),
  "@fastify/error, stacks off": () => new StacklessEmpty(),
});

const Full = createError<[string, number]>("FULL", "Room %s holds %d people.", 429);
const StacklessFull = createError<[string, number]>("FULL", "Room %s holds %d people.", 429, Error, false);
await compare("raise with data", rooms, {
  wirefault: (data) => Chat.ROOM_FULL({ data }),
  oRPC: (data) => orpc.ROOM_FULL({ data, message: formatMessage(data) }),
  Effect: (data) => new EffectFull(data),
  evlog: (data) => evlog.FULL(data),
  errore: (data) => new ErroreFull(data),
  "@fastify/error": ({ room, limit }) => new Full(room, limit),
  HTTPException: (data) => new HTTPException(429, { message: formatMessage(data) }),
  "http-errors": (data) => createHttpError(429, formatMessage(data), data),
  ConnectError: (data) => new ConnectError(formatMessage(data), Code.ResourceExhausted),
  Boom: (data) => Boom.tooManyRequests(formatMessage(data), data),
  "@fastify/error, stacks off": ({ room, limit }) => new StacklessFull(room, limit),
});

// The steps that oRPC's server and client take for a typed error, without its router or transport.
const roundTrips = {
  wirefault(data: Room): unknown {
    const wire = JSON.stringify(toPublicError(Chat.ROOM_FULL({ data }), Chat));
    return matchError(decodeError(Chat, JSON.parse(wire)), {
      ROOM_FULL: (error) => error.data.limit,
      TEXT_REQUIRED: () => -1,
      BANNED: () => -1,
      unknown: () => -1,
    });
  },
  async oRPC(data: Room): Promise<unknown> {
    const wire = JSON.stringify(
      await reconcileORPCError(errorMap, orpc.ROOM_FULL({ data, message: formatMessage(data) })),
    );
    const json: unknown = JSON.parse(wire);
    const error = isORPCErrorJson(json) && (createORPCErrorFromJson(json) as ORPCError<string, Room>);
    return isDefinedError(error) && error.code === "ROOM_FULL" ? error.data.limit : -1;
  },
};
for (const roundTrip of Object.values(roundTrips)) assert.equal(await roundTrip({ room: "a", limit: 5 }), 5);
await compare("raise with data, serialise, decode and match", rooms, roundTrips, { awaited: true });
