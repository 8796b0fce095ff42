// Runs the examples of the manual, exactly as its pages show them.
import "reflect-metadata";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { format } from "node:util";
import { Worker } from "node:worker_threads";
import { createClient, createRouterTransport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-node";
import fastifyBasicAuth from "@fastify/basic-auth";
import { createAdaptorServer } from "@hono/node-server";
import * as nest from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { ExpressAdapter } from "@nestjs/platform-express";
import { FastifyAdapter } from "@nestjs/platform-fastify";
import { createHTTPServer } from "@trpc/server/adapters/standalone";
import { IsEmail, MinLength } from "class-validator";
import express from "express";
import fastify from "fastify";
import { Hono } from "hono";
import Koa from "koa";
import { Server as SocketIoServer } from "socket.io";
import { io } from "socket.io-client";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { deadline, decodeError, handleError, invalidPayload } from "wirefault";
import { fromConnectError, withErrorBoundary } from "wirefault/connect";
import {
  expressErrorHandler,
  fromResponse,
  installOnFastify,
  installOnHono,
  toResponse,
} from "wirefault/http";
import { WebSocket } from "ws";
import { ROOT } from "../src/testing/compile.ts";
import {
  Chat,
  createDatabaseError,
  INTERNAL_JSON,
  createReportRecorder,
  flushPromises,
  getRejection,
  SECRET,
  createRecorder,
} from "../src/testing/errors.ts";
import { listen } from "../src/testing/listen.ts";
import { IMPORTED_FILES, getExpectedOutput, readProjectFile } from "../src/testing/manual.ts";
import { recipeDirectory, examples, getExampleName, importRecipe } from "../src/testing/recipes.ts";
import { createBasicAuthInit, createPostInit, summarizeResponse } from "../src/testing/requests.ts";
import { waitForFrame, createSocketPair } from "../src/testing/sockets.ts";
import { ChatService } from "./examples/rpc/chat_pb.ts";
import { Shop } from "./examples/shop/contract.ts";

const rejectWith = (thrown: unknown) => Promise.reject(thrown);
const FAILURES: Record<string, () => Promise<never>> = {
  declined: () => rejectWith(Shop.CARD_DECLINED()),
  bug: () => rejectWith(createDatabaseError()),
};
const failByUrl = (url = "") => FAILURES[url.split("/").at(-1)!]!();

async function fetchStatusAndCode(url: string, init?: RequestInit) {
  const error = await fromResponse(Shop, await fetch(url, init));
  expect(JSON.stringify(error)).not.toContain(SECRET);
  return `${error.httpStatus} ${error.code}`;
}

async function fetchFailures(url: string) {
  return [await fetchStatusAndCode(`${url}/declined`), await fetchStatusAndCode(`${url}/bug`)];
}
const EXPECTED_FAILURES = ["402 CARD_DECLINED", "500 INTERNAL"];
const mockConsoleError = () => vi.spyOn(console, "error").mockImplementation(() => {});

test.each(Object.keys(examples).filter((name) => !/\/\/ error: |from "vitest"/.test(examples[name]!)))(
  "%s runs, and prints the output that it shows",
  async (name) => {
    using log = vi.spyOn(console, "log").mockImplementation(() => {});
    await import(join(recipeDirectory, name));
    expect(log.mock.calls.map((args) => format(...args))).toEqual(getExpectedOutput(examples[name]!));
  },
);

test("the README's server and client", async () => {
  const [{ app }, { buyItems }] = [
    await importRecipe("// store.ts"),
    await importRecipe("function buyItems"),
  ];
  const url = await listen(createAdaptorServer({ fetch: app.fetch }) as never);
  expect([await buyItems(url, "1"), await buyItems(url, "9")]).toEqual(["Ordered.", "3 left."]);
});

test("the Fastify recipe", async () => {
  const { app } = await importRecipe("request.log.error");
  const logged: any[] = [];
  app.addHook(
    "onRequest",
    async (request: any) => void (request.log.error = (error: unknown) => logged.push(error)),
  );
  await app.get("/*", (request: any) => failByUrl(request.url)).ready();
  expect(await fetchFailures(await listen(app.server))).toEqual(EXPECTED_FAILURES);
  expect(logged).toMatchObject([{ requestId: "req-2", message: expect.stringContaining(SECRET) }]);
});

test("the Express recipe, and the client's", async () => {
  using logged = mockConsoleError();
  const [{ app, routes }, { placeOrder }] = [
    await importRecipe("express.Router()"),
    await importRecipe("export async function placeOrder"),
  ];
  routes.use((request: any) => failByUrl(request.url));
  const server = createServer(app);
  const url = await listen(server);
  expect([await fetchFailures(url), logged.mock.calls.length]).toEqual([EXPECTED_FAILURES, 1]);
  expect([(await placeOrder(`${url}/declined`, "{}")).code, (await placeOrder(url, "{")).code]).toEqual([
    "CARD_DECLINED",
    "INVALID_PAYLOAD",
  ]);
  server.close().closeAllConnections();
  expect((await placeOrder(url, "{}")).code).toBe("UNKNOWN");
});

test("the Hono recipe, which also handles a value that is not an Error, and does not report a client disconnect", async () => {
  using logged = mockConsoleError();
  const { app } = await importRecipe("export const app = new Hono()");
  const unresponsiveServer = createServer();
  const upstream = await listen(unresponsiveServer);
  let relayed!: Promise<unknown>;
  app.get("/text", () => rejectWith(SECRET));
  app.get("/relay", (c: any) => (relayed = fetch(upstream, { signal: c.req.raw.signal })));
  app.get("*", (c: any) => failByUrl(c.req.path));
  const url = await listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));
  expect([...(await fetchFailures(url)), await fetchStatusAndCode(`${url}/text`)]).toEqual([
    ...EXPECTED_FAILURES,
    "500 INTERNAL",
  ]);

  const clientController = new AbortController();
  void fetch(`${url}/relay`, clientController).catch(() => {});
  await once(unresponsiveServer, "request");
  clientController.abort();
  await getRejection(relayed);
  await flushPromises();
  expect(logged).toHaveBeenCalledTimes(2);
});

describe("recipes that take the options", () => {
  test.each<[string, (errorOptions: object) => Promise<string>]>([
    [
      "node:http",
      async (errorOptions) =>
        listen(
          (await importRecipe("function createProblemServer")).createProblemServer(
            (request: any) => failByUrl(request.url),
            errorOptions,
          ),
        ),
    ],
    [
      "a Fetch-style handler",
      async (errorOptions) => {
        const handler = (await importRecipe("export function wrapHandler")).wrapHandler(
          (request: Request) => failByUrl(request.url),
          errorOptions,
        );
        return listen(createAdaptorServer({ fetch: handler, overrideGlobalObjects: false }));
      },
    ],
    [
      "Koa",
      async (errorOptions) => {
        const handle = new Koa()
          .use((await importRecipe('from "koa"')).createProblemMiddleware(errorOptions))
          .use((ctx) => failByUrl(ctx.url))
          .callback();
        return listen(createServer((request, response) => void handle(request, response)));
      },
    ],
  ])("%s", async (_, start) => {
    const { reportedErrors, onError } = createReportRecorder();
    expect([await fetchFailures(await start({ contract: Shop, onError })), reportedErrors.length]).toEqual([
      EXPECTED_FAILURES,
      1,
    ]);
  });
});

test.each(["useProblems", "useProblemsOnFastify"])("the NestJS recipe %s", async (name) => {
  class Orders {
    get(request: any) {
      return request.url === "/private"
        ? rejectWith(new nest.UnauthorizedException(SECRET))
        : failByUrl(request.url);
    }
  }
  class App {
    readonly name = "app";
  }
  // The decorators are applied as functions, because this project does not enable their syntax.
  nest.Req()(Orders.prototype, "get", 0);
  nest.Get(":name")(Orders.prototype, "get", Object.getOwnPropertyDescriptor(Orders.prototype, "get")!);
  nest.Controller()(Orders);
  nest.Module({ controllers: [Orders] })(App);

  const adapter = name === "useProblems" ? new ExpressAdapter() : new FastifyAdapter();
  const app = await NestFactory.create(App, adapter as any, { logger: false });
  app.enableCors();
  const { reportedErrors, onError } = createReportRecorder();
  (await importRecipe(`function ${name}(`))[name](app, { contract: Shop, onError });
  await app.init();
  await adapter.getInstance<any>().ready?.();
  const url = await listen(app.getHttpServer());
  expect((await fetch(`${url}/declined`)).headers.get("access-control-allow-origin")).toBe("*");
  const badJson = { method: "POST", body: `{${SECRET}`, headers: { "content-type": "application/json" } };
  expect([
    ...(await fetchFailures(url)),
    await fetchStatusAndCode(`${url}/private`),
    await fetchStatusAndCode(`${url}/no/route`),
    await fetchStatusAndCode(url, badJson),
  ]).toEqual([...EXPECTED_FAILURES, "401 UNAUTHENTICATED", "404 REQUEST_REFUSED", "400 INVALID_PAYLOAD"]);
  expect(reportedErrors).toHaveLength(1);
});

test("the Socket.IO recipe", async () => {
  const { serveActions } = await importRecipe("serveActions");
  const { reportedErrors, onError } = createReportRecorder();
  let pendingAction!: Promise<unknown>;
  const actions = {
    ...FAILURES,
    echo: async (payload: unknown) => payload,
    wait: (_: unknown, signal: AbortSignal) => (pendingAction = sleep(60_000, 0, { signal })),
  };
  const server = createServer();
  new SocketIoServer(server).on("connection", (socket) =>
    serveActions(socket, actions, { contract: Shop, onError }),
  );
  const client = io(await listen(server), { transports: ["websocket"], reconnection: false });
  onTestFinished(() => void client.close());

  client.emit("declined", 1, "no callback").emit("wait", 1);
  const emitAndGetCode = async (event: string) =>
    decodeError(Shop, (await client.emitWithAck(event, 1)).error).code;
  expect([
    await client.emitWithAck("echo", 1),
    await emitAndGetCode("declined"),
    await emitAndGetCode("bug"),
  ]).toEqual([{ result: 1 }, "CARD_DECLINED", "INTERNAL"]);
  client.close();
  await getRejection(pendingAction);
  await flushPromises();
  expect(reportedErrors).toHaveLength(1);
});

test("the worker recipe", async () => {
  const { relayThreadError } = await importRecipe("relayThreadError");
  const source = `import { parentPort } from "node:worker_threads";
    import { defineErrors, handleError , invalidPayload } from "wirefault";
    const error = defineErrors({ RATE_LIMITED: { message: "x" } }).RATE_LIMITED({ retryAfterMs: 5 });
    parentPort.postMessage([error, ...[error, new Error()].map((thrown) => handleError(thrown, { onError() {} }).toJSON())]);`;
  writeFileSync(join(recipeDirectory, "worker.mjs"), source);
  const [[copied, ...posted]] = await once(
    new Worker(join(recipeDirectory, "worker.mjs"), { execArgv: [] }),
    "message",
  );
  const resolvedErrors = [copied, ...posted.map(relayThreadError)].map((thrown) =>
    handleError(thrown, { ...createReportRecorder(), contract: Shop }),
  );
  expect(resolvedErrors).toMatchObject([
    { code: "INTERNAL" },
    { code: "RATE_LIMITED", retryAfterMs: 5 },
    { code: "INTERNAL" },
  ]);
});

test("the mapError recipe", async () => {
  const { mapError } = await importRecipe("users_email_key");
  const { reportedErrors, onError } = createReportRecorder();
  const app = express().use(
    () => rejectWith(Object.assign(createDatabaseError(), { constraint: "users_email_key" })),
    expressErrorHandler({ contract: Shop, onError, mapError }),
  );
  const url = await listen(createServer(app));
  expect([await fetchStatusAndCode(url), reportedErrors]).toEqual(["422 FORM_INVALID", []]);
});

test("the recipes that keep a timeout and a wrong password unreported", async () => {
  using logged = mockConsoleError();
  const app = fastify();
  installOnFastify(app, { onError: (await importRecipe('=== "DEADLINE_EXCEEDED") return')).onError });
  await app.register(fastifyBasicAuth, { validate: (await importRecipe("PASSWORD_OF")).validate });
  app
    .get("/private", { onRequest: app.basicAuth }, () => "in")
    .get("/timeout", () => deadline({ timeoutMs: 0 }).callOptions());
  await app.get("/bug", FAILURES["bug"]!).ready();
  const url = await listen(app.server);
  expect([
    await fetchStatusAndCode(`${url}/private`, createBasicAuthInit("ada")),
    await fetchStatusAndCode(`${url}/timeout`),
  ]).toEqual(["401 UNAUTHENTICATED", "504 DEADLINE_EXCEEDED"]);
  await fetchStatusAndCode(`${url}/bug`);
  expect(logged).toHaveBeenCalledOnce();
});

test("an error that a Fastify plugin's own handler rethrows reaches the app's", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = fastify();
  installOnFastify(app, { onError });
  await app.register(async (admin) => {
    admin.setErrorHandler((thrown, _request, reply) => {
      reply.header("x-area", "admin");
      throw thrown;
    });
    admin.get("/", FAILURES["bug"]!);
  });
  await app.ready();
  const response = fetch(await listen(app.server));
  expect([await summarizeResponse(response, "x-area"), reportedErrors.length]).toEqual([
    [500, "INTERNAL", "admin"],
    1,
  ]);
});

test("the recipes for Hono's stream() and streamSSE()", async () => {
  const [{ streamDownload }, { streamEvents }] = [
    await importRecipe("function streamDownload"),
    await importRecipe("function streamEvents"),
  ];
  const { reportedErrors, waitUntilHandled, ...errorOptions } = createRecorder();
  const app = new Hono();
  installOnHono(app, errorOptions);
  const writeThenFail = (out: any) => out.write(": the start\n\n").then(FAILURES["bug"]);
  app
    .get("/fails", (c) => streamDownload(c, writeThenFail, errorOptions))
    .get("/events", (c) => streamEvents(c, writeThenFail, errorOptions));
  app.get("/waits", (c) =>
    streamDownload(
      c,
      (out: any) => out.write("a").then(() => sleep(60_000, 0, { signal: c.req.raw.signal })),
      errorOptions,
    ),
  );
  const url = await listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));

  await (await fetch(`${url}/waits`)).body!.cancel();
  await waitUntilHandled();
  expect(reportedErrors).toEqual([]);
  for (const pending of [() => fetch(`${url}/fails`), async () => app.request("/fails")])
    await getRejection(pending().then((response) => response.text()));
  expect(reportedErrors).toHaveLength(2);
  expect(await (await fetch(`${url}/events`)).text()).toBe(
    `: the start\n\nevent: failure\ndata: ${JSON.stringify(INTERNAL_JSON)}\n\n`,
  );
  expect(reportedErrors).toHaveLength(3);
});

test("the WebSocket recipes, and the one for identity", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const { client, server: socket } = await createSocketPair();
  await (await importRecipe("function runAction")).runAction(socket, "7", FAILURES["declined"], { onError });
  expect(await waitForFrame(client)).toMatchObject({ ackId: "7", error: { code: "CARD_DECLINED" } });

  const server = createServer();
  (await importRecipe("acceptUsers")).acceptUsers(
    server,
    async ({ url }: any) => (url === "/bug" ? failByUrl(url) : url === "/member" ? {} : undefined),
    { onError },
  );
  const url = await listen(server);
  await once(
    new WebSocket(`${url}/member`).on("error", () => {}),
    "open",
  );
  const getUpgradeStatus = async (path: string) =>
    (await once(new WebSocket(url + path), "unexpected-response"))[1].statusCode;
  expect([await getUpgradeStatus("/"), await getUpgradeStatus("/bug"), reportedErrors.length]).toEqual([
    401, 500, 1,
  ]);
  await expect(
    (await importRecipe("function greetUser")).greetUser(async () => undefined),
  ).rejects.toMatchObject({
    code: "UNAUTHENTICATED",
  });
});

test("the Connect recipes", async () => {
  using logged = mockConsoleError();
  const { handler, getSeatLimit } = await importRecipe("getSeatLimit");
  const baseUrl = await listen(createServer(handler));
  expect(
    await getSeatLimit(
      createClient(ChatService, createConnectTransport({ baseUrl, httpVersion: "1.1" })),
      "lobby",
    ),
  ).toBe(50);

  const { reportedErrors, onError } = createReportRecorder();
  const router = withErrorBoundary(
    { interceptors: [(await importRecipe("perMethodInterceptor")).perMethodInterceptor] },
    { contract: Chat, onError },
  );
  const transport = createRouterTransport(
    ({ rpc }) => rpc(ChatService.method.join, () => rejectWith(Chat.TEXT_REQUIRED())),
    { router },
  );
  const error = fromConnectError(Chat, await getRejection(createClient(ChatService, transport).join({})));
  expect([error.code, logged.mock.calls.length, reportedErrors]).toEqual(["INTERNAL", 1, []]);
});

test("the deadline recipe", async () => {
  const { getStock } = await importRecipe("getStock");
  const url = await listen(
    createServer(
      ({ url: path, headers }, response) =>
        path === "/" && response.end(headers["connect-timeout-ms"] as string),
    ),
  );
  const createRequestWithTimeout = (ms: string) =>
    new Request(url, { headers: { "connect-timeout-ms": ms } });
  expect(Math.ceil((await getStock(createRequestWithTimeout("20000"), url)) / 10_000)).toBe(2);
  await expect(getStock(createRequestWithTimeout("50"), `${url}/slow`)).rejects.toMatchObject({
    code: "DEADLINE_EXCEEDED",
  });
});

test("the lock file's test keeps its file current, and fails for a breaking change even when snapshots are being updated", async () => {
  const code = examples[getExampleName("toMatchFileSnapshot")]!;
  expect(readProjectFile("docs/examples/shop/contract.test.ts")).toBe(
    code.replace("./shop.ts", "./contract.ts").replace("export {};", ""),
  );
  const project = join(recipeDirectory, "lock");
  mkdirSync(project);
  writeFileSync(join(project, "lock.test.ts"), code);
  writeFileSync(join(project, "vitest.config.ts"), "export default {};");
  const readLockFile = () => readFileSync(join(project, "errors.lock.json"), "utf8");

  function runVitest(contract: string, ...flags: string[]) {
    writeFileSync(join(project, "shop.ts"), contract);
    const args = [join(ROOT, "node_modules/vitest/vitest.mjs"), "run", ...flags];
    // Where CI is set, vitest writes no new snapshot.
    const env = { PATH: process.env["PATH"], NO_COLOR: "1" };
    return new Promise((resolve) =>
      execFile(process.execPath, args, { cwd: project, env }, (error, stdout, stderr) =>
        resolve(error ? stdout + stderr : "passed"),
      ),
    );
  }

  const reworded = IMPORTED_FILES["shop.ts"].replace("Check the form.", "Look at the form.");
  expect([await runVitest(IMPORTED_FILES["shop.ts"]), readLockFile()]).toEqual([
    "passed",
    readProjectFile("docs/examples/shop/errors.lock.json"),
  ]);
  expect(await runVitest(reworded)).toContain("mismatched");
  expect([await runVitest(reworded, "-u"), readLockFile()]).toEqual([
    "passed",
    expect.stringContaining("Look at the form."),
  ]);
  const before = readLockFile();
  const output = await runVitest(reworded.replace("402", "400").replace("RATE_LIMITED", "SLOW_DOWN"), "-u");
  expect([output, readLockFile()]).toEqual([
    expect.stringMatching(
      /CARD_DECLINED changed its HTTP status from 402 to 400[^]*RATE_LIMITED was removed/,
    ),
    before,
  ]);
});

describe("adopting it in an existing service", () => {
  const findLink = async (id: string) =>
    id === "bug" ? rejectWith(createDatabaseError()) : id === "1" ? "https://example.com" : undefined;

  const NOT_FOUND = { error: { code: "not_found", message: "No such link." } };
  const TOO_LONG = {
    error: { code: "FST_ERR_VALIDATION", message: "params/id must NOT have more than 8 characters" },
  };

  async function createApp(optionsName: string | undefined, routesName: string) {
    const app = fastify();
    if (optionsName) installOnFastify(app, (await importRecipe(`const ${optionsName}`))[optionsName]);
    else (await importRecipe("function installOldHandler")).installOldHandler(app);
    (await importRecipe(`function ${routesName}`))[routesName](app, findLink);
    app.get("/links/form", () => Promise.reject(invalidPayload([])));
    return (id: string) =>
      app.inject(`/links/${id}`).then((response) => [response.statusCode, response.json()]);
  }

  const STEPS = [
    ["stepOneOptions", "addRoutes", 400],
    ["stepTwoOptions", "addRoutes", 422],
    ["stepTwoOptions", "addMovedRoutes", 422],
    ["stepThreeOptions", "addMovedRoutes", 422],
    ["stepThreeOptions", "addDeclaredRoutes", 422],
  ] as const;

  test.each([
    [undefined, "addRoutes"] as const,
    ...STEPS.map(([options, routes]) => [options, routes] as const),
  ])("the service's own test passes with %s and %s", async (options, routes) => {
    const getLink = await createApp(options, routes);
    expect([await getLink("1"), await getLink("2"), await getLink("123456789")]).toEqual([
      [200, { url: "https://example.com" }],
      [404, NOT_FOUND],
      [400, TOO_LONG],
    ]);
  });

  test.each(STEPS)(
    "%s and %s mask a bug, and send an invalid payload as %d",
    async (options, routes, status) => {
      using logged = mockConsoleError();
      const getLink = await createApp(options, routes);
      expect(await getLink("bug")).toEqual([
        500,
        { error: { code: "internal", message: "An internal error occurred." } },
      ]);
      expect((await getLink("form"))[0]).toBe(status);
      expect(logged).toHaveBeenCalledOnce();
    },
  );
});

test("the declared route and its typed client", async () => {
  const { app } = await importRecipe("// app.ts");
  const { orderItem } = await importRecipe("function orderItem");
  const url = await listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));
  expect([await orderItem(url, "cup"), await orderItem(url, "teapot")]).toEqual(["Ordered.", "0 left."]);
});

test("the recipe for @hono/zod-openapi", async () => {
  const { payments } = await importRecipe("new OpenAPIHono");
  const pay = (id: string) => summarizeResponse(payments.request(`/payments/${id}`, { method: "POST" }));
  expect([await pay(crypto.randomUUID()), await pay(SECRET)]).toEqual([
    [402, "CARD_DECLINED"],
    [400, "INVALID_PAYLOAD"],
  ]);
});

test("the recipe for Hono's validator produces violations", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = new Hono();
  installOnHono(app, { onError });
  app.post("/", (await importRecipe("zValidator(")).validateSignup);
  expect(await (await app.request("/", createPostInit(`{"password":"${SECRET}"}`))).json()).toMatchObject({
    status: 400,
    violations: [{ field: "password", message: "Must be at least 8 characters.", data: { limit: 8 } }],
  });
  expect(reportedErrors).toEqual([]);
});

test("the recipe for NestJS's ValidationPipe produces a violation for each invalid field", async () => {
  class Signup {
    email = "";
    password = "";
  }
  IsEmail()(Signup.prototype, "email");
  MinLength(8)(Signup.prototype, "password");
  const { pipe } = await importRecipe("new ValidationPipe(");
  const error = await getRejection(
    pipe.transform({ email: SECRET, password: SECRET }, { type: "body", metatype: Signup }),
  );
  expect(error.violations).toEqual([
    { field: "email", code: "IS_EMAIL", message: "email must be an email" },
    {
      field: "password",
      code: "MIN_LENGTH",
      message: "password must be longer than or equal to 8 characters",
    },
  ]);
});

test("the wrapper on the page about values produces a 404", async () => {
  const code = examples[getExampleName("function createNotFound(")]!;
  writeFileSync(join(recipeDirectory, "wrapper.ts"), code.replace('createGone("");', ""));
  const { createNotFound } = await import(join(recipeDirectory, "wrapper.ts"));
  expect(toResponse(createNotFound("No such room."), createReportRecorder()).status).toBe(404);
});

test("the tRPC procedure that declares its errors", async () => {
  const { stockRouter, getRemainingStock } = await importRecipe("stockRouter");
  expect(await getRemainingStock(await listen(createHTTPServer({ router: stockRouter })))).toBe(2);
});
