import { createServer } from "node:http";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { expect, test } from "vitest";
import { ChatService } from "../../../docs/examples/rpc/chat_pb.ts";
import { withErrorBoundary } from "../../connect/index.ts";
import { decodeError, violation } from "../../index.ts";
import {
  Chat,
  createDatabaseError,
  assertForAnyValue,
  createReportRecorder,
  getRejection,
  ROOM_FULL_JSON,
  SECRET,
} from "../../testing/errors.ts";
import { serveRoute } from "../../testing/frameworks.ts";
import { getClosedPortUrl, listen } from "../../testing/listen.ts";
import { createPostInit } from "../../testing/requests.ts";
import { fromHttp, fromResponse } from "../index.ts";

const details = { retryAfterMs: 1500, violations: [violation("room", "FULL", "Choose another.")] };
const createFullError = () => Chat.ROOM_FULL({ data: ROOM_FULL_JSON.data, ...details });
const FULL_ERROR_JSON = { ...ROOM_FULL_JSON, ...details, requestId: "r-1" };
const CODES_BY_NUMBER = ["INTERNAL", "ROOM_FULL"];

test.each<[string, (problem: any) => unknown, (json: any) => any]>([
  [
    "lower-case codes",
    ({ code, detail, ...rest }) => ({
      ok: false,
      failure: { ...rest, code: code.toLowerCase(), text: detail },
    }),
    ({ failure }) => ({ ...failure, code: failure.code.toUpperCase(), message: failure.text }),
  ],
  [
    "numeric codes",
    ({ code, detail, ...rest }) => ({ code: CODES_BY_NUMBER.indexOf(code), msg: detail, extra: rest }),
    ({ code, msg, extra }) => ({ ...extra, code: CODES_BY_NUMBER[code], message: msg }),
  ],
])("format and read make a round trip, for an envelope with %s", async (_, format, read) => {
  const url = await serveRoute("Hono", () => Promise.reject(createFullError()), {
    ...createReportRecorder(),
    format,
    requestId: "r-1",
  });
  const response = await fetch(url);
  const body = await response.clone().text();
  for (const error of [
    await fromResponse(Chat, response, { read }),
    fromHttp(Chat, { status: 429, body }, { read }),
    fromHttp(Chat, { status: 429, body: JSON.parse(body) }, { read }),
  ])
    expect([error.toJSON(), error.declared, error.httpStatus]).toEqual([FULL_ERROR_JSON, true, 429]);
});

test.each<[string, (json: any) => any]>([
  ["throws", (json) => json.a.b],
  ["is asynchronous", () => Promise.reject(createDatabaseError())],
  ["returns undefined", () => undefined],
  ["returns invalid or unknown fields", () => ({ code: 1, message: {}, status: "aborted", local: true })],
])("if read %s, the body counts as unreadable", (_, read) => {
  const failure = { status: 503, headers: { "Retry-After": ["2"] }, body: ROOM_FULL_JSON };
  expect(fromHttp(Chat, failure, { read })).toMatchObject({
    code: "UNKNOWN",
    status: "unavailable",
    retryAfterMs: 2000,
  });
});

test("a wirefault Connect server's JSON error is the declared error", async () => {
  const registerRoutes = (router: any) =>
    router.rpc(ChatService.method.join, () => Promise.reject(createFullError()));
  const url = await listen(
    createServer(
      connectNodeAdapter(
        withErrorBoundary({ routes: registerRoutes }, { ...createReportRecorder(), requestId: "r-1" }),
      ),
    ),
  );
  const error = await fromResponse(Chat, await fetch(`${url}/chat.ChatService/Join`, createPostInit("{}")));
  expect([error.toJSON(), error.declared]).toEqual([FULL_ERROR_JSON, true]);
});

test.each<[unknown, object]>([
  [
    { code: "user_banned", message: "User is banned" },
    { code: "UNKNOWN", message: "User is banned", status: "permission_denied" },
  ],
  [{ statusCode: 403, error: "Forbidden", message: "Not yours." }, { message: "Not yours." }],
  [
    { code: 14, message: "Not yours." },
    { message: "Not yours.", status: "permission_denied" },
  ],
  [{ code: "internal", message: "Not yours." }, { status: "permission_denied" }],
  [{ error: "Not yours." }, { message: "Not yours." }],
  [
    { error: ROOM_FULL_JSON, requestId: "r-1" },
    { ...ROOM_FULL_JSON, declared: true, requestId: "r-1" },
  ],
  [{ code: "BANNED", error: { code: "OTHER" } }, { code: "BANNED" }],
])("%j is decoded without the read option", (body, expected) => {
  expect(fromHttp(Chat, { status: 403, body })).toMatchObject(expected);
  expect(fromHttp(Chat, { status: 403, body: `\ufeff${JSON.stringify(body)}` })).toMatchObject(expected);
  expect(fromHttp(Chat, { status: 403, body: Buffer.from(JSON.stringify(body)) })).toMatchObject(expected);
  expect(decodeError(Chat, body).message).toBe(fromHttp(Chat, { status: 403, body }).message);
});

test("a Connect error keeps its status when its details are malformed", () => {
  const body = {
    code: "aborted",
    message: "No.",
    details: [null, { type: "google.rpc.ErrorInfo", value: "*" }],
  };
  expect(fromHttp(Chat, { status: 409, body })).toMatchObject({
    code: "UNKNOWN",
    status: "aborted",
    message: "No.",
  });
});

test("a string body is parsed up to 64 KiB", () => {
  const decodeBodyOfSize = (byteCount: number) =>
    fromHttp(Chat, { status: 403, body: '{"code":"BANNED"}'.padEnd(byteCount) }).code;
  expect([decodeBodyOfSize(65_536), decodeBodyOfSize(65_537)]).toEqual(["BANNED", "UNKNOWN"]);
});

test("it never throws", async () => {
  await assertForAnyValue((value: any) => {
    for (const failure of [value, { status: 500, headers: value, body: value }])
      expect(fromHttp(Chat, failure).stage).toBe("action");
  });
});

test("a failed connection is unavailable, and a client-side exception is unknown", async () => {
  const statuses = [
    await getRejection(fetch(await getClosedPortUrl())),
    new TypeError("Failed to fetch"),
    Object.assign(new Error("Network Error"), { code: "ERR_NETWORK" }),
    Object.assign(new Error(SECRET), { code: "ECONNREFUSED" }),
    await getRejection(fetch("no url")),
    new TypeError("x is not a function"),
  ].map((caught) => decodeError(Chat, caught).status);
  expect(statuses).toEqual([...Array(4).fill("unavailable"), "unknown", "unknown"]);
});
