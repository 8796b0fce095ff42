import { execFileSync } from "node:child_process";
import { inspect } from "node:util";
import { Code, ConnectError } from "@connectrpc/connect";
import { expect, test } from "vitest";
import { deadline, pickErrors } from "../index.ts";
import { ErrorInfoSchema } from "../protobuf/index.ts";
import { serveConnect } from "../testing/connect-server.ts";
import {
  Chat,
  createDatabaseError,
  assertForAnyValue,
  INTERNAL_JSON,
  getRejection,
  ROOM_FULL_JSON,
  createRoomFullError,
  SECRET,
} from "../testing/errors.ts";
import { fromConnectError, toConnectError } from "./index.ts";

test("toConnectError carries one ErrorInfo, and fromConnectError reads it", () => {
  const error = toConnectError(createRoomFullError());
  expect(error.findDetails(ErrorInfoSchema)).toMatchObject([
    { reason: "ROOM_FULL", domain: "chat.example.com", metadata: { room: "lobby", limit: "50" } },
  ]);
  expect([error.code, fromConnectError(Chat, error).toJSON()]).toEqual([
    Code.ResourceExhausted,
    ROOM_FULL_JSON,
  ]);
  expect(toConnectError(createRoomFullError(), pickErrors(Chat, "BANNED")).code).toBe(Code.Internal);
  expect(inspect(toConnectError(createDatabaseError()), { showHidden: true, depth: null })).not.toContain(
    SECRET,
  );
});

test("details created by the application are decoded, and malformed ones are not", () => {
  const decodeErrorInfo = (value: any) =>
    fromConnectError(
      Chat,
      new ConnectError("x", Code.PermissionDenied, {}, [{ desc: ErrorInfoSchema, value }]),
    );
  expect(decodeErrorInfo({ reason: "BANNED", domain: "chat.example.com" }).declared).toBe(true);
  expect(
    decodeErrorInfo({ reason: "BANNED", metadata: 1n, $typeName: "google.rpc.ErrorInfo" }).declared,
  ).toBe(false);
});

test("toConnectError and fromConnectError never throw", async () => {
  await assertForAnyValue((value) => {
    expect(toConnectError(value).rawMessage).toBe(INTERNAL_JSON.message);
    expect(fromConnectError(Chat, value)).toMatchObject({ code: "UNKNOWN", declared: false });
  });
});

test("a network failure or a timeout is undeclared and keeps its status", async () => {
  const { client } = await serveConnect({});
  const unimplemented = fromConnectError(Chat, await getRejection(client().join({})));
  expect(unimplemented).toMatchObject({
    code: "UNKNOWN",
    status: "unimplemented",
    message: expect.stringContaining("is not implemented"),
  });

  const closedServer = await serveConnect({});
  closedServer.server.close();
  const error = fromConnectError(Chat, await getRejection(closedServer.client().join({})));
  expect(error).toMatchObject({ declared: false, code: "UNKNOWN", status: "unavailable", mayHaveRun: true });
  expect(error.message).not.toContain("127.0.0.1");
  expect(fromConnectError(Chat, deadline({ timeoutMs: 0 }).signal.reason)).toMatchObject({
    declared: false,
    status: "deadline_exceeded",
  });
});

test.each([
  ["wirefault", ["is-network-error", "valibot"]],
  ["wirefault/websocket", ["is-network-error"]],
  ["wirefault/http", ["is-network-error"]],
  ["wirefault/protobuf", ["@bufbuild/protobuf", "is-network-error"]],
  ["wirefault/connect", ["@bufbuild/protobuf", "@connectrpc/connect", "is-network-error"]],
])("importing %s loads only %j", (entry, packages) => {
  const hook = `import { writeSync } from "node:fs"; export function load(url, context, next) { writeSync(1, url + "\\n"); return next(url, context); }`;
  const script = `import { register } from "node:module"; register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)}); await import("${entry}");`;
  const loaded = execFileSync(process.execPath, ["--no-warnings", "--input-type=module", "-e", script], {
    encoding: "utf8",
  });
  expect(loaded).toContain("/dist/chunks/");
  expect([...new Set(loaded.match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+|^node:.*/gm))].sort()).toEqual(
    packages,
  );
});
