// The same route on Hono, Fastify, Express and node:http, each with its wirefault adapter.
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createAdaptorServer, type HttpBindings } from "@hono/node-server";
import express from "express";
import fastify from "fastify";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import createError from "http-errors";
import {
  expressErrorHandler,
  type HttpOptions,
  installOnFastify,
  installOnHono,
  sendProblem,
} from "../http/index.ts";
import { listen } from "./listen.ts";

export const FRAMEWORKS = ["Hono", "Fastify", "Express", "node:http"] as const;
export type Framework = (typeof FRAMEWORKS)[number];

/** The operations available to a route, implemented for each framework. */
export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  setHeader: (name: string, value: string) => unknown;
  /** Creates the error with which this framework rejects a request. */
  createFrameworkError: (status: number, text: string, headers?: Record<string, string>) => Error;
}

type Route = (exchange: Exchange) => unknown;

const createHttpError: Exchange["createFrameworkError"] = (status, text, headers) =>
  createError(status, text, { headers });

const createExchange = (request: IncomingMessage, response: ServerResponse): Exchange => ({
  request,
  response,
  setHeader: (name, value) => response.setHeader(name, value),
  createFrameworkError: createHttpError,
});

/** Serves a route that is expected to throw. */
export async function serveRoute(framework: Framework, route: Route, options: HttpOptions): Promise<string> {
  if (framework === "Hono") {
    const app = new Hono<{ Bindings: HttpBindings }>();
    installOnHono(app, options);
    app.use((_, next) => next());
    app.all("*", async (c) => {
      await route({
        request: c.env.incoming,
        response: c.env.outgoing,
        setHeader: (name, value) => c.header(name, value),
        createFrameworkError: (status, message, headers = {}) =>
          new HTTPException(status as 400, { message, res: new Response(message, { headers }) }),
      });
      return c.text("ok");
    });
    return listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));
  }
  if (framework === "Fastify") {
    const app = fastify();
    app.addContentTypeParser("application/octet-stream", (_request, _body, done) => done(null));
    installOnFastify(app, options);
    app.all("*", async (request, reply) => {
      await route({
        ...createExchange(request.raw, reply.raw),
        setHeader: (name, value) => void reply.header(name, value),
      });
      return "ok";
    });
    await app.ready();
    return listen(app.server);
  }
  const run = async (request: IncomingMessage, response: ServerResponse) => {
    await route(createExchange(request, response));
    response.end("ok");
  };
  if (framework === "Express")
    return listen(createServer(express().use(run).use(expressErrorHandler(options))));
  return listen(
    createServer((request, response) => {
      run(request, response).catch((thrown: unknown) => sendProblem(response, thrown, options));
    }),
  );
}
