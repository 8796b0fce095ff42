// The built package in Chromium, against the chat server. Run it with `npm run test:browser`.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { build } from "esbuild";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { describeErrors } from "wirefault";
import { sendProblem } from "wirefault/http";
import { Chat, createDatabaseError, createReportRecorder } from "../../../src/testing/errors.ts";
import { getClosedPortUrl, listen } from "../../../src/testing/listen.ts";
import { waitForClose, waitForFrame } from "../../../src/testing/sockets.ts";
import { startTestServer } from "../../../src/testing/chat-server.ts";

// Every entry point, as a browser's bundler takes it: a `node:` import would fail the build.
const ENTRY = `
  import * as core from "wirefault";
  import * as catalog from "wirefault/catalog";
  import * as connect from "wirefault/connect";
  import * as http from "wirefault/http";
  import * as protobuf from "wirefault/protobuf";
  import * as trpc from "wirefault/trpc";
  import * as websocket from "wirefault/websocket";
  import { createChatClient } from "./client.ts";
  import { Chat } from "./contract.ts";
  const open = (url) => new Promise((resolve) => { const socket = new WebSocket(url); socket.onopen = () => resolve(socket); });
  globalThis.kit = { ...core, ...catalog, ...connect, ...http, ...protobuf, ...trpc, ...websocket, createChatClient, Chat, open };`;
declare const kit: any;

const site = createServer((_, response) =>
  response.setHeader("content-type", "text/html").end("<!doctype html>"),
);
let browser: Browser;
let page: Page;

beforeAll(async () => {
  const bundle = await build({
    stdin: { contents: ENTRY, resolveDir: import.meta.dirname },
    bundle: true,
    write: false,
    platform: "browser",
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(site.address() as any).port}/`);
  await page.addScriptTag({ content: bundle.outputFiles[0]!.text });
});

afterAll(async () => {
  await browser.close();
  site.close();
});

test("decodes errors and closes", async () => {
  const { url } = await startTestServer(() => Promise.reject(createDatabaseError()));
  const results = await page.evaluate(async (base) => {
    const connectAs = async (name: string) => kit.createChatClient(await kit.open(`${base}?token=${name}`));
    await (
      await connectAs("a")
    )("join");
    await (
      await connectAs("b")
    )("join");
    const request = await connectAs("c");
    const closeEvent = await new Promise((resolve) => (new WebSocket(base).onclose = resolve));
    const errors = [
      (await request("join")).error,
      (await request("say", "hi")).error,
      (await (await connectAs("banned"))("join")).closed,
      kit.decodeClose(kit.Chat, closeEvent),
    ];
    return errors.map((error) => [error instanceof Error, error.declared, error.code, error.data]);
  }, url);
  expect(results).toEqual([
    [true, true, "ROOM_FULL", { room: "lobby", limit: 2 }],
    [true, false, "INTERNAL", undefined],
    [true, true, "BANNED", undefined],
    [true, false, "UNKNOWN", undefined],
  ]);
});

/** Opens a socket in the page as `kit.socket`, and returns the server's end. */
async function connectPage() {
  const { url, sockets } = await startTestServer();
  await page.evaluate(async (base) => void (kit.socket = await kit.open(`${base}?token=ada`)), url);
  return [...sockets][0]!;
}

test("closes through relayClose where a plain close() throws", async () => {
  const closed = waitForClose(await connectPage());
  const errorName = await page.evaluate(() => {
    const received = { code: 1001, reason: "ş".repeat(70) };
    try {
      return kit.socket.close(received.code);
    } catch (thrown) {
      const { code, reason } = kit.relayClose(received, { client: true });
      kit.socket.close(code, reason);
      return (thrown as Error).name;
    }
  });
  expect([errorName, await closed]).toEqual(["InvalidAccessError", { code: 4901, reason: "ş".repeat(61) }]);
});

test("replies and closes through sendFailure", async () => {
  const server = await connectPage();
  const [frame, closed] = [waitForFrame(server), waitForClose(server)];
  const reports = await page.evaluate(() => {
    const reportedErrors: string[] = [];
    const onError = (error: any) => reportedErrors.push(error.stage);
    kit.sendFailure(kit.socket, new Error("hunter2"), { onError });
    kit.sendFailure(kit.socket, kit.LifecycleError.connected(new Error("hunter2")), { onError });
    return reportedErrors;
  });
  expect([(await frame).error.code, await closed, reports]).toEqual([
    "INTERNAL",
    { code: 4911, reason: "INTERNAL" },
    ["action", "lifecycle"],
  ]);
});

test("runs the deadline, HTTP, protobuf and Connect entry points", async () => {
  const results = await page.evaluate(async () => {
    const error = kit.Chat.ROOM_FULL({ data: { room: "ş", limit: 1 } });
    const start = kit.deadlineScope({ signals: [new AbortController().signal], defaultTimeoutMs: 10 });
    return [
      await start()
        .run(() => new Promise(() => {}))
        .catch((thrown: unknown) => kit.toPublicError(thrown).code),
      kit.decodeError(kit.Chat, await kit.toResponse(error, { onError() {} }).json()).data,
      kit.fromStatus(kit.Chat, kit.toStatus(error)).data,
      kit.fromConnectError(kit.Chat, kit.toConnectError(error)).data,
    ];
  });
  expect(results).toEqual(["DEADLINE_EXCEEDED", ...Array(3).fill({ room: "ş", limit: 1 })]);
});

test("fromResponse reads wirefault's responses and other servers', and stops reading a body that never ends", async () => {
  const base = await listen(
    createServer((request, response) => {
      response
        .setHeader("access-control-allow-origin", "*")
        .setHeader("access-control-expose-headers", "retry-after");
      if (request.url === "/ours")
        sendProblem(
          response,
          Chat.ROOM_FULL({ data: { room: "ş", limit: 2 }, retryAfterMs: 1500 }),
          createReportRecorder(),
        );
      else if (request.url === "/proxy")
        response.writeHead(502, { "retry-after": "3" }).end("<h1>Bad Gateway</h1>");
      else if (request.url === "/theirs")
        response.writeHead(409).end('{"title":"Conflict","detail":"Already there."}');
      else if (request.url === "/empty") response.writeHead(404).end();
      else
        response
          .writeHead(503, { "content-type": "application/json" })
          .write(request.url === "/endless" ? " ".repeat(70_000) : "{");
    }),
  );
  const results = await page.evaluate((url) => {
    const paths = ["ours", "proxy", "theirs", "empty", "endless", "stalled"];
    return Promise.all(
      paths.map(async (path) => {
        const { code, status, data, retryAfterMs, message } = await kit.fromResponse(
          kit.Chat,
          await fetch(`${url}/${path}`),
        );
        return [code, status, data ?? retryAfterMs ?? message];
      }),
    );
  }, base);
  const unknownMessage = "The request failed for an unknown reason.";
  expect(results).toEqual([
    ["ROOM_FULL", "resource_exhausted", { room: "ş", limit: 2 }],
    ["UNKNOWN", "unavailable", 3000],
    ["UNKNOWN", "already_exists", "Already there."],
    ["UNKNOWN", "not_found", unknownMessage],
    ["UNKNOWN", "unavailable", unknownMessage],
    ["UNKNOWN", "unavailable", unknownMessage],
  ]);
});

test("a contract from its description decodes, and a connection failure is distinguished from the page's own bug", async () => {
  const results = await page.evaluate(
    async ({ description, url }) => {
      const contract = kit.contractFrom(description);
      const failures = [
        { code: "ROOM_FULL", data: { room: "a", limit: 2 } },
        await fetch(url).catch((caught: unknown) => caught),
        new TypeError("x is not a function"),
      ];
      return failures.map((failure) => kit.decodeError(contract, failure).status);
    },
    { description: describeErrors(Chat), url: await getClosedPortUrl() },
  );
  expect(results).toEqual(["resource_exhausted", "unavailable", "unknown"]);
});
