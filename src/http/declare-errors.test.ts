import { createServer } from "node:http";
import { createAdaptorServer } from "@hono/node-server";
import { Router } from "@koa/router";
import express from "express";
import fastify from "fastify";
import { Hono } from "hono";
import { validator } from "hono/validator";
import createError from "http-errors";
import Koa from "koa";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import {
  ActionError,
  defineErrors,
  GuardRejection,
  HandshakeRejection,
  invalidPayload,
  pickErrors,
  toLoggable,
} from "../index.ts";
import { createDatabaseError, createReportRecorder, SECRET } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";
import { summarizeResponse } from "../testing/requests.ts";
import { declareErrors, expressErrorHandler, installOnFastify, installOnHono, sendProblem } from "./index.ts";

const Shop = defineErrors({
  SOLD_OUT: { message: "Only {left} left.", httpStatus: 409, data: v.object({ left: v.number() }) },
  CARD_DECLINED: { message: "The card was declined.", httpStatus: 402 },
  BLOCKED: { message: "Blocked.", status: "permission_denied", httpStatus: 451 },
  RATE_LIMITED: { message: "Too many requests.", status: "resource_exhausted", common: true },
  INVALID_PAYLOAD: { message: "Invalid.", httpStatus: 422 },
});
const OtherShop = defineErrors({
  SOLD_OUT: { message: "Sold out.", httpStatus: 409, data: v.object({ left: v.string() }) },
});
const createSoldOutError = (left = 2) => Shop.SOLD_OUT({ data: { left } });

type Step = (phase: string) => unknown;

/**
 * Each server has `/<key>/:id` for each key of `routes`, with that key's declarations. It calls `step` before them,
 * and then in a later middleware, in a validator and in the handler.
 */
const SERVERS: Record<string, (routes: Record<string, any[]>, step: Step, options: any) => Promise<string>> =
  {
    Hono(routes, step, options) {
      const app = new Hono();
      installOnHono(app, options);
      const createMiddleware = (phase: string) => async (_: unknown, next: any) => (
        await step(phase),
        next()
      );
      const subApp = new Hono();
      for (const [key, declarations] of Object.entries(routes))
        (subApp as any).get(
          `/${key}/:id`,
          ...declarations,
          createMiddleware("middleware"),
          validator("query", async () => {
            await step("validator");
          }),
          async (c: any) => (await step("handler"), c.json({})),
        );
      app.use(createMiddleware("before")).route("/", subApp);
      return listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));
    },
    Express(routes, step, options) {
      const createMiddleware = (phase: string) => (_request: unknown, _response: unknown, next: any) =>
        void Promise.try(step, phase).then(() => next(), next);
      const app = express().use(createMiddleware("before"));
      for (const [key, declarations] of Object.entries(routes))
        app.get(
          `/${key}/:id`,
          declarations,
          createMiddleware("middleware"),
          createMiddleware("validator"),
          async (_: any, response: any) => {
            await step("handler");
            response.json({});
          },
        );
      return listen(createServer(app.use(expressErrorHandler(options))));
    },
    async Fastify(routes, step, options) {
      const app = fastify();
      installOnFastify(app, options);
      app.addHook("onRequest", async () => {
        await step("before");
      });
      for (const [key, onRequest] of Object.entries(routes))
        app.get(
          `/${key}/:id`,
          {
            onRequest,
            preValidation: (_request, _reply, done) =>
              void Promise.try(step, "validator").then(() => done(), done),
            preHandler: async () => {
              await step("middleware");
            },
          },
          async () => (await step("handler"), {}),
        );
      await app.ready();
      return listen(app.server);
    },
    Koa(routes, step, options) {
      const createMiddleware = (phase: string) => async (_: unknown, next: any) => (
        await step(phase),
        next()
      );
      const router = new Router();
      for (const [key, declarations] of Object.entries(routes))
        router.get(
          `/${key}/:id`,
          ...declarations,
          createMiddleware("middleware"),
          createMiddleware("validator"),
          async (ctx: any) => {
            await step("handler");
            ctx.body = {};
          },
        );
      const app = new Koa();
      app.use((ctx, next) => next().catch((thrown: unknown) => sendProblem(ctx.res, thrown, options)));
      app.use(createMiddleware("before")).use(router.routes());
      const handleRequest = app.callback();
      return listen(createServer((request, response) => void handleRequest(request, response)));
    },
  };

const ROUTES = {
  orders: [declareErrors(Shop, "SOLD_OUT", "BLOCKED")],
  payments: [declareErrors(Shop, "CARD_DECLINED")],
  twice: [declareErrors(Shop, "SOLD_OUT"), declareErrors(Shop, "CARD_DECLINED")],
  none: [],
};

describe.each(Object.keys(SERVERS))("on %s", (framework) => {
  async function requestOnce(route: string, phase: string, thrown: unknown, options = {}) {
    const { reportedErrors, onError } = createReportRecorder();
    const step = (current: string) => current === phase && Promise.reject(thrown);
    const url = await SERVERS[framework]!(ROUTES, step, { contract: Shop, onError, ...options });
    const summary = (await summarizeResponse(fetch(`${url}/${route}/${SECRET}`))).join(" ");
    return { summary: `${summary} ${reportedErrors.length}`, reportedErrors };
  }

  test.each(["middleware", "validator", "handler"])(
    "only declared, common and built-in codes leave the %s",
    async (phase) => {
      const rows: [unknown, string][] = [
        [createSoldOutError(), "409 SOLD_OUT 0"],
        [GuardRejection.error(createSoldOutError()), "409 SOLD_OUT 0"],
        [Shop.RATE_LIMITED(), "429 RATE_LIMITED 0"],
        [GuardRejection.error("UNAUTHENTICATED", "Sign in."), "401 UNAUTHENTICATED 0"],
        [invalidPayload([]), "422 INVALID_PAYLOAD 0"],
        [createError(404), "404 REQUEST_REFUSED 0"],
        [Shop.CARD_DECLINED(), "500 INTERNAL 1"],
        [GuardRejection.error(Shop.CARD_DECLINED()), "500 INTERNAL 1"],
        [GuardRejection.error("NOT_A_MEMBER", "Join first."), "500 INTERNAL 1"],
        [HandshakeRejection.rejected(429, "SLOW_DOWN", "Wait."), "500 INTERNAL 1"],
        // These have a declared code, but lack its data or its HTTP status.
        [ActionError.rejected("SOLD_OUT", "None left."), "500 INTERNAL 1"],
        [createSoldOutError(NaN), "500 INTERNAL 1"],
        [GuardRejection.error("BLOCKED", "Blocked."), "500 INTERNAL 1"],
        // This has the code, the HTTP status and the keys of a declared entry, but another type of data.
        [OtherShop.SOLD_OUT({ data: { left: "none" } }), "500 INTERNAL 1"],
        [createDatabaseError(), "500 INTERNAL 1"],
      ];
      const summaries = [];
      for (const [thrown] of rows) summaries.push((await requestOnce("orders", phase, thrown)).summary);
      expect(summaries).toEqual(rows.map(([, expected]) => expected));
    },
  );

  test("the log entry names the code and the route, and not the request's path", async () => {
    const { reportedErrors } = await requestOnce("orders", "handler", Shop.CARD_DECLINED());
    expect({ ...toLoggable(reportedErrors[0]!) }).toMatchObject({
      maskedCode: "CARD_DECLINED",
      route: "GET /orders/:id",
    });
  });

  test("the last declaration applies, and the adapter's contract applies before any", async () => {
    const results = [
      await requestOnce("twice", "handler", Shop.CARD_DECLINED()),
      await requestOnce("twice", "handler", createSoldOutError()),
      await requestOnce("orders", "before", Shop.CARD_DECLINED()),
      await requestOnce("none", "handler", GuardRejection.error("NOT_A_MEMBER", "Join first.")),
      await requestOnce("orders", "handler", invalidPayload([]), { contract: undefined }),
      await requestOnce("orders", "handler", createDatabaseError(), { mapError: () => Shop.CARD_DECLINED() }),
      await requestOnce("orders", "handler", { status: 410, code: "gone" }, { passThrough: () => true }),
    ];
    expect(results.map(({ summary }) => summary)).toEqual([
      "402 CARD_DECLINED 0",
      "500 INTERNAL 1",
      "402 CARD_DECLINED 0",
      "403 NOT_A_MEMBER 0",
      "422 INVALID_PAYLOAD 0",
      "500 INTERNAL 1",
      "410 GONE 0",
    ]);
  });

  test("concurrent requests never see each other's declaration", async () => {
    const routes = Array.from({ length: 40 }, (_, i) => (i % 2 ? "orders" : "payments"));
    const allArrived = Promise.withResolvers<void>();
    let arrivedCount = 0;
    const step = async (phase: string) => {
      if (phase !== "handler") return;
      if (++arrivedCount === routes.length) allArrived.resolve();
      await allArrived.promise;
      throw createSoldOutError();
    };
    const { reportedErrors, onError } = createReportRecorder();
    const url = await SERVERS[framework]!(ROUTES, step, { onError });
    const statuses = await Promise.all(
      routes.map(async (route) => (await fetch(`${url}/${route}/1`)).status),
    );
    expect([statuses, reportedErrors.length]).toEqual([
      routes.map((route) => (route === "orders" ? 409 : 500)),
      20,
    ]);
  });

  test("a request that succeeds is unaffected", async () => {
    expect((await requestOnce("orders", "no phase", undefined)).summary).toBe("200  0");
  });
});

test("contract has the listed codes and the common ones, which pickErrors ignores", () => {
  expect(
    [
      declareErrors(Shop, "SOLD_OUT").contract,
      declareErrors(Shop).contract,
      pickErrors(Shop, "SOLD_OUT"),
    ].map(Object.keys),
  ).toEqual([["SOLD_OUT", "RATE_LIMITED"], ["RATE_LIMITED"], ["SOLD_OUT"]]);
});

test("invalid arguments throw an error that names the cause", () => {
  const declare = declareErrors as any;
  expect(() => declare(Shop, "SOLD")).toThrow("SOLD is not in the contract");
  for (const source of [undefined, { onError() {} }])
    expect(() => declare(source)).toThrow("declareErrors needs a contract, or options whose contract is set");
  expect(() => defineErrors({ A: { message: "a", common: "yes" as never } } as never)).toThrow(
    "A: common must be true or false",
  );
});

test("adding a route whose declaration has another format than the adapter throws", () => {
  const plain = { contract: Shop, onError() {} };
  const formatted = { ...plain, format: () => ({}) };
  const addRoute = {
    Hono(options: any, source: any) {
      const app = new Hono();
      installOnHono(app, options);
      app.route(
        "/",
        new Hono().post("/orders", declareErrors(source), (c) => c.text("")),
      );
    },
    Fastify(options: any, source: any) {
      const app = fastify();
      installOnFastify(app, options);
      app.post("/orders", { onRequest: declareErrors(source) }, () => "");
    },
  };
  for (const add of Object.values(addRoute)) {
    for (const [options, source] of [
      [formatted, Shop],
      [plain, formatted],
      [formatted, { ...plain, format: () => ({ error: true }) }],
    ])
      expect(() => add(options, source)).toThrow(
        "the declaration of POST /orders has another format than the adapter",
      );
    // A module that is loaded again has another function with the same source.
    expect(() => (add(formatted, { ...plain, format: () => ({}) }), add(plain, Shop))).not.toThrow();
  }
});

test("a Hono handler that returns no response is still a reported 500", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = new Hono();
  installOnHono(app, { onError });
  app.get("/", declareErrors(Shop), async () => {});
  expect([await summarizeResponse(app.request("/")), reportedErrors.length]).toEqual([[500, "INTERNAL"], 1]);
});

test("a declaration works in Fastify's preParsing hook", async () => {
  const app = fastify();
  installOnFastify(app, createReportRecorder());
  const preParsing = declareErrors(Shop, "SOLD_OUT") as any;
  app.get("/", { preParsing }, () => Promise.reject(createSoldOutError()));
  expect((await app.inject("/")).json()).toMatchObject({ code: "SOLD_OUT" });
});

test("an error that passes through does not take a declared code whose data it lacks", async () => {
  const app = new Hono();
  installOnHono(app, { ...createReportRecorder(), passThrough: () => true });
  app.get("/:code", declareErrors(Shop, "SOLD_OUT", "CARD_DECLINED"), (c) => {
    throw createError(409, "No.", { code: c.req.param("code") });
  });
  const getSummary = (code: string) => summarizeResponse(Promise.resolve(app.request(`/${code}`)));
  expect([await getSummary("sold_out"), await getSummary("card_declined")]).toEqual([
    [409, "REQUEST_REFUSED"],
    [409, "CARD_DECLINED"],
  ]);
});
