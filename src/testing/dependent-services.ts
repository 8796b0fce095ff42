// A service on each adapter that calls one dependency from four call sites, following its framework's conventions.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Code, ConnectError, type Interceptor } from "@connectrpc/connect";
import fastifyBasicAuth from "@fastify/basic-auth";
import { createAdaptorServer } from "@hono/node-server";
import { TRPCError } from "@trpc/server";
import express from "express";
import fastify from "fastify";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { jwk } from "hono/jwk";
import { validator } from "hono/validator";
import createError from "http-errors";
import { WebSocket, WebSocketServer } from "ws";
import * as z from "zod";
import { withErrorBoundary } from "../connect/index.ts";
import {
  expressErrorHandler,
  installOnFastify,
  installOnHono,
  sendProblem,
  toResponse,
} from "../http/index.ts";
import { type AnswerOptions, handleError } from "../index.ts";
import { rejectUpgrade, sendFailure } from "../websocket/index.ts";
import { callMethod, createService, serveConnect } from "./connect-server.ts";
import { listen } from "./listen.ts";
import { serveTrpc } from "./trpc-server.ts";

export const FAILURE_SITES = ["route", "auth", "validator", "stream"] as const;
type FailureSite = (typeof FAILURE_SITES)[number];

type Dependency = () => Promise<any>;
/** Starts a service, and returns a client function, which returns everything received about a failure, or "ok". */
type Service = (
  dependency: Dependency,
  options: AnswerOptions,
) => Promise<(site: FailureSite) => Promise<string>>;

const createSchema = (dependency: Dependency) => z.unknown().refine(dependency);

async function* generateChunks(dependency: Dependency) {
  yield Buffer.from("the start");
  yield Buffer.from(String(await dependency()));
}
const toWebStream = (source: AsyncIterable<unknown>): ReadableStream => (ReadableStream as any).from(source);

function createHttpClient(url: string, authorization = "") {
  const init = { method: "POST", body: "{}", headers: { "content-type": "application/json", authorization } };
  return async (site: FailureSite) => {
    try {
      const response = await fetch(`${url}/${site}`, init);
      const text = await response.text();
      return response.ok ? "ok" : text;
    } catch {
      return "aborted";
    }
  };
}

/** Middleware often wraps any exception in a 4xx framework error. */
function createNodeRoute(dependency: Dependency) {
  return async ({ url }: IncomingMessage, response: ServerResponse) => {
    if (url === "/stream") return pipeline(generateChunks(dependency), response);
    if (url === "/auth")
      await dependency().catch((cause) => Promise.reject(createError(401, "No.", { cause })));
    if (url === "/validator")
      await createSchema(dependency)
        .parseAsync(1)
        .catch((thrown) => Promise.reject(createError(400, thrown)));
    response.end(String(await dependency()));
  };
}

export const SERVICES: Record<string, Service> = {
  async Hono(dependency, options) {
    const app = new Hono();
    installOnHono(app, options);
    app.post("/route", async (c) => c.json(await dependency()));
    app.post("/auth", jwk({ keys: dependency, alg: ["RS256"] }));
    app.post(
      "/validator",
      validator("json", (body) => createSchema(dependency).parseAsync(body)),
    );
    app.post("/stream", (c) => c.body(toWebStream(generateChunks(dependency))));
    const url = await listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));
    return createHttpClient(url, "Bearer a.b.c");
  },
  async Fastify(dependency, options) {
    const app = fastify();
    installOnFastify(app, options);
    await app.register(fastifyBasicAuth, { validate: dependency, authenticate: true });
    const validatorCompiler =
      () =>
      (body: unknown): any =>
        createSchema(dependency).parseAsync(body);
    app.post("/route", dependency);
    app.post("/auth", { onRequest: app.basicAuth }, () => "");
    app.post("/validator", { schema: { body: {} }, validatorCompiler }, () => "");
    app.post("/stream", () => Readable.from(generateChunks(dependency)));
    await app.ready();
    return createHttpClient(await listen(app.server), `Basic ${btoa("a:b")}`);
  },
  Express: async (dependency, options) =>
    createHttpClient(
      await listen(createServer(express().use(createNodeRoute(dependency), expressErrorHandler(options)))),
    ),
  async "node:http"(dependency, options) {
    const server = createServer((request, response) => {
      createNodeRoute(dependency)(request, response).catch((thrown) =>
        sendProblem(response, thrown, options),
      );
    });
    return createHttpClient(await listen(server));
  },
  async "a Fetch-style handler"(dependency, options) {
    async function route({ url, signal }: Request) {
      const callAndReport = () =>
        dependency().catch((thrown) => Promise.reject(handleError(thrown, { ...options, signal })));
      if (url.endsWith("/stream"))
        return new Response(toWebStream(generateChunks(callAndReport)), {
          headers: { "transfer-encoding": "chunked" },
        });
      if (url.endsWith("/auth"))
        await dependency().catch((cause) => Promise.reject(new HTTPException(401, { cause })));
      return Response.json(
        await (url.endsWith("/validator") ? createSchema(dependency).parseAsync(1) : dependency()),
      );
    }
    const handler = (request: Request) =>
      route(request).catch((thrown) => toResponse(thrown, { ...options, signal: request.signal }));
    return createHttpClient(
      await listen(createAdaptorServer({ fetch: handler, overrideGlobalObjects: false })),
    );
  },
  async Connect(dependency, options) {
    const middleware: Interceptor = (next) => async (request) => {
      const site = request.header.get("site");
      if (site === "auth")
        await dependency().catch((cause) =>
          Promise.reject(new ConnectError("No.", Code.Unauthenticated, {}, [], cause)),
        );
      if (site === "validator")
        await createSchema(dependency)
          .parseAsync(1)
          .catch((thrown) => Promise.reject(ConnectError.from(thrown, Code.InvalidArgument)));
      return next(request);
    };
    const router = withErrorBoundary({ interceptors: [middleware] }, { ...options, passThrough: () => true });
    const { client } = await serveConnect(createService(dependency), {}, router);
    return (site) =>
      callMethod(client(), site === "stream" ? "server stream" : "unary", { headers: { site } }).then(
        () => "ok",
        String,
      );
  },
  async tRPC(dependency, { onError }) {
    const rejectUnauthorized = (cause: unknown) =>
      Promise.reject(new TRPCError({ code: "UNAUTHORIZED", cause }));
    const { client, streamed } = await serveTrpc(
      (procedure) => ({
        route: procedure.query(dependency),
        auth: procedure
          .use(({ next }) => dependency().then(() => next(), rejectUnauthorized))
          .query(() => ""),
        validator: procedure.input((input) => createSchema(dependency).parseAsync(input)).query(() => ""),
        stream: procedure.query(async function* () {
          for await (const chunk of generateChunks(dependency)) yield String(chunk);
        }),
      }),
      { onError },
    );
    const read = async (site: FailureSite) => {
      if (site !== "stream") return client[site].query(1);
      for await (const _ of await streamed.stream.query());
    };
    return (site) =>
      read(site).then(
        () => "ok",
        (caught) => JSON.stringify(caught.shape),
      );
  },
  async WebSocket(dependency, options) {
    const sockets = new WebSocketServer({ noServer: true });
    async function handleSocket(socket: WebSocket, site?: string) {
      if (site === "/stream") for await (const chunk of generateChunks(dependency)) socket.ping(chunk);
      else await (site === "/validator" ? createSchema(dependency).parseAsync(1) : dependency());
      socket.send("ok");
    }
    const server = createServer().on("upgrade", (request, raw, head) => {
      const onOpen = (socket: WebSocket) =>
        void handleSocket(socket, request.url).catch((thrown: unknown) =>
          sendFailure(socket, thrown, options),
        );
      (request.url === "/auth" ? dependency() : Promise.resolve()).then(
        () => sockets.handleUpgrade(request, raw, head, onOpen),
        (thrown) => rejectUpgrade(raw, thrown, options),
      );
    });
    const url = await listen(server);
    return (site) => once(new WebSocket(`${url}/${site}`), "message").then(String, String);
  },
};
