// Each way to register a handler, and each way for an error to reach a route's response.
import { afterAll, expect, test } from "vitest";
import { APP_CONFIG } from "../testing/check/compare-with-apps.ts";
import { Project } from "../testing/check/project.ts";

const HEAD = `import { AsyncLocalStorage } from "node:async_hooks";
import { createRoute, defineOpenAPIRoute, OpenAPIHono, z } from "@hono/zod-openapi";
import { Router } from "@koa/router";
import { initTRPC, TRPCError } from "@trpc/server";
import cors from "cors";
import createExpress from "express";
import createFastify, { type RouteOptions } from "fastify";
import type { Context } from "hono";
import multer from "multer";
import { defineErrors } from "wirefault";
import { declareErrors } from "wirefault/http";
import { declareTrpcErrors } from "wirefault/trpc";
import { addErrorResponses } from "wirefault/zod-openapi";
import { Shop, throwA, throwB } from "./errors.ts";
const hono = new OpenAPIHono(), express = createExpress(), fastify = createFastify(), koa = new Router(), t = initTRPC.create();
const options = { contract: Shop, onError() {} };
const respond = () => new Response();
`;

/** Each row has a name, code, and the undeclared codes of each subject. `?` is an unresolved call, and `!` any other finding. */
const CASES: [name: string, code: string, expected: string[]][] = [
  ["Hono's query method", `hono.query("/", declareErrors(Shop), throwA);`, ["A"]],
  [
    "a query parameter is no route",
    `hono.get("/", declareErrors(Shop), (c) => c.text(c.req.query(c.req.path)!));`,
    [""],
  ],
  ["a rare Express method", `express.purge("/", declareErrors(Shop), throwA);`, ["A"]],
  ["Koa's del", `koa.del("/", declareErrors(Shop), throwA);`, ["A"]],
  ["Koa's register", `koa.register("/", ["GET"], [declareErrors(Shop), throwA]);`, ["A"]],
  [
    "a computed method with no declaration",
    `for (const method of ["get"] as const) fastify[method]("/", throwA);`,
    [""],
  ],
  [
    "a computed method of a client",
    `declare const client: Record<"get", (url: string, body: object) => void>;
for (const method of ["get"] as const) client[method]("/", {});`,
    [],
  ],
  [
    "a stored reject",
    `let stored; hono.get("/", declareErrors(Shop), () => new Promise((_, reject) => { stored = reject; }));`,
    ["?"],
  ],
  [
    "a stored reject that is ignored",
    `let stored; hono.get("/", declareErrors(Shop), () => new Promise((_, reject) => {
  // wirefault-ignore: it rejects only with an AbortError
  stored = reject;
}));`,
    [""],
  ],
  [
    "a context value that nothing sets",
    `hono.get("/", declareErrors(Shop), (c: Context<{ Variables: { run: () => Response } }>) => c.get("run")());`,
    ["?"],
  ],
  [
    "next passed through a function that cannot be traced",
    `declare const runLater: (callback: () => void) => void;
express.get("/", declareErrors(Shop), (_, __, next) => runLater(() => next(Shop.A())));`,
    ["A ?"],
  ],
  [
    "an entry with another HTTP status",
    `const Other = defineErrors({ A: { message: "A.", httpStatus: 418 } });
hono.get("/", declareErrors(Other, "A"), () => { throw Other.A(); });
hono.put("/", declareErrors(Shop, "A"), () => { throw Other.A(); });`,
    ["", "A"],
  ],
  [
    "an abstract method",
    `abstract class Job { abstract run(): Response; start() { return this.run(); } }
class FailingJob extends Job { run() { return throwA(); } }
hono.get("/", declareErrors(Shop), () => [new FailingJob() as Job][0]!.start());`,
    ["A"],
  ],
  [
    "a builder whose property name refers to itself",
    `export const extend = (builders: { doubled: typeof t.procedure }) => ({ doubled: builders.doubled.concat(builders.doubled) });
extend({} as any).doubled.errors(declareTrpcErrors(options)).query(respond);`,
    ["?"],
  ],
  ["Koa's param", `koa.param("id", throwA);`, ["A"]],
  [
    "a computed method",
    `for (const method of ["get", "put"] as const) express[method]("/", declareErrors(Shop), throwA);`,
    ["A"],
  ],
  [
    "a declaration in all()",
    `express.route("/").all(declareErrors(Shop)).get(throwA).put(throwB);`,
    ["A", "B"],
  ],
  ["middleware in all()", `express.route("/").all(throwA).get(declareErrors(Shop), throwB);`, ["A B"]],
  ["a declaration with no handler", `hono.get("/", declareErrors(Shop));`, ["?"]],
  [
    "a last handler that calls next",
    `hono.get("/", declareErrors(Shop), async (_, next) => { await next(); });`,
    ["?"],
  ],
  ["a router as the last handler", `express.get("/", declareErrors(Shop), createExpress.Router());`, ["?"]],
  [
    "a package's middleware as the last handler of a wildcard",
    `express.all("/*rest", declareErrors(Shop), cors());`,
    ["?"],
  ],
  ["a package's handler on a fixed path", `express.options("/", declareErrors(Shop), cors());`, [""]],
  [
    "a library's object that implements a parameter's type",
    `const readKey = (headers: { get(name: string): string | null }) => headers.get("key");
hono.get("/", declareErrors(Shop), (c) => c.json(readKey(c.req.raw.headers)));`,
    [""],
  ],
  [
    "an entry behind an interface of the project",
    `interface Entry { withMessage(message: any): Error }
const createError = (entry: Entry) => entry.withMessage("No.");
hono.get("/", declareErrors(Shop), () => { throw createError(Shop.A); });
hono.put("/", declareErrors(Shop), () => { throw createError(Shop.B); });`,
    ["A", "B"],
  ],
  ["a declaration in shared middleware", `hono.use(declareErrors(Shop), respond);`, ["?"]],
  [
    "alternative declarations",
    `hono.get("/", Math.random() ? declareErrors(Shop) : declareErrors(Shop, "A"), throwA);`,
    ["A"],
  ],
  [
    "middleware between two declarations",
    `hono.get("/", declareErrors(Shop), throwA, declareErrors(Shop, "A", "B"), throwB);`,
    ["A"],
  ],
  [
    "a table of routes",
    `const rows = [{ errors: declareErrors(Shop, "A"), run: throwA }, { errors: declareErrors(Shop), run: throwB }];
for (const { errors, run } of rows) hono.get("/", errors, run);`,
    ["B"],
  ],
  [
    "a table of Fastify routes in forEach",
    `const rows: RouteOptions[] = [
  { method: "GET", url: "/", onRequest: declareErrors(Shop, "A"), handler: throwA },
  { method: "PUT", url: "/", onRequest: declareErrors(Shop), handler: throwB },
];
rows.forEach((row) => fastify.route(row));`,
    ["B"],
  ],
  [
    "options from Object.assign",
    `fastify.get("/", Object.assign({ onRequest: declareErrors(Shop) }, { preHandler: throwA }), respond);`,
    ["A"],
  ],
  [
    "a factory of declarations",
    `const declare = <Code extends "A" | "B">(...codes: Code[]) => declareErrors(Shop, ...codes);
hono.get("/", declare("A"), throwB);
hono.put("/", declare("B"), throwB);`,
    ["B", ""],
  ],
  [
    "a factory whose callers cannot be separated",
    `const declare = (code: "A" | "B") => declareErrors(Shop, code);
const declareA = () => declare("A"), other = declare("B");
hono.get("/", declareA(), throwB);`,
    ["!"],
  ],
  [
    "a route helper that is called through an alias and by forEach",
    `const addRoute = (run: () => never) => hono.get("/", declareErrors(Shop), run);
const routes = { register: addRoute };
routes.register(throwA);
[throwB].forEach(addRoute);`,
    ["B", "A"],
  ],
  [
    "openapiRoutes",
    `const route = createRoute(addErrorResponses(declareErrors(Shop), { method: "get", path: "/", responses: {} }));
hono.openapiRoutes([defineOpenAPIRoute({ route, handler: throwA })] as const);`,
    ["A"],
  ],
  [
    "a transform in a request schema",
    `const request = { body: { content: { "application/json": { schema: z.string().transform(throwA) } } } };
hono.openapi(createRoute(addErrorResponses(declareErrors(Shop), { method: "put", path: "/", request, responses: {} })), respond);`,
    ["?"],
  ],
  [
    "the callback of cors",
    `express.get("/", declareErrors(Shop), cors({ origin: (_, done) => done(Shop.A()) }), respond);`,
    ["?"],
  ],
  [
    "the callback of multer",
    `express.put("/", declareErrors(Shop), multer({ fileFilter: (_, __, done) => done(Shop.A()) }).none(), respond);`,
    ["?"],
  ],
  [
    "res.format",
    `express.get("/", declareErrors(Shop), (_, response) => { response.format({ json: throwA }); });`,
    ["A"],
  ],
  ["req.next", `express.get("/", declareErrors(Shop), (request) => request.next?.(Shop.A()));`, ["A"]],
  [
    "a timer's argument",
    `express.get("/", declareErrors(Shop), (_, __, next) => { setTimeout(next, 1, Shop.A()); });`,
    ["A"],
  ],
  [
    "an Express error handler that forwards its error",
    `express.use((error: unknown, _: any, __: any, next: any) => next(error));`,
    [],
  ],
  [
    "AsyncLocalStorage calls only its callback",
    `hono.get("/", declareErrors(Shop), () => new AsyncLocalStorage().run({ throwB }, throwA));`,
    ["A"],
  ],
  [
    "a route's errorHandler",
    `fastify.get("/", { onRequest: declareErrors(Shop), errorHandler: throwA }, respond);`,
    ["A"],
  ],
  [
    "setErrorHandler",
    `fastify.setErrorHandler((error) => { throw Math.random() ? error : Shop.A(); });`,
    ["A"],
  ],
  [
    "schemaErrorFormatter",
    `fastify.get("/", { onRequest: declareErrors(Shop), schemaErrorFormatter: () => Shop.A() }, respond);`,
    ["A"],
  ],
  [
    "a route's rate limit",
    `fastify.get("/", { onRequest: declareErrors(Shop), config: { rateLimit: { errorResponseBuilder: () => Shop.A() } } }, respond);`,
    ["A"],
  ],
  [
    "a bound reply.send",
    `fastify.get("/", { onRequest: declareErrors(Shop) }, (_, reply) => { Promise.reject(Shop.A()).catch(reply.send.bind(reply)); });`,
    ["A"],
  ],
  [
    "the cause of a TRPCError",
    `t.procedure.errors(declareTrpcErrors(options)).query(() => { throw new TRPCError({ code: "CONFLICT", cause: Shop.A() }); });`,
    ["A"],
  ],
  [
    "concat",
    `t.procedure.errors(declareTrpcErrors(options)).concat(t.procedure.use(throwA)).query(respond);`,
    ["A"],
  ],
  [
    "a builder in a class's field",
    `class Builders { declared = t.procedure.errors(declareTrpcErrors(options)); }
new Builders().declared.query(throwA);`,
    ["A"],
  ],
  [
    "a builder that cannot be traced",
    `export const create = (builders: { guarded: typeof t.procedure }) => builders.guarded.errors(declareTrpcErrors(options)).query(respond);`,
    ["?"],
  ],
];

const project = new Project({
  "tsconfig.json": APP_CONFIG,
  "errors.ts": `import { defineErrors } from "wirefault";
export const Shop = defineErrors({ A: { message: "A." }, B: { message: "B." } });
export const throwA = () => { throw Shop.A(); };
export const throwB = () => { throw Shop.B(); };`,
  ...Object.fromEntries(CASES.map(([, code], i) => [`case-${i}.ts`, HEAD + code])),
});
afterAll(() => project.remove());
const reportsByFile = Map.groupBy(project.operations(), ({ file }) => file);

test.each(CASES.map(([name, , expected], i) => ({ name, expected, file: `case-${i}.ts` })))(
  "$name",
  ({ expected, file }) => {
    const summaries = (reportsByFile.get(file) ?? []).map(({ findings, unfollowed }) =>
      [...findings.map(({ code }) => code ?? "!"), ...unfollowed.map(() => "?")].join(" "),
    );
    expect(summaries).toEqual(expected);
  },
);
