import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import { cors } from "hono/cors";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  createDatabaseError,
  createReportRecorder,
  flushPromises,
  createRoomFullError,
  SECRET,
} from "../../testing/errors.ts";
import { listen } from "../../testing/listen.ts";
import { createPausedBody, summarizeResponse } from "../../testing/requests.ts";
import { honoErrorHandler, installOnHono } from "../index.ts";

const rejectWithDatabaseError = () => Promise.reject(createDatabaseError());

function createApp(extraOptions: object = {}) {
  const { reportedErrors, onError } = createReportRecorder();
  const app = new Hono<{ Variables: { id: string } }>();
  installOnHono(app, { onError, requestId: (c) => c.get("id"), ...extraOptions });
  return { app, reportedErrors };
}

test("it throws if a route was added first, or onError is missing", () => {
  expect(() =>
    installOnHono(
      new Hono().get("/", (c) => c.text("")),
      createReportRecorder(),
    ),
  ).toThrow("before any route");
  expect(() => installOnHono(new Hono(), {} as any)).toThrow("installOnHono needs an onError");
});

test("an unmatched route is an unreported 404, unless notFound is false", async () => {
  for (const middleware of [[], [cors()], [cors(), cors()]]) {
    const { app, reportedErrors } = createApp();
    for (const handler of middleware) app.use(handler);
    app.get("/missing", (c) => c.notFound());
    for (const path of [`/${SECRET}`, "/missing"]) {
      const summary = await summarizeResponse(app.request(path), "access-control-allow-origin");
      expect([summary, reportedErrors]).toEqual([
        [404, "REQUEST_REFUSED", middleware.length ? "*" : null],
        [],
      ]);
    }
  }
  expect(await (await createApp({ notFound: false }).app.request("/")).text()).toBe("404 Not Found");
});

test.each([SECRET, undefined, { SECRET }])(
  "a thrown %j is a reported 500, from a route, a middleware or a sub-app",
  async (thrown) => {
    const { app, reportedErrors } = createApp();
    const throwValue = (): never => {
      throw thrown;
    };
    app.get("/route", throwValue).use("/middleware", async () => throwValue());
    app.route(
      "/sub",
      new Hono().get("/", async () => throwValue()),
    );
    for (const path of ["/route", "/middleware", "/sub"])
      expect(await summarizeResponse(app.request(path))).toEqual([500, "INTERNAL"]);
    expect(reportedErrors).toHaveLength(3);
  },
);

test("middleware that rethrows c.error causes no second report", async () => {
  const { app, reportedErrors } = createApp();
  app.use((c, next) => next().then(() => Promise.reject(c.error))).get("/", rejectWithDatabaseError);
  expect([await summarizeResponse(app.request("/")), reportedErrors.length]).toEqual([[500, "INTERNAL"], 1]);
});

test("a declared error inside a plain wrapper is kept, and inside one that adds a property is masked", async () => {
  const { app } = createApp();
  app.get("/bare", () => Promise.reject(new Error("", { cause: createRoomFullError() })));
  app.get("/marked", () =>
    Promise.reject(Object.assign(new Error("", { cause: createRoomFullError() }), { code: "MINE" })),
  );
  expect([
    await summarizeResponse(app.request("/bare")),
    await summarizeResponse(app.request("/marked")),
  ]).toEqual([
    [429, "ROOM_FULL"],
    [500, "INTERNAL"],
  ]);
});

test("a buffered response is returned unwrapped", async () => {
  const { app } = createApp();
  let createdResponse!: Response;
  app.get("/", (c) => (createdResponse = c.json({})));
  expect(await app.request("/")).toBe(createdResponse);
});

// The last of these replaces the global `Response`, so it must come last.
describe.each(["without Node", "on Node", "on Node with its own Response"])("%s", (runtime) => {
  async function createClient(app: Hono<any>) {
    if (runtime === "without Node") return (path: string) => app.request(path);
    const url = await listen(
      createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: runtime !== "on Node" }),
    );
    return (path: string) => fetch(url + path);
  }

  test.each(["c.body", "a Response"])(
    "a stream in %s that fails is aborted and reported, and one that ends is complete",
    async (bodyKind) => {
      using consoleError = vi.spyOn(console, "error");
      const cases = [
        [rejectWithDatabaseError, "aborted", 1],
        [() => Promise.reject(createRoomFullError()), "aborted", 1],
        [() => {}, "complete", 0],
      ] as const;
      for (const [next, outcome, reportCount] of cases) {
        const { app, reportedErrors } = createApp();
        const body = createPausedBody(next);
        const headers = { "content-type": "application/json" };
        app
          .use(cors())
          .get("/", async (c) =>
            bodyKind === "c.body" ? c.body(body.web(), 200, headers) : new Response(body.web(), { headers }),
          );
        expect({
          outcome: await body.read((await createClient(app))("/")),
          reportCount: reportedErrors.length,
        }).toEqual({
          outcome,
          reportCount,
        });
      }
      expect(consoleError).not.toHaveBeenCalled();
    },
  );

  test("a stream that fails immediately is not treated as an empty body", async () => {
    const { app, reportedErrors } = createApp();
    app.get(
      "/",
      () =>
        new Response(new ReadableStream({ start: (controller) => controller.error(createDatabaseError()) })),
    );
    const fetchPath = await createClient(app);
    await expect((async () => (await fetchPath("/")).text())()).rejects.toThrow(
      /fetch failed|terminated|internal error/,
    );
    expect(reportedErrors).toHaveLength(1);
  });

  test("a client disconnect cancels the source, and is not reported", async () => {
    const { app, reportedErrors } = createApp();
    const cancel = vi.fn<() => void>();
    app.get("/", (c) =>
      c.body(new ReadableStream({ start: (controller) => controller.enqueue(Buffer.from("a")), cancel })),
    );
    await (await (await createClient(app))("/")).body!.cancel();
    await vi.waitFor(() => expect(cancel).toHaveBeenCalled());
    expect(reportedErrors).toEqual([]);
  });
});

test.each([
  ["a single handler", []],
  ["a handler behind middleware", [cors()]],
])(
  "%s that throws after it wrote to the raw response is reported once, with no console error",
  async (_, middleware) => {
    const { Request, Response } = globalThis;
    onTestFinished(
      () =>
        void Object.defineProperties(globalThis, {
          Request: { value: Request },
          Response: { value: Response },
        }),
    );
    using consoleError = vi.spyOn(console, "error");
    const { app, reportedErrors } = createApp();
    for (const handler of middleware) app.use(handler);
    app.get("/", async (c: any) => {
      await new Promise((resolve) => c.env.outgoing.write("the start", resolve));
      throw createDatabaseError();
    });
    const url = await listen(createAdaptorServer({ fetch: app.fetch }));
    await expect(fetch(url).then((response) => response.text())).rejects.toThrow(TypeError);
    await flushPromises();
    expect([reportedErrors.length, consoleError.mock.calls]).toEqual([1, []]);
  },
);

describe.each([false, true])(
  "a sub-app with an error handler, with overrideGlobalObjects %s",
  (overrideGlobalObjects) => {
    async function serveSubApp() {
      const { reportedErrors, onError } = createReportRecorder();
      const [app, subApp] = [new Hono(), new Hono()];
      installOnHono(app, { onError });
      subApp.onError(honoErrorHandler({ onError }));
      const globals = Object.getOwnPropertyDescriptors(globalThis);
      onTestFinished(
        () =>
          void Object.defineProperties(globalThis, { Request: globals.Request, Response: globals.Response }),
      );
      const failure = Promise.withResolvers<never>();
      const createFailingBody = () =>
        new ReadableStream({
          start: (stream) => stream.enqueue(Uint8Array.of(1)),
          pull: () => failure.promise,
        });
      subApp
        .use(cors(), (_, next) => next())
        .get("/json", (c) => c.json(1))
        .get("/stream", (c) => c.body(new Blob(["1"]).stream()))
        .get("/broken", (c) => c.body(createFailingBody()))
        .get("/bug", rejectWithDatabaseError);
      app.use("/bug", async (c, next) => {
        await next();
        throw c.error;
      });
      const url = await listen(
        createAdaptorServer({ fetch: app.route("/", subApp).fetch, overrideGlobalObjects }),
      );
      return { url, reportedErrors, failure };
    }

    test("sends its bodies", async () => {
      const { url, reportedErrors } = await serveSubApp();
      const fetchText = async (path: string) => (await fetch(url + path)).text();
      expect([await fetchText("/json"), await fetchText("/stream"), reportedErrors]).toEqual(["1", "1", []]);
    });

    test("reports a failed stream once", async () => {
      const { url, reportedErrors, failure } = await serveSubApp();
      const response = await fetch(`${url}/broken`);
      failure.reject(createDatabaseError());
      await expect(response.text()).rejects.toThrow("terminated");
      expect(reportedErrors).toHaveLength(1);
    });

    test("reports an error once if outer middleware rethrows it", async () => {
      const { url, reportedErrors } = await serveSubApp();
      expect([await summarizeResponse(fetch(`${url}/bug`)), reportedErrors.length]).toEqual([
        [500, "INTERNAL"],
        1,
      ]);
    });
  },
);
