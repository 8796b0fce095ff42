import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { expect, onTestFinished, test } from "vitest";
import { ChatService } from "../../docs/examples/rpc/chat_pb.ts";
import { ROOT } from "../testing/compile.ts";
import { createService, serveConnect } from "../testing/connect-server.ts";
import { createDatabaseError, getRejection } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";
import { CLIENT_MESSAGES, isApplicationError } from "./error-origin.ts";

const SOURCE = ["@connectrpc/connect", "@connectrpc/connect-node", "@bufbuild/protobuf"]
  .map((name) => `${ROOT}/node_modules/${name}/dist/esm/`)
  .flatMap((directory) =>
    readdirSync(directory, { recursive: true, encoding: "utf8" }).map((file) => directory + file),
  )
  .filter((file) => file.endsWith(".js"))
  .map((file) => readFileSync(file, "utf8"))
  .join("\n");

/** Each alternative of the pattern, with its groups expanded. */
const MESSAGE_PREFIXES = CLIENT_MESSAGES.source
  .slice("^(?:".length, -1)
  .split(/\|(?![^(]*\))/)
  .flatMap((alternative) => {
    const [, before, group = "", after] = /^([^(]*)(?:\(\?:(.*)\))?(.*)$/.exec(
      alternative.replaceAll("\\", ""),
    )!;
    return group.split("|").map((part) => `${before}${part}${after}`.replace("$", ""));
  });

test.each(MESSAGE_PREFIXES)("Connect's source still contains %j", (prefix) => {
  expect(SOURCE).toContain(prefix);
  expect(isApplicationError(new ConnectError(prefix))).toBe(false);
});

test("an error with a message of Connect's client is never an application error", () => {
  const messages = ["cannot decode your token", "You cannot decode this token."];
  expect(messages.map((message) => isApplicationError(new ConnectError(message)))).toEqual([false, true]);
});

test("an upstream that never finishes its handshake is masked under passThrough", async () => {
  const baseUrl = (await listen(createServer())).replace("http:", "https:");
  const sessionManager = new Http2SessionManager(baseUrl, { connectTimeoutMs: 20 } as object);
  onTestFinished(() => sessionManager.abort());
  const upstream = createClient(ChatService, createGrpcTransport({ baseUrl, sessionManager }));
  const { client, reportedErrors } = await serveConnect(
    createService(() => upstream.join({})),
    { passThrough: () => true },
  );
  expect((await getRejection(client().join({}))).code).toBe(Code.Internal);
  expect(reportedErrors.map((error) => String(error.source()))).toEqual([
    expect.stringContaining("establishment timed out"),
  ]);
});

test.each([
  ["a client error status", new ConnectError("Mine.", Code.NotFound), 0],
  ["an internal status", new ConnectError("Mine.", Code.Internal), 1],
  ["a timeout", new ConnectError("Mine.", Code.DeadlineExceeded), 1],
  ["a cause", new ConnectError("Mine.", Code.NotFound, {}, [], createDatabaseError()), 1],
])("a forwarded error with %s is reported like the service's own errors", async (_, thrown, reports) => {
  const { client, reportedErrors } = await serveConnect(
    createService(() => Promise.reject(thrown)),
    { passThrough: () => true },
  );
  const { code, rawMessage } = await getRejection(client().join({}));
  expect({ code, rawMessage, reports: reportedErrors.length }).toEqual({
    code: thrown.code,
    rawMessage: "Mine.",
    reports,
  });
});
