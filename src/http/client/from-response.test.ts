import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { describe, expect, test } from "vitest";
import { Chat, assertForAnyValue, ROOM_FULL_JSON } from "../../testing/errors.ts";
import { listen } from "../../testing/listen.ts";
import { fromResponse } from "../index.ts";

const UNKNOWN_MESSAGE = "The request failed for an unknown reason.";
const decodeResponse = (status: number, body: unknown, headers = {}) =>
  fromResponse(
    Chat,
    new Response(typeof body === "string" ? body : JSON.stringify(body), { status, headers }),
  );

const createTypeField = (name: string) => ({ "@type": `type.googleapis.com/google.rpc.${name}` });
const errorInfo = {
  ...createTypeField("ErrorInfo"),
  reason: "ROOM_FULL",
  domain: "chat.example.com",
  metadata: { room: "lobby", limit: "50" },
};
const details = [
  null,
  errorInfo,
  { ...createTypeField("RetryInfo"), retryDelay: "1.1s" },
  { ...createTypeField("RequestInfo"), requestId: "r-1" },
  { ...createTypeField("BadRequest"), fieldViolations: [{ field: "a", description: "b" }] },
];
const snakeCaseDetails = JSON.parse(
  JSON.stringify(details).replace(
    /"(retry|request|field)([A-Z])(\w+)":/g,
    (_, a, b, c) => `"${a}_${b.toLowerCase()}${c}":`,
  ),
);
const FULL_ERROR = {
  ...ROOM_FULL_JSON,
  declared: true,
  retryAfterMs: 1100,
  requestId: "r-1",
  violations: [{ field: "a", code: "INVALID", message: "b" }],
};
const { message } = ROOM_FULL_JSON;

test.each<[string, number, unknown, object]>([
  [
    "a proxy's page",
    502,
    "<h1>Bad Gateway</h1>",
    { code: "UNKNOWN", status: "unavailable", message: UNKNOWN_MESSAGE },
  ],
  [
    "another framework's problem",
    409,
    { title: "Conflict", status: 500, detail: "Already\nthere." },
    { code: "UNKNOWN", status: "already_exists", message: "Already there." },
  ],
  [
    "one with only a title",
    404,
    { type: "about:blank", title: "Not Found", detail: [1] },
    { message: "Not Found" },
  ],
  [
    "our problem with a byte order mark",
    429,
    `\ufeff${JSON.stringify(ROOM_FULL_JSON)}\r\n`,
    { ...ROOM_FULL_JSON, declared: true },
  ],
  ["an unwrapped status", 429, { code: 8, message, details }, FULL_ERROR],
  ["a status with protobuf's own names", 429, { code: 8, message, details: snakeCaseDetails }, FULL_ERROR],
  [
    "a status inside error",
    429,
    { error: { code: 429, status: "RESOURCE_EXHAUSTED", message, details } },
    FULL_ERROR,
  ],
  [
    "a status with no details",
    400,
    { error: { code: 400, status: "FAILED_PRECONDITION", message: "No." } },
    { code: "UNKNOWN", status: "failed_precondition", message: "No." },
  ],
  [
    "a cancelled one",
    499,
    { error: { code: 499, status: "CANCELLED", message: "No." } },
    { code: "CANCELED", status: "canceled" },
  ],
  [
    "another domain's status",
    429,
    { code: 8, details: [{ ...errorInfo, domain: "other" }] },
    { code: "ROOM_FULL", declared: false },
  ],
  [
    "JSON of another shape",
    403,
    { code: 1001, message: "x", error: "Forbidden" },
    { code: "UNKNOWN", status: "permission_denied", message: "x" },
  ],
  ["JSON that is not an object", 500, "null", { code: "UNKNOWN", status: "unknown" }],
])("reads %s", async (_, status, body, expected) => {
  expect(await decodeResponse(status, body)).toMatchObject({ ...expected, httpStatus: status });
});

test.each<[object, number | undefined]>([
  [{ "retry-after": "120" }, 120_000],
  [{ "retry-after": "Mon, 04 Jan 2027 09:30:07 GMT", date: "Mon, 04 Jan 2027 09:30:00 GMT" }, 7000],
  [{ "retry-after": "Mon Jan  4 09:30:07 2027", date: "Monday, 04-Jan-27 09:30:00 GMT" }, 7000],
  [{ "retry-after": "Thu, 01 Jan 1970 00:00:00 GMT" }, 0],
  [{ "retry-after": "soon 1" }, undefined],
  [{ "retry-after": "-5" }, undefined],
  [{ "retry-after": "9".repeat(400) }, undefined],
  [{}, undefined],
])("reads %j as %s ms", async (headers, expectedMs) => {
  expect((await decodeResponse(503, "", headers)).retryAfterMs).toBe(expectedMs);
  expect((await decodeResponse(503, { code: "A", retryAfterMs: 5 }, headers)).retryAfterMs).toBe(5);
});

test("reads a body of exactly 64 KiB, and not a byte more", async () => {
  const decodeBodyOfSize = async (byteCount: number) =>
    (await decodeResponse(403, '{"code":"BANNED"}'.padEnd(byteCount))).code;
  expect([await decodeBodyOfSize(65_536), await decodeBodyOfSize(65_537)]).toEqual(["BANNED", "UNKNOWN"]);
});

describe("an unreadable body is decoded by its HTTP status, and holds no connection", () => {
  const writeForever = (response: ServerResponse) => {
    const write = () => response.write(" ".repeat(16_384), (error) => error || setImmediate(write));
    write();
  };

  test.each<
    [string, (response: ServerResponse) => unknown, ((response: Response, abort: () => void) => unknown)?]
  >([
    ["empty", (response) => response.end()],
    ["infinite", writeForever],
    ["stalled", (response) => response.write("{")],
    [
      "aborted by the server",
      (response) => response.write("{", () => setTimeout(() => response.destroy(), 50)),
    ],
    ["aborted by the client", (response) => response.write("{"), (_, abort) => setTimeout(abort, 20)],
    ["already read", (response) => response.end('{"code":"BANNED"}'), (response) => response.text()],
  ])("%s", async (_, send, prepare?) => {
    let closed!: Promise<unknown>;
    const url = await listen(
      createServer(
        (_request, response) => ((closed = once(response, "close")), send(response.writeHead(503))),
      ),
    );
    const controller = new AbortController();
    const response = await fetch(url, controller);
    await prepare?.(response, () => controller.abort());
    const error = await fromResponse(Chat, response);
    expect([error.code, error.status, error.source()]).toEqual(["UNKNOWN", "unavailable", response]);
    await closed;
  });
});

test("never rejects", async () => {
  const pending: Promise<{ code: string }>[] = [];
  await assertForAnyValue((value) => pending.push(fromResponse(Chat, value as any)));
  expect(new Set((await Promise.all(pending)).map(({ code }) => code))).toEqual(new Set(["UNKNOWN"]));
});

test("Connect's JSON error keeps its status beside an unknown member", async () => {
  const response = Response.json(
    { code: "out_of_range", message: "x", extra: 1, requestId: "r-1" },
    { status: 400 },
  );
  expect(await fromResponse(Chat, response)).toMatchObject({
    status: "out_of_range",
    message: "x",
    requestId: "r-1",
  });
});
