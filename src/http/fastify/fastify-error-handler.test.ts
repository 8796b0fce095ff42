// Tests the errors that Fastify and its plugins actually throw. No handler is cast, so this also checks their types.
import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import fastifyBasicAuth from "@fastify/basic-auth";
import fastifyCors from "@fastify/cors";
import fastifyJwt from "@fastify/jwt";
import fastifyRateLimit from "@fastify/rate-limit";
import fastifySensible from "@fastify/sensible";
import underPressure from "@fastify/under-pressure";
import fastify, { type FastifyInstance } from "fastify";
import { sign } from "hono/jwt";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { GuardRejection } from "../../index.ts";
import {
  createDatabaseError,
  createReportRecorder,
  createRoomFullError,
  SECRET,
  createRecorder,
} from "../../testing/errors.ts";
import { getClosedPortUrl, listen } from "../../testing/listen.ts";
import {
  createBasicAuthInit,
  abortUpload,
  createPostInit,
  summarizeResponse,
} from "../../testing/requests.ts";
import { fastifyErrorHandler, toProblem } from "../index.ts";

describe("Fastify", () => {
  async function startApp(setUp: (app: FastifyInstance) => unknown) {
    const { reportedErrors, onError, mapError, waitUntilHandled } = createRecorder();
    const app = fastify({ bodyLimit: 200, ajv: { customOptions: { allErrors: true, coerceTypes: false } } });
    app.setErrorHandler(
      fastifyErrorHandler({
        onError: (error, request) => onError(Object.assign(error, { path: request.url })),
        requestId: (request) => request.id,
        mapError,
      }),
    );
    await app.register(fastifyCors);
    await setUp(app);
    await app.ready();
    return { url: await listen(app.server), reportedErrors, waitUntilHandled };
  }

  test("its parsers' and sensible's errors keep their status and CORS", async () => {
    const { url, reportedErrors, waitUntilHandled } = await startApp(async (app) => {
      await app.register(fastifySensible);
      app.post("/", () => Promise.reject(app.httpErrors.notFound(SECRET)));
    });
    const summaries = [
      createPostInit(`{${SECRET}`),
      createPostInit(""),
      createPostInit(`"${"a".repeat(300)}"`),
      createPostInit("a", "image/png"),
      createPostInit("{}"),
    ].map((init) => summarizeResponse(fetch(url, init), "access-control-allow-origin"));
    expect(await Promise.all(summaries)).toEqual([
      ...[400, 400, 413, 415].map((status) => [status, "INVALID_PAYLOAD", "*"]),
      [404, "REQUEST_REFUSED", "*"],
    ]);
    await abortUpload(url);
    await waitUntilHandled(summaries.length + 1);
    expect(reportedErrors).toEqual([]);
  });

  test("the rate limiter responds 429 with Retry-After, and then its ban responds 403", async () => {
    const { url, reportedErrors } = await startApp(async (app) => {
      await app.register(fastifyRateLimit, { max: 1, ban: 1, timeWindow: 600_000 });
      app.get("/", () => "ok");
    });
    await fetch(url);
    expect(await summarizeResponse(fetch(url), "retry-after")).toEqual([
      429,
      "REQUEST_REFUSED",
      expect.stringMatching(/^(600|59\d)$/),
    ]);
    expect([await summarizeResponse(fetch(url), "x-ratelimit-limit"), reportedErrors]).toEqual([
      [403, "REQUEST_REFUSED", "1"],
      [],
    ]);
  });

  test("a basic auth error is unreported only for a missing password or a declared error", async () => {
    const { url, reportedErrors } = await startApp(async (app) => {
      const errorsByUser: Record<string, Error> = {
        wrong: GuardRejection.error("UNAUTHENTICATED", "Wrong password."),
        bare: new Error("Connection terminated unexpectedly"),
        database: createDatabaseError(),
        bug: new TypeError(SECRET),
      };
      await app.register(fastifyBasicAuth, {
        authenticate: { realm: "shop" },
        validate: (user: string) => Promise.reject(errorsByUser[user]),
      });
      app.get("/", { onRequest: app.basicAuth }, () => "ok");
    });
    for (const init of [{}, createBasicAuthInit("wrong")]) {
      expect(await summarizeResponse(fetch(url, init), "www-authenticate")).toEqual([
        401,
        "UNAUTHENTICATED",
        expect.stringContaining('Basic realm="shop"'),
      ]);
    }
    expect(reportedErrors).toEqual([]);
    for (const user of ["database", "bug"])
      expect(await summarizeResponse(fetch(url, createBasicAuthInit(user)))).toEqual([500, "INTERNAL"]);
    expect(reportedErrors).toMatchObject([{ path: "/", requestId: "req-3" }, { requestId: "req-4" }]);
    expect([await summarizeResponse(fetch(url, createBasicAuthInit("bare"))), reportedErrors.length]).toEqual(
      [[401, "UNAUTHENTICATED"], 3],
    );
  });

  test("basic auth in proxy mode responds 407, and no other status passes because a challenge is set", async () => {
    const { url, reportedErrors } = await startApp(async (app) => {
      const createError = (user: string) =>
        user === "wrong" ? new Error(SECRET) : Object.assign(new Error(SECRET), { statusCode: 404 });
      await app.register(fastifyBasicAuth, {
        proxyMode: true,
        authenticate: true,
        validate: (user: string) => Promise.reject(createError(user)),
      });
      app.get(
        "/",
        { onRequest: [async (_, reply) => void reply.header("proxy-authenticate", "Basic"), app.basicAuth] },
        () => "ok",
      );
    });
    // `fetch` treats a 407 as a network error.
    const fetchStatus = async (user: string) =>
      (
        await once(
          httpRequest(url, {
            headers: { "proxy-authorization": createBasicAuthInit(user).headers.authorization },
          }).end(),
          "response",
        )
      )[0].statusCode;
    expect([await fetchStatus("wrong"), await fetchStatus("other"), reportedErrors.length]).toEqual([
      407, 500, 2,
    ]);
  });

  test("@fastify/jwt's invalid tokens are unreported, and a key store that is down is reported", async () => {
    const { url, reportedErrors } = await startApp(async (app) => {
      const getSecret = async ({ url: path }: any) =>
        path === "/down" ? (await fetch(await getClosedPortUrl())).text() : "key";
      await app.register(fastifyJwt, { secret: getSecret, verify: { algorithms: ["HS256"] } });
      app.get("/*", (request) => request.jwtVerify());
      // This simulates an upstream token, which the route verifies after the client's.
      app.get("/other", (request) => request.jwtVerify().then(() => app.jwt.verify("a.b.c", { key: "key" })));
    });
    const fetchWithToken = (path: string, token: string) =>
      summarizeResponse(fetch(url + path, { headers: { authorization: `Bearer ${token}` } }));
    for (const token of [
      await sign({}, "key", "HS512"),
      await sign({}, "other"),
      await sign({ nbf: 4e9 }, "key"),
      "a.b.c",
    ])
      expect([await fetchWithToken("/", token), reportedErrors]).toEqual([[401, "UNAUTHENTICATED"], []]);
    expect([await fetchWithToken("/down", await sign({}, "key")), reportedErrors.length]).toEqual([
      [500, "INTERNAL"],
      1,
    ]);
    expect([await fetchWithToken("/other", await sign({}, "key")), reportedErrors.length]).toEqual([
      [500, "INTERNAL"],
      2,
    ]);
  });

  test("@fastify/under-pressure's load shedding is a reported INTERRUPTED", async () => {
    const { url, reportedErrors } = await startApp(async (app) => {
      await app.register(underPressure, { healthCheck: async () => false, healthCheckInterval: 60_000 });
      app.get("/", () => "ok");
    });
    expect(await summarizeResponse(fetch(url), "retry-after")).toEqual([503, "INTERRUPTED", "10"]);
    expect(reportedErrors).toMatchObject([{ status: "unavailable" }]);
  });

  test("an asynchronous validator's validation error is unreported, and its exception is reported", async () => {
    const { url, reportedErrors } = await startApp((app) => {
      const schema = z
        .string()
        .refine(async (text) => (text === "down" ? Promise.reject(new Error(SECRET)) : false));
      app.post(
        "/",
        { schema: { body: {} }, validatorCompiler: () => (body) => schema.parseAsync(body) as any },
        () => "ok",
      );
    });
    expect([await summarizeResponse(fetch(url, createPostInit('"a"'))), reportedErrors.length]).toEqual([
      [400, "INVALID_PAYLOAD"],
      0,
    ]);
    expect([await summarizeResponse(fetch(url, createPostInit('"down"'))), reportedErrors.length]).toEqual([
      [400, "INVALID_PAYLOAD"],
      1,
    ]);
  });

  test("its validation produces violations, which name no key of the input", async () => {
    const { url } = await startApp((app) => {
      app.addSchema({
        $id: "address",
        type: "object",
        properties: { zip: { type: "string", minLength: 5 } },
      });
      const arraySchema = {
        type: "array",
        items: { type: "object", properties: { "a/b": { type: "number" } } },
      };
      const properties = {
        list: arraySchema,
        home: { $ref: "address#" },
        tags: { type: "object", additionalProperties: arraySchema },
        places: { type: "object", additionalProperties: { $ref: "address#" } },
      };
      app.post("/", { schema: { body: { type: "object", required: ["name"], properties } } }, () => "ok");
    });
    const body = {
      list: [{}, { "a/b": SECRET }],
      home: { zip: "1" },
      tags: { 4242: [{ "a/b": "" }] },
      places: { [SECRET]: { zip: 1 } },
    };
    const { violations, detail } = await (await fetch(url, createPostInit(JSON.stringify(body)))).json();
    expect(detail).toBe('The field "name" is missing or invalid.');
    expect(violations.map(({ field, code }: any) => `${field} ${code}`)).toEqual([
      "name REQUIRED",
      'list[1]["a/b"] TYPE',
      "home.zip MIN_LENGTH",
      'tags.*[0]["a/b"] TYPE',
      "places.*.zip TYPE",
    ]);
  });

  test("an onSend hook runs on the error response, and one that always fails leaks nothing and is reported once", async () => {
    const { url, reportedErrors } = await startApp((app) => {
      app.addHook("onSend", async (request, reply) => {
        if (request.url.endsWith("broken")) throw createDatabaseError();
        reply.header("x-hook", "ran");
      });
      app.get("/ok-broken", () => "ok");
      app.get("/*", () => Promise.reject(createRoomFullError()));
    });
    expect(await summarizeResponse(fetch(url), "x-hook")).toEqual([429, "ROOM_FULL", "ran"]);
    for (const path of ["/ok-broken", "/broken"]) {
      expect(await summarizeResponse(fetch(url + path), "access-control-allow-origin")).toEqual([
        500,
        "INTERNAL",
        "*",
      ]);
    }
    expect(reportedErrors).toMatchObject([{ path: "/ok-broken" }, { path: "/broken" }]);
  });

  test("a route that sends an error and does not return the reply responds once, behind a slow hook", async () => {
    const { url, reportedErrors } = await startApp((app) => {
      app.addHook("onSend", () => sleep(5));
      app.get("/", async (_, reply) => void reply.send(createRoomFullError()));
      app.get(
        "/bug",
        async (_, reply) => (void reply.send(createRoomFullError()), Promise.reject(createDatabaseError())),
      );
    });
    expect([await summarizeResponse(fetch(url)), reportedErrors.length]).toEqual([[429, "ROOM_FULL"], 0]);
    expect([await summarizeResponse(fetch(`${url}/bug`)), reportedErrors.length]).toEqual([
      [429, "ROOM_FULL"],
      1,
    ]);
  });

  test("a hook that throws a string, and a header that cannot be sent, leak nothing", async () => {
    const { url, reportedErrors } = await startApp((app) => {
      app.get("/text", { onSend: () => Promise.reject(SECRET) }, () => "ok");
      app.get("/header", (_, reply) => reply.redirect("/😀"));
      app.get("/later", { onSend: () => sleep(5) }, (_, reply) => reply.header("x-name", "😀").send("ok"));
    });
    for (const path of ["/text", "/header", "/later"])
      expect(await summarizeResponse(fetch(url + path), "access-control-allow-origin")).toEqual([
        500,
        "INTERNAL",
        "*",
      ]);
    expect(reportedErrors).toHaveLength(3);
  });

  test("as frameworkErrors, it rejects a malformed path without quoting it", async () => {
    const app = fastify({ frameworkErrors: fastifyErrorHandler(createReportRecorder()) }).get(
      "/u/:name",
      () => "ok",
    );
    await app.ready();
    expect(await summarizeResponse(fetch(`${await listen(app.server)}/u/%zz${SECRET}`))).toEqual([
      400,
      "INVALID_PAYLOAD",
    ]);
  });

  test("its validation error names no key of the input in other adapters either", () => {
    const getViolationField = (schemaPath: string, instancePath: string) =>
      toProblem({ code: "FST_ERR_VALIDATION", statusCode: 400, validation: [{ schemaPath, instancePath }] })
        .violations?.[0]?.field;
    expect([
      getViolationField("#/properties/list/items/properties/id/type", "/list/0/id"),
      getViolationField("#/properties/m/unevaluatedProperties/type", `/m/${SECRET}`),
      getViolationField("#/definitions/properties/additionalProperties/type", `/m/${SECRET}`),
    ]).toEqual(["list[0].id", "m.*", "*.*"]);
  });

  test("a serializer that the route chose is not applied to the problem", async () => {
    const { url } = await startApp((app) =>
      app.get(
        "/",
        (_, reply) => (void reply.serializer(() => SECRET), Promise.reject(createRoomFullError())),
      ),
    );
    expect(await summarizeResponse(fetch(url), "content-type")).toEqual([
      429,
      "ROOM_FULL",
      "application/problem+json",
    ]);
  });

  test("a response that violates its schema is a reported 500", async () => {
    const schema = { response: { 200: { type: "object", required: [SECRET] } } };
    const { url, reportedErrors } = await startApp((app) => app.get("/", { schema }, () => ({})));
    expect([await summarizeResponse(fetch(url)), reportedErrors.length]).toEqual([[500, "INTERNAL"], 1]);
  });
});

describe("with format, an error that passes through", () => {
  const schema = { type: "object", properties: { message: { type: "string" } } };
  async function requestWithSchema(response: object, routeOptions = {}) {
    const { reportedErrors, onError } = createReportRecorder();
    const app = fastify();
    app.setErrorHandler(
      fastifyErrorHandler({
        onError,
        passThrough: () => 409,
        format: (_, thrown: any) => ({ message: thrown.message, query: thrown.query }),
      }),
    );
    app.get("/", { ...routeOptions, schema: { response } }, () =>
      Promise.reject({ message: "Taken.", query: SECRET }),
    );
    return [(await app.inject("/")).json(), reportedErrors.length];
  }

  test.each([
    { 409: schema },
    { "4xx": schema },
    { default: schema },
    { 409: { content: { "application/json": { schema } } } },
  ])("is filtered by the response schema %j", async (response) => {
    expect(await requestWithSchema(response)).toEqual([{ message: "Taken." }, 0]);
  });

  test("is filtered too if an onSend hook throws it", async () => {
    const onSend = () => Promise.reject({ message: "Locked.", query: SECRET });
    expect(await requestWithSchema({ 409: schema }, { onSend })).toEqual([{ message: "Locked." }, 0]);
  });

  test("is sent whole if no schema has its status", async () => {
    expect(await requestWithSchema({ 200: schema })).toEqual([{ message: "Taken.", query: SECRET }, 0]);
  });

  test("is a problem document, and is reported, if the schema rejects it", async () => {
    expect(await requestWithSchema({ 409: { ...schema, required: ["id"] } })).toEqual([
      { title: "Conflict", status: 409, detail: "Taken.", code: "REQUEST_REFUSED" },
      1,
    ]);
  });
});
