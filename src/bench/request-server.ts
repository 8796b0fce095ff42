// One server for requests.ts: `request-server.ts <framework> <wirefault, peer or minimum>`. It prints its port.
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import createFastifyError from "@fastify/error";
import { createAdaptorServer } from "@hono/node-server";
import express, { type ErrorRequestHandler, type RequestHandler } from "express";
import fastify from "fastify";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import createHttpError, { type HttpError } from "http-errors";
import { declareErrors, expressErrorHandler, installOnFastify, installOnHono } from "wirefault/http";
import { Chat } from "../../docs/examples/chat/contract.ts";

const [framework, library] = process.argv.slice(2);
const usesWirefault = library === "wirefault";
const isMinimum = library === "minimum";
const options = { contract: Chat, onError: console.error };
const createRoomFullError = (room: string): Error => Chat.ROOM_FULL({ data: { room, limit: 50 } });
const declaration = declareErrors(Chat, "ROOM_FULL");
const formatMessage = (room: string): string => `Room ${room} holds 50 people.`;

// The minimum is what a developer would write by hand: a new stackless `Error`, and the same headers and JSON.
const HEADERS = { "content-type": "application/problem+json", "cache-control": "no-store" };

function createStacklessError(room: string): Error {
  const { stackTraceLimit } = Error;
  Reflect.set(Error, "stackTraceLimit", undefined);
  const error = Object.assign(new Error(formatMessage(room)), { data: { room, limit: 50 } });
  Error.stackTraceLimit = stackTraceLimit;
  return error;
}

function formatProblem(thrown: unknown): string {
  const { message, data } = thrown as Error & { data: unknown };
  return JSON.stringify({
    title: "Too Many Requests",
    status: 429,
    detail: message,
    code: "ROOM_FULL",
    data,
  });
}

const SERVERS: Record<string, () => Promise<Server>> = {
  async Fastify() {
    const RoomFullError = createFastifyError<[string, number]>("ROOM_FULL", "Room %s holds %d people.", 429);
    const app = fastify();
    if (usesWirefault) installOnFastify(app, options);
    if (isMinimum)
      app.setErrorHandler(
        (error, _request, reply) => void reply.code(429).headers(HEADERS).send(formatProblem(error)),
      );
    app.get<{ Params: { room: string } }>("/ok/:room", async ({ params }) => ({
      room: params.room,
      limit: 50,
    }));
    app.get<{ Params: { room: string } }>("/fail/:room", async ({ params }) => {
      throw isMinimum
        ? createStacklessError(params.room)
        : usesWirefault
          ? createRoomFullError(params.room)
          : new RoomFullError(params.room, 50);
    });
    app.get("/declared", { onRequest: declaration }, async () => ({ limit: 50 }));
    app.get("/middleware", { onRequest: (_request, _reply, done) => done() }, async () => ({ limit: 50 }));
    await app.ready();
    return app.server;
  },
  async Hono() {
    const app = new Hono();
    if (usesWirefault) installOnHono(app, options);
    if (isMinimum)
      app.onError((error) => new Response(formatProblem(error), { status: 429, headers: HEADERS }));
    app.get("/ok/:room", async (c) => c.json({ room: c.req.param("room"), limit: 50 }));
    app.get("/fail/:room", async (c) => {
      const room = c.req.param("room");
      throw isMinimum
        ? createStacklessError(room)
        : usesWirefault
          ? createRoomFullError(room)
          : new HTTPException(429, { message: formatMessage(room) });
    });
    app.get("/declared", declaration, async (c) => c.json({ limit: 50 }));
    app.get(
      "/middleware",
      (_, next) => next(),
      async (c) => c.json({ limit: 50 }),
    );
    return createAdaptorServer({ fetch: app.fetch }) as Server;
  },
  async Express() {
    const app = express();
    app.get(
      "/ok/:room",
      async ({ params }, response) => void response.json({ room: params.room, limit: 50 }),
    );
    app.get("/fail/:room", async ({ params }) => {
      throw isMinimum
        ? createStacklessError(params.room)
        : usesWirefault
          ? createRoomFullError(params.room)
          : createHttpError(429, formatMessage(params.room), { code: "ROOM_FULL" });
    });
    const sendLimit: RequestHandler = async (_, response) => void response.json({ limit: 50 });
    app
      .get("/declared", declaration, sendLimit)
      .get("/middleware", (_request, _response, next) => next(), sendLimit);
    // Express's default handler prints each stack and responds with HTML, so the peer gets the usual handler for an API.
    const sendJsonError: ErrorRequestHandler = (
      { status, code, message }: HttpError,
      _request,
      response,
      _next,
    ) => {
      response.status(status).json({ code, message });
    };
    const sendMinimalResponse: ErrorRequestHandler = (error, _request, response, _next) =>
      void response.writeHead(429, HEADERS).end(formatProblem(error));
    return createServer(
      app.use(isMinimum ? sendMinimalResponse : usesWirefault ? expressErrorHandler(options) : sendJsonError),
    );
  },
};

const server = await SERVERS[framework ?? ""]?.();
server?.listen(0, "127.0.0.1", () => console.log((server.address() as AddressInfo).port));
