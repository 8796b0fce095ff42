// Tests the errors that Hono and its middleware actually throw.
import { createServer } from "node:http";
import { connect as connectHttp2, createServer as createHttp2Server } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import { basicAuth } from "hono/basic-auth";
import { bodyLimit } from "hono/body-limit";
import { setCookie } from "hono/cookie";
import { cors as honoCors } from "hono/cors";
import { HTTPException } from "hono/http-exception";
import { jwk } from "hono/jwk";
import { timeout } from "hono/timeout";
import { describe, expect, test, vi } from "vitest";
import { HandshakeRejection } from "../../index.ts";
import {
  createReportRecorder,
  createRoomFullError,
  SECRET,
  useStackTraceLimit,
  createRecorder,
} from "../../testing/errors.ts";
import { getClosedPortUrl, listen } from "../../testing/listen.ts";
import { abortUpload, createPostInit, summarizeResponse } from "../../testing/requests.ts";
import { honoErrorHandler, installOnHono, toResponse } from "../index.ts";

describe.each([10, 0])("Hono, with Error.stackTraceLimit = %i", (limit) => {
  useStackTraceLimit(limit);

  function createApp() {
    const { reportedErrors, onError, mapError, waitUntilHandled } = createRecorder();
    const app = new Hono<{ Variables: { id: string } }>();
    app.onError(
      honoErrorHandler({
        onError: (error, c) => onError(Object.assign(error, { path: c.req.path })),
        requestId: (c) => c.get("id"),
        mapError,
      }),
    );
    app.use(honoCors(), (c, next) => (c.set("id", "r-1"), next()));
    return { app, reportedErrors, waitUntilHandled };
  }

  test("its middleware's errors keep their status, their challenge and CORS", async () => {
    const { app, reportedErrors } = createApp();
    app.get("/private", basicAuth({ username: "a", password: "b" }));
    app.post("/small", bodyLimit({ maxSize: 2 }), async (c) => c.text(await c.req.text()));
    expect(await summarizeResponse(app.request("/private"), "www-authenticate")).toEqual([
      401,
      "UNAUTHENTICATED",
      'Basic realm="Secure Area"',
    ]);
    expect(
      await summarizeResponse(app.request("/small", createPostInit(SECRET)), "access-control-allow-origin"),
    ).toEqual([413, "INVALID_PAYLOAD", "*"]);
    expect(reportedErrors).toEqual([]);
  });

  test("its timeout is a reported 504, with the context passed to requestId and onError", async () => {
    const { app, reportedErrors } = createApp();
    app.get("/slow", timeout(5), () => new Promise<never>(() => {}));
    expect(await summarizeResponse(app.request("/slow"))).toEqual([504, "DEADLINE_EXCEEDED"]);
    expect(reportedErrors).toMatchObject([{ requestId: "r-1", path: "/slow" }]);
  });

  test("invalid JSON in c.req.json() is a client error, and the route's own SyntaxError is not", async () => {
    const { app, reportedErrors } = createApp();
    app.post("/read", async (c) => c.json(await c.req.json()));
    app.post("/signed", async (c) => c.json([(await c.req.arrayBuffer()).byteLength, await c.req.json()]));
    app.post("/bug", async (c) => c.json([await c.req.text(), JSON.parse("[1,")]));
    expect(await summarizeResponse(app.request("/signed", createPostInit("{")))).toEqual([
      400,
      "INVALID_PAYLOAD",
    ]);
    for (const body of [`{${SECRET}`, ""])
      expect(await summarizeResponse(app.request("/read", createPostInit(body)))).toEqual([
        400,
        "INVALID_PAYLOAD",
      ]);
    expect(reportedErrors).toEqual([]);
    for (const body of ["{}", "{x"])
      expect(await summarizeResponse(app.request("/bug", createPostInit(body)))).toEqual([500, "INTERNAL"]);
    expect(reportedErrors).toHaveLength(2);
  });

  test("under installOnHono, an upstream's empty JSON is reported, although the request's body is malformed too", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    const app = new Hono();
    installOnHono(app, { onError });
    app.use((c, next) => c.req.text().then(next));
    app.post("/", async (c) => c.json(JSON.parse(await new Response("").text())));
    app.post("/read", async (c) => c.json(await c.req.json()));
    expect([
      await summarizeResponse(app.request("/read", createPostInit('{"a":'))),
      reportedErrors.length,
    ]).toEqual([[400, "INVALID_PAYLOAD"], 0]);
    expect([await summarizeResponse(app.request("/", createPostInit(""))), reportedErrors.length]).toEqual([
      [500, "INTERNAL"],
      1,
    ]);
    expect([
      await summarizeResponse(app.request("/", createPostInit('{"a":'))),
      reportedErrors.length,
    ]).toEqual([[400, "INVALID_PAYLOAD"], 2]);
  });

  test("the handler alone reports an upstream's empty JSON, if the request declares no JSON body", async () => {
    const { app, reportedErrors } = createApp();
    app.all("/", async (c) => c.json([await c.req.text(), JSON.parse("")]));
    for (const init of [
      createPostInit("", "text/plain"),
      { headers: { "content-type": "application/json" } },
    ])
      expect(await summarizeResponse(app.request("/", init))).toEqual([500, "INTERNAL"]);
    expect(reportedErrors).toHaveLength(2);
  });

  test("a form past the nesting limit of parseBody is a client error", async () => {
    const { app, reportedErrors } = createApp();
    app.post("/", async (c) => c.json(await c.req.parseBody({ dot: true })));
    const form = createPostInit(`${"a.".repeat(50)}a=1`, "application/x-www-form-urlencoded");
    expect([await summarizeResponse(app.request("/", form)), reportedErrors]).toEqual([
      [400, "INVALID_PAYLOAD"],
      [],
    ]);
  });

  test("jwk: an invalid token is unreported, and a key server that is down or responds with HTML is reported", async () => {
    const { app, reportedErrors } = createApp();
    const htmlUrl = await listen(createServer((_, response) => response.end("<html>")));
    app.get("/down", jwk({ jwks_uri: await getClosedPortUrl(), alg: ["RS256"] }));
    app.get("/page", jwk({ jwks_uri: htmlUrl, alg: ["RS256"] }));
    const token = [{ alg: "RS256", typ: "JWT", kid: "1" }, {}, {}]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    const requestWithToken = (path: string, bearerToken: string) =>
      summarizeResponse(app.request(path, { headers: { authorization: `Bearer ${bearerToken}` } }));
    expect([await requestWithToken("/down", "a.b.c"), reportedErrors.length]).toEqual([
      [401, "UNAUTHENTICATED"],
      0,
    ]);
    expect([await requestWithToken("/down", token), reportedErrors.length]).toEqual([[500, "INTERNAL"], 1]);
    expect([await requestWithToken("/page", token), reportedErrors.length]).toEqual([
      [401, "UNAUTHENTICATED"],
      2,
    ]);
  });

  test("a form that cannot be parsed is a client error, and the route's own TypeError is not", async () => {
    const { app, reportedErrors } = createApp();
    app.post("/parse", async (c) => c.json(await c.req.parseBody()));
    app.post("/form", async (c) => c.json([...(await c.req.formData()).keys()]));
    app.post("/bug", (c) => c.req.formData().then(() => Promise.reject(new TypeError(SECRET))));
    app.post("/twice", (c) =>
      c.req.raw
        .text()
        .then(() => c.req.formData())
        .then(() => c.text("")),
    );
    const responses = [
      app.request("/parse", createPostInit(SECRET, "multipart/form-data")),
      app.request("/form", createPostInit("{}")),
    ];
    for (const response of responses)
      expect([await summarizeResponse(response), reportedErrors]).toEqual([[400, "INVALID_PAYLOAD"], []]);
    for (const path of ["/bug", "/twice"]) {
      expect(
        await summarizeResponse(
          app.request(path, createPostInit("a=1", "application/x-www-form-urlencoded")),
        ),
      ).toEqual([500, "INTERNAL"]);
    }
  });

  test("a thrown redirect passes, with the cookies set before it", async () => {
    const { app, reportedErrors } = createApp();
    const redirect = () => new HTTPException(302, { res: Response.redirect("http://localhost/login", 302) });
    app.get("/", (c) => (setCookie(c, "a", "1"), Promise.reject(redirect())));
    const { status, headers } = await app.request("/");
    expect([status, headers.get("location"), headers.getSetCookie()]).toEqual([
      302,
      "http://localhost/login",
      ["a=1; Path=/"],
    ]);
    expect([toResponse(redirect(), createReportRecorder()).status, reportedErrors]).toEqual([302, []]);
  });

  test("with no existing header, a response keeps all of its own headers", async () => {
    const cookies = HandshakeRejection.rejected(403, "NO", "No.", {
      headers: { "Set-Cookie": ["a=1", "b=2"] },
    });
    const redirect = new HTTPException(302, {
      res: new Response(null, { headers: { location: "/", "set-cookie": "b=2" } }),
    });
    const app = new Hono().onError(honoErrorHandler(createReportRecorder()));
    app.get("/", () => Promise.reject(cookies));
    app.get("/redirect", (c) => (setCookie(c, "a", "1", { path: "" }), Promise.reject(redirect)));
    for (const path of ["/", "/redirect"])
      expect((await app.request(path)).headers.getSetCookie()).toEqual(["a=1", "b=2"]);
  });

  test("a middleware that fails after the route replaces the route's whole response", async () => {
    const { app } = createApp();
    app.use(async (_, next) => next().then(() => Promise.reject(createRoomFullError())));
    app.get("/", (c) => c.text(SECRET, 200, { etag: '"1"', "content-length": "7" }));
    expect(await summarizeResponse(app.request("/"), "etag")).toEqual([429, "ROOM_FULL", null]);
  });

  test.each(["json", "formData", "arrayBuffer"] as const)(
    "a client disconnect during c.req.%s() is CANCELED, and is not reported",
    async (reader) => {
      const { app, reportedErrors } = createApp();
      const statuses: number[] = [];
      app.use((c, next) => next().then(() => void statuses.push(c.res.status)));
      app.post("/", (c) => Promise.resolve<unknown>(c.req[reader]()).then(() => c.text("")));
      const url = await listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));
      await abortUpload(url, "application/x-www-form-urlencoded");
      await vi.waitFor(() =>
        expect([statuses, reportedErrors.map((error) => error.source())]).toEqual([[499], []]),
      );
    },
  );

  test("an HTTP/2 client disconnect mid-upload is not reported", async () => {
    const { app, reportedErrors, waitUntilHandled } = createApp();
    let bodyPromise: Promise<unknown> | undefined;
    app.post("/", (c) => (bodyPromise = c.req.text()).then(() => c.text("")));
    const server = createAdaptorServer({
      fetch: app.fetch,
      createServer: createHttp2Server,
      overrideGlobalObjects: false,
    });
    const session = connectHttp2(await listen(server));
    session
      .request({ ":method": "POST" })
      .on("error", () => {})
      .write("the start");
    await vi.waitFor(() => expect(bodyPromise).toBeDefined());
    session.destroy();
    await waitUntilHandled();
    expect(reportedErrors.map((error) => error.source())).toEqual([]);
  });

  test("without Node, it reads the client's abort signal from the request", async () => {
    const { app, reportedErrors } = createApp();
    app.get("/", (c) => sleep(60_000, c.text(""), { signal: c.req.raw.signal }));
    app.get("/own", (c) => sleep(60_000, c.text(""), { signal: AbortSignal.abort() }));
    expect([
      await summarizeResponse(app.request("/", { signal: AbortSignal.abort() })),
      reportedErrors.length,
    ]).toEqual([[499, "CANCELED"], 0]);
    expect([await summarizeResponse(app.request("/own")), reportedErrors.length]).toEqual([
      [503, "INTERRUPTED"],
      1,
    ]);
  });
});
