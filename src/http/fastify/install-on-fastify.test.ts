import { once } from "node:events";
import { createReadStream } from "node:fs";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from "fastify";
import { describe, expect, test, vi } from "vitest";
import {
  createDatabaseError,
  createReportRecorder,
  flushPromises,
  getRejection,
  SECRET,
  createRecorder,
} from "../../testing/errors.ts";
import { listen } from "../../testing/listen.ts";
import { createPausedBody, summarizeResponse } from "../../testing/requests.ts";
import { installOnFastify } from "../index.ts";

async function startApp(setUp: (app: FastifyInstance) => unknown, extraOptions: object = {}) {
  const { reportedErrors, waitUntilHandled, ...options } = createRecorder();
  const app = fastify();
  installOnFastify(app, { ...options, ...extraOptions });
  await setUp(app);
  await app.ready();
  return { url: await listen(app.server), reportedErrors, waitUntilHandled };
}

const rejectWithDatabaseError = () => Promise.reject(createDatabaseError());

test("an unmatched route is an unreported 404, unless notFound is false", async () => {
  const { url, reportedErrors } = await startApp(() => {});
  expect([await summarizeResponse(fetch(`${url}/${SECRET}`)), reportedErrors]).toEqual([
    [404, "REQUEST_REFUSED"],
    [],
  ]);
  const customApp = await startApp((app) => app.setNotFoundHandler(() => "mine"), { notFound: false });
  expect(await (await fetch(customApp.url)).text()).toBe("mine");
});

test("it throws if a route was added first, or onError is missing", () => {
  expect(() =>
    installOnFastify(
      fastify().get("/", () => ""),
      createReportRecorder(),
    ),
  ).toThrow("before any route");
  expect(() => installOnFastify(fastify(), {} as any)).toThrow("installOnFastify needs an onError");
});

test("it accepts Fastify's own request type", () => {
  const app = fastify();
  installOnFastify<FastifyRequest>(app, { ...createReportRecorder(), requestId: (request) => request.ip });
  expect(app.errorHandler).toBeTypeOf("function");
});

test("a route keeps its this, and a thenable that it returns runs once", async () => {
  let runCount = 0;
  const { url } = await startApp((app) =>
    app.get("/", function () {
      // oxlint-disable-next-line unicorn/no-thenable -- a query builder is one
      return { then: (resolve: any) => resolve(`${++runCount} ${this === app}`) };
    }),
  );
  expect(await (await fetch(url)).text()).toBe("1 true");
});

test.each([SECRET, undefined, { SECRET }])(
  "a thrown %j is a reported 500, also in a plugin",
  async (thrown) => {
    const { url, reportedErrors } = await startApp((app) =>
      app.register(async (child) => void child.get("/", () => Promise.reject(thrown))),
    );
    expect([await summarizeResponse(fetch(url)), reportedErrors.length]).toEqual([[500, "INTERNAL"], 1]);
  },
);

test.each<[string, (reply: FastifyReply) => unknown]>([
  ["an async route", (reply) => (void reply.send("ok"), rejectWithDatabaseError())],
  ["a plain route", (reply) => (void reply.send("ok"), JSON.parse("{"))],
])("a throw after send() in %s leaves the response intact, and is reported once", async (_, route) => {
  const { url, reportedErrors, waitUntilHandled } = await startApp((app) =>
    app.get("/", (_request, reply) => route(reply)),
  );
  expect(await (await fetch(url)).text()).toBe("ok");
  await fetch(url, { method: "HEAD" });
  await waitUntilHandled(2);
  await flushPromises();
  expect(reportedErrors).toHaveLength(2);
});

test.each([true, false])(
  "a throw after hijack() is aborted and reported (bytes written: %s)",
  async (shouldWrite) => {
    const { url, reportedErrors } = await startApp((app) =>
      app.get(
        "/",
        (_, reply) => (
          void reply.hijack(),
          shouldWrite && reply.raw.write("the start"),
          rejectWithDatabaseError()
        ),
      ),
    );
    await getRejection(fetch(url).then((response) => response.text()));
    expect(reportedErrors.map((error) => error.code)).toEqual(["INTERNAL"]);
  },
);

test("an error caused by Fastify's handlerTimeout abort is not reported again", async () => {
  let workPromise!: Promise<unknown>;
  const { url, reportedErrors } = await startApp((app) =>
    app.get("/", { handlerTimeout: 20 }, ({ signal }) => (workPromise = sleep(60_000, "", { signal }))),
  );
  expect(await summarizeResponse(fetch(url))).toEqual([503, "INTERRUPTED"]);
  await getRejection(workPromise);
  await flushPromises();
  expect(reportedErrors).toHaveLength(1);
});

const BODY_FACTORIES = {
  "a Node stream": (body: ReturnType<typeof createPausedBody>) => body.node(),
  "a web stream": (body: ReturnType<typeof createPausedBody>) => body.web(),
  "a Response": (body: ReturnType<typeof createPausedBody>) => new Response(body.web()),
};

test.each(Object.entries(BODY_FACTORIES))(
  "%s that fails is aborted and reported, and one that ends is complete",
  async (_, createBody) => {
    for (const [next, outcome, reportCount] of [
      [rejectWithDatabaseError, "aborted", 1],
      [() => {}, "complete", 0],
    ] as const) {
      const body = createPausedBody(next);
      const { url, reportedErrors } = await startApp((app) => app.get("/", () => createBody(body)));
      expect({ outcome: await body.read(fetch(url)), reportCount: reportedErrors.length }).toEqual({
        outcome,
        reportCount,
      });
    }
  },
);

test("a stream that fails before its first byte produces an error response, and is reported once", async () => {
  const { url, reportedErrors } = await startApp((app) => {
    app.get("/file", () => createReadStream("/no/such/file"));
    app.get("/web", () => new ReadableStream({ pull: rejectWithDatabaseError }));
  });
  for (const path of ["/file", "/web"])
    expect(await summarizeResponse(fetch(url + path))).toEqual([500, "INTERNAL"]);
  expect(reportedErrors).toHaveLength(2);
});

test("a stream that is destroyed is reported, unless the client disconnected", async () => {
  const sources: PassThrough[] = [];
  const { url, reportedErrors } = await startApp((app) =>
    app.get("/", () =>
      sources[sources.push(new PassThrough()) - 1]!.on("resume", () => sources.at(-1)!.write("the start")),
    ),
  );
  const cancelledResponse = await fetch(url);
  await Promise.all([once(sources[0]!, "close"), cancelledResponse.body!.cancel()]);
  expect(reportedErrors).toEqual([]);
  const openResponse = await fetch(url);
  sources[1]!.destroy();
  await getRejection(openResponse.text());
  await vi.waitFor(() => expect(reportedErrors.map((error) => error.code)).toEqual(["INTERNAL"]));
});

describe.each<[string, (app: FastifyInstance, name: any, hook: any) => unknown]>([
  ["the app", (app, name, hook) => app.addHook(name, hook).get("/", () => "ok")],
  [
    "a plugin",
    (app, name, hook) => app.register(async (child) => void child.addHook(name, hook).get("/", () => "ok")),
  ],
  ["a route", (app, name, hook) => app.get("/", { [name]: hook }, () => "ok")],
])("a hook of %s", (_, addHook) => {
  test.each<[string, string, (reply: FastifyReply) => unknown, string]>([
    ["preHandler", "hijack()", (reply) => reply.hijack(), "aborted"],
    ["onRequest", "send()", (reply) => reply.send("early"), "early"],
    ["onResponse", "the response", () => {}, "ok"],
  ])("%s that throws after %s is reported once", async (name, _trigger, beforeThrow, expectedText) => {
    const hook = async (_request: unknown, reply: FastifyReply) => (
      beforeThrow(reply),
      rejectWithDatabaseError()
    );
    const { url, reportedErrors, waitUntilHandled } = await startApp((app) => addHook(app, name, hook));
    expect(
      await fetch(url).then(
        (response) => response.text(),
        () => "aborted",
      ),
    ).toBe(expectedText);
    await waitUntilHandled();
    await flushPromises();
    expect(reportedErrors).toHaveLength(1);
  });

  test("with a callback still works", async () => {
    const { url } = await startApp((app) =>
      addHook(app, "preHandler", (_request: unknown, _reply: unknown, done: () => void) => done()),
    );
    expect(await (await fetch(url)).text()).toBe("ok");
  });
});

test("a throw after send(), while an onSend hook is pending, is reported once and aborts the response", async () => {
  let finish!: () => void;
  const { url, reportedErrors } = await startApp((app) =>
    app
      .addHook("onSend", () => new Promise<void>((resolve) => (finish = resolve)))
      .get("/", async (_request, reply) => (void reply.send({ saved: true }), rejectWithDatabaseError())),
  );
  await getRejection(fetch(url));
  finish();
  await flushPromises();
  expect(reportedErrors).toHaveLength(1);
});

test("a plugin that is installed on too reports a late throw and a failed stream once each", async () => {
  const plugin = createReportRecorder();
  const body = new PassThrough();
  const { url, reportedErrors } = await startApp((app) =>
    app.register(async (instance) => {
      installOnFastify(instance, { onError: plugin.onError, notFound: false });
      instance.get("/stream", (_, reply) => (body.write("a"), reply.send(body)));
      instance.get("/late", async (_, reply) => {
        await reply.send("a");
        throw createDatabaseError();
      });
    }),
  );
  await (await fetch(`${url}/late`)).text();
  const response = await fetch(`${url}/stream`);
  body.destroy(createDatabaseError());
  await getRejection(response.text());
  expect([...reportedErrors, ...plugin.reportedErrors]).toHaveLength(2);
});
