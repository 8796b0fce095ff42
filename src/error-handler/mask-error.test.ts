// One table of thrown values. Every adapter must produce the same code, and the same number of reports, for each.
import { once } from "node:events";
import { createServer, get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { Code, ConnectError } from "@connectrpc/connect";
import * as grpc from "@grpc/grpc-js";
import { ForbiddenException } from "@nestjs/common";
import { Ajv } from "ajv";
import { type } from "arktype";
import axios from "axios";
import got from "got";
import { HTTPException } from "hono/http-exception";
import createError from "http-errors";
import nodeFetch from "node-fetch";
import { Agent, fetch as undiciFetch, request as undiciRequest } from "undici";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import * as z from "zod";
import { fromConnectError, toConnectError } from "../connect/index.ts";
import { fromResponse, toProblem, toResponse } from "../http/index.ts";
import {
  ActionError,
  type AnswerOptions,
  deadline,
  deadlineScope,
  decodeError,
  defineErrors,
  handleError,
  HandshakeRejection,
  mergeErrors,
  parsePayload,
  toPublicError,
} from "../index.ts";
import { fromStatus, toStatus } from "../protobuf/index.ts";
import { createService, serveConnect } from "../testing/connect-server.ts";
import {
  Chat,
  createDatabaseError,
  createReportRecorder,
  flushPromises,
  getRejection,
  createRoomFullError,
  SECRET,
  getThrown,
  useStackTraceLimit,
} from "../testing/errors.ts";
import { FRAMEWORKS, serveRoute } from "../testing/frameworks.ts";
import { getClosedPortUrl, listen } from "../testing/listen.ts";
import { createSocketPair } from "../testing/sockets.ts";
import { serveTrpc } from "../testing/trpc-server.ts";
import { fromTrpcError } from "../trpc/index.ts";
import { rejectUpgrade, replyFor, sendFailure } from "../websocket/index.ts";

const Api = mergeErrors(
  Chat,
  defineErrors({
    CORRUPT: { message: "Corrupt.", status: "data_loss" },
    DEADLINE_EXCEEDED: { message: "Late." },
    SLOW: { message: "Slow.", status: "deadline_exceeded" },
  }),
);

const ADAPTERS: Record<string, (thrown: unknown, options: AnswerOptions) => Promise<{ code: string }>> = {
  handleError: async (thrown, options) => handleError(thrown, options).toJSON(),
  toResponse: (thrown, options) => toResponse(thrown, options).json(),
  async sendFailure(thrown, options) {
    const { client, server } = await createSocketPair();
    sendFailure(server, thrown, options);
    return new Promise((resolve) => {
      client.on("message", (data: Buffer) => resolve(JSON.parse(String(data)).error));
      client.on("close", (_, reason) => resolve({ code: String(reason) }));
    });
  },
  async rejectUpgrade(thrown, options) {
    const url = await listen(
      createServer().on("upgrade", (_, socket) => rejectUpgrade(socket, thrown, options)),
    );
    const [, response] = await once(new WebSocket(url), "unexpected-response");
    return JSON.parse(String(Buffer.concat(await response.toArray())));
  },
  async Connect(thrown, options) {
    const { client } = await serveConnect(
      createService(() => Promise.reject(thrown)),
      options,
    );
    return fromConnectError(Api, await getRejection(client().join({}))).toJSON();
  },
  async tRPC(thrown, options) {
    const { client } = await serveTrpc(
      (procedure) => ({ fail: procedure.query(() => Promise.reject(thrown)) }),
      {
        ...options,
        signal: () => options.signal,
      },
    );
    return fromTrpcError(Api, await getRejection(client.fail.query())).toJSON();
  },
  ...Object.fromEntries(
    FRAMEWORKS.map((framework) => [
      framework,
      async (thrown: unknown, options: AnswerOptions) => {
        const url = await serveRoute(framework, () => Promise.reject(thrown), options);
        return (await fromResponse(Api, await fetch(url))).toJSON();
      },
    ]),
  ),
};

const startHangingServer = () => listen(createServer());
const createExpiringSignal = () => deadline({ timeoutMs: 20 }).signal;
const createExpiry = () => deadline({ timeoutMs: 0 }).signal.reason;
const createTimeout = () => new DOMException("The operation timed out.", "TimeoutError");
const createAbort = (cause?: unknown) => Object.assign(new Error(SECRET, { cause }), { name: "AbortError" });
const wrapExpiry = (depth: number): unknown =>
  depth === 0 ? createExpiry() : createAbort(wrapExpiry(depth - 1));
const createUpstreamError = (code: Code) => new ConnectError(SECRET, code, { "content-type": "text/html" });
const getAxiosError = (url: string, options: object) =>
  getRejection(axios.get(url, { proxy: false, ...options }));
const getGotError = (url: string, options: object) =>
  getRejection(got(url, { retry: { limit: 0 }, ...options }));

function createAbortingSignal() {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 10);
  return controller.signal;
}

function getDisposedSignal() {
  using d = deadline();
  return d.signal;
}

async function getGrpcJsError(cancel = false) {
  const { baseUrl } = await serveConnect(
    createService(() => new Promise(() => {})),
    {},
    { interceptors: [] },
  );
  const client = new grpc.Client(new URL(baseUrl).host, grpc.credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
  });
  onTestFinished(() => client.close());
  const passBytes = (bytes: Buffer) => bytes;
  return new Promise((resolve) => {
    const call = client.makeUnaryRequest(
      "/chat.ChatService/Join",
      passBytes,
      passBytes,
      Buffer.alloc(0),
      { deadline: Date.now() + (cancel ? 60_000 : 50) },
      resolve,
    );
    if (cancel) call.cancel();
  });
}

async function getTruncatedBodyError(client: "node:http" | "node-fetch") {
  const url = await listen(
    createServer((_, response) => response.write("the start", () => response.destroy())),
  );
  if (client === "node-fetch") return getRejection(nodeFetch(url).then((response) => response.text()));
  return getRejection(once(get(url), "response").then(([response]) => response.toArray()));
}

const getConnectionError = async () => getRejection(fetch(await getClosedPortUrl()));
const wrapIn401 = (cause: unknown) => new HTTPException(401, { message: SECRET, cause });

const DISCONNECT_REASON = new Error(SECRET);
const createReset = () => Object.assign(new Error("aborted"), { code: "ECONNRESET" });
const createPrematureClose = () =>
  Object.assign(new Error("Premature close"), { code: "ERR_STREAM_PREMATURE_CLOSE" });
const TIMEOUT = "DEADLINE_EXCEEDED";

type Row = [
  name: string,
  make: () => unknown,
  code: string,
  reports: number,
  options?: Partial<AnswerOptions>,
];

const ROWS: Row[] = [
  ["a declared error", createRoomFullError, "ROOM_FULL", 0],
  ["a bug", createDatabaseError, "INTERNAL", 1],
  ["a declared error with an internal status", () => Api.CORRUPT(), "CORRUPT", 1],
  [
    "an application-created error with an internal status",
    () => ActionError.rejected("INTERNAL", "Oops."),
    "INTERNAL",
    1,
  ],
  ["a handshake's 500", () => HandshakeRejection.rejected(500, "BROKEN", "Broken."), "BROKEN", 1],
  ["an undeclared error", () => ActionError.rejected("OTHER", "hunter2"), "INTERNAL", 1],
  ["ConnectError.from(a declared error)", () => ConnectError.from(Chat.BANNED()), "BANNED", 0],
  [
    "an application-created ConnectError around one",
    () => new ConnectError(SECRET, Code.DataLoss, {}, [], createRoomFullError()),
    "INTERNAL",
    1,
  ],
  [
    "a NestJS exception whose response is a connection failure",
    async () => new ForbiddenException(await getConnectionError()),
    "INTERNAL",
    1,
  ],
  [
    "a NestJS exception whose response holds a bug",
    () => new ForbiddenException({ error: createDatabaseError() }),
    "REQUEST_REFUSED",
    1,
  ],
  [
    "a framework error around Ajv's ValidationError",
    () => wrapIn401(new Ajv.ValidationError([])),
    "UNAUTHENTICATED",
    0,
  ],
  [
    "a framework error around another ValidationError",
    () => wrapIn401(Object.assign(createDatabaseError(), { name: "ValidationError" })),
    "UNAUTHENTICATED",
    1,
  ],
  [
    "a gRPC upstream's own cancellation",
    () => Object.assign(new Error(SECRET), { code: 1, details: "Call cancelled" }),
    "INTERNAL",
    1,
  ],
  ["a decoded error", () => decodeError(Chat, createRoomFullError().toJSON()), "INTERNAL", 1],
  ["a decoded cancellation", () => decodeError(Chat, { code: "CANCELED" }), "INTERNAL", 1],
  ["a decoded timeout", () => decodeError(Chat, { code: TIMEOUT, message: SECRET }), TIMEOUT, 1],
  [
    "ConnectError.from(a decoded timeout)",
    () => ConnectError.from(decodeError(Chat, { code: TIMEOUT })),
    TIMEOUT,
    1,
  ],
  [
    "a timeout that is NaN",
    () => getThrown(() => deadline({ timeoutMs: Number(undefined) })),
    "INVALID_TIMEOUT",
    1,
  ],
  [
    "a timeout that is too long",
    () => getThrown(() => deadlineScope({ maxTimeoutMs: 1 })({ timeoutMs: 2 })),
    "INVALID_TIMEOUT",
    0,
  ],

  [
    "the service's own abort of a fetch",
    async () => getRejection(fetch(await startHangingServer(), { signal: createAbortingSignal() })),
    "INTERRUPTED",
    1,
  ],
  [
    "its own abort of axios",
    async () => getAxiosError(await startHangingServer(), { signal: createAbortingSignal() }),
    "INTERRUPTED",
    1,
  ],
  [
    "its own abort of got",
    async () => getGotError(await startHangingServer(), { signal: createAbortingSignal() }),
    "INTERRUPTED",
    1,
  ],
  [
    "node-fetch's abort, which has no reason",
    async () => getRejection(nodeFetch(await startHangingServer(), { signal: createExpiringSignal() })),
    "INTERRUPTED",
    1,
  ],
  ["a shutdown", () => deadlineScope({ signals: [AbortSignal.abort()] })().signal.reason, "INTERRUPTED", 1],
  ["a disposed deadline", () => getDisposedSignal().reason, "INTERRUPTED", 1],
  ["an abort caused by a failure", () => createAbort(createDatabaseError()), "INTERRUPTED", 1],
  [
    "Connect's abort that says nothing timed out",
    () => ConnectError.from(new DOMException("nothing timed out", "AbortError")),
    "INTERRUPTED",
    1,
  ],
  ["an expiry under nine aborts", () => wrapExpiry(9), "INTERRUPTED", 1],

  ["an expiry", createExpiry, TIMEOUT, 1],
  ["an expiry under eight aborts", () => wrapExpiry(8), TIMEOUT, 1],
  [
    "an expiry in timers/promises",
    () => getRejection(sleep(60_000, 0, { signal: createExpiringSignal() })),
    TIMEOUT,
    1,
  ],
  [
    "an expiry in axios",
    async () => getAxiosError(await startHangingServer(), { signal: createExpiringSignal() }),
    TIMEOUT,
    1,
  ],
  [
    "an expiry in axios under callOptions",
    async () => getAxiosError(await startHangingServer(), deadline({ timeoutMs: 20 }).callOptions()),
    TIMEOUT,
    1,
  ],
  [
    "an expiry in got",
    async () => getGotError(await startHangingServer(), { signal: createExpiringSignal() }),
    TIMEOUT,
    1,
  ],
  [
    "an expiry in undici",
    async () => getRejection(undiciRequest(await startHangingServer(), { signal: createExpiringSignal() })),
    TIMEOUT,
    1,
  ],
  ["ConnectError.from(an expiry)", () => ConnectError.from(createExpiry()), TIMEOUT, 1],
  ["expiries alone", () => new AggregateError([createExpiry(), createAbort(createExpiry())]), TIMEOUT, 1],
  ["an expiry and a bug", () => new AggregateError([createExpiry(), createDatabaseError()]), "INTERNAL", 1],
  ["an empty AggregateError", () => new AggregateError([]), "INTERNAL", 1],
  [
    "a rollback that failed after an expiry",
    () => new Error(SECRET, { cause: createAbort(createExpiry()) }),
    TIMEOUT,
    1,
  ],

  [
    "AbortSignal.timeout",
    async () => getRejection(fetch(await startHangingServer(), { signal: AbortSignal.timeout(10) })),
    TIMEOUT,
    1,
  ],
  [
    "AbortSignal.timeout through Connect",
    async () =>
      ConnectError.from((await getRejection(sleep(999, 0, { signal: AbortSignal.timeout(1) }))).cause),
    TIMEOUT,
    1,
  ],
  ["axios's own timeout", async () => getAxiosError(await startHangingServer(), { timeout: 10 }), TIMEOUT, 1],
  [
    "got's own timeout",
    async () => getGotError(await startHangingServer(), { timeout: { request: 10 } }),
    TIMEOUT,
    1,
  ],
  [
    "undici's header timeout",
    async () =>
      getRejection(
        undiciFetch(await startHangingServer(), { dispatcher: new Agent({ headersTimeout: 10 }) }),
      ),
    TIMEOUT,
    1,
  ],
  ["grpc-js's deadline", () => getGrpcJsError(), TIMEOUT, 1],
  ["a socket's timeout", () => Object.assign(new Error(SECRET), { code: "ETIMEDOUT" }), TIMEOUT, 1],
  ["a pool's timeout", () => Object.assign(new Error(SECRET), { name: "KnexTimeoutError" }), TIMEOUT, 1],
  [
    "a Connect client's own timeout",
    () => new ConnectError("the operation timed out", Code.DeadlineExceeded),
    TIMEOUT,
    1,
  ],
  [
    "a Connect client's timeout whose cause is the upstream's reset",
    () => {
      const cause = new ConnectError("http/2 stream closed with error code CANCEL (0x8)", Code.Canceled);
      return new ConnectError(cause.rawMessage, Code.DeadlineExceeded, undefined, undefined, cause);
    },
    TIMEOUT,
    1,
  ],
  ["an upstream's timeout", () => createUpstreamError(Code.DeadlineExceeded), TIMEOUT, 1],
  [
    "a socket's ECONNABORTED",
    () => Object.assign(new Error(SECRET), { code: "ECONNABORTED", syscall: "write" }),
    "INTERNAL",
    1,
  ],
  ["another library's code 4", () => Object.assign(new Error(SECRET), { code: 4 }), "INTERNAL", 1],

  [
    "an upstream's cancellation",
    () => Object.assign(new ConnectError(SECRET, Code.Canceled), { isWireError: true }),
    "INTERNAL",
    1,
  ],
  [
    "an upstream's reset",
    () => new ConnectError("http/2 stream closed with error code CANCEL (0x8)", Code.Canceled),
    "INTERNAL",
    1,
  ],
  ["an upstream's NotFound", () => createUpstreamError(Code.NotFound), "INTERNAL", 1],
  [
    "an upstream's 500 in axios, whose signal expires afterwards",
    async () => {
      const d = deadline({ timeoutMs: 1000 });
      const url = await listen(createServer((_, response) => response.writeHead(500).end()));
      return getAxiosError(url, { signal: d.signal }).finally(() => once(d.signal, "abort"));
    },
    "INTERNAL",
    1,
  ],
  [
    "two expiries and a bug",
    () => new AggregateError([createExpiry(), createExpiry(), createDatabaseError()]),
    "INTERNAL",
    1,
  ],
  [
    "an array of expiries on another kind of error",
    () => Object.assign(createDatabaseError(), { errors: [createExpiry()] }),
    "INTERNAL",
    1,
  ],
  [
    "an application-created ConnectError caused by an expiry",
    () => new ConnectError(SECRET, Code.DataLoss, {}, [], createExpiry()),
    TIMEOUT,
    1,
  ],
  [
    "Connect's abort caused by an expiry",
    () => new ConnectError(SECRET, Code.Canceled, {}, [], createExpiry()),
    TIMEOUT,
    1,
  ],
  [
    "a cancellation that a later Connect marks as an upstream's",
    () => Object.assign(new ConnectError(SECRET, Code.Canceled), { isWireError: true }),
    "INTERNAL",
    1,
  ],
  [
    "an exception with the shape of a ConnectError around a declared error",
    () => Object.assign(new Error(SECRET, { cause: Chat.BANNED() }), { rawMessage: "You are banned." }),
    "INTERNAL",
    1,
  ],
  [
    "an SDK's error with both statuses",
    () => Object.assign(new Error(SECRET), { status: 400, statusCode: 400 }),
    "INTERNAL",
    1,
  ],
  [
    "an error that is exposed but has one status",
    () => Object.assign(new Error(SECRET), { status: 400, expose: true }),
    "INTERNAL",
    1,
  ],
  [
    "a URIError with another status",
    () => Object.assign(new URIError(SECRET), { status: 404 }),
    "INTERNAL",
    1,
  ],
  [
    "the client's abort reason, which is a plain error",
    () => DISCONNECT_REASON,
    "CANCELED",
    0,
    { signal: AbortSignal.abort(DISCONNECT_REASON) },
  ],
  [
    "a reset that is not the request's, after a client disconnect",
    createReset,
    "INTERNAL",
    1,
    { signal: AbortSignal.abort() },
  ],
  [
    "a premature close inside a failed fetch, after a client disconnect",
    () => new TypeError("fetch failed", { cause: createPrematureClose() }),
    "CANCELED",
    0,
    { signal: AbortSignal.abort() },
  ],
  [
    "that reset inside another failure",
    () => new Error(SECRET, { cause: createReset() }),
    "INTERNAL",
    1,
    { signal: AbortSignal.abort() },
  ],
  ["an upstream's reset while the client is connected", createReset, "INTERNAL", 1],
  [
    "a body parser that ran after a client disconnect",
    () => createError(500, { type: "stream.not.readable" }),
    "CANCELED",
    0,
    { signal: AbortSignal.abort() },
  ],
  ["a framework error", () => createError(403, SECRET), "REQUEST_REFUSED", 0],
  ["a framework's 5xx", () => createError(500, SECRET), "INTERNAL", 1],
  ["a framework's 503", () => createError(503, SECRET), "INTERRUPTED", 1],
  [
    "a framework error around a connection failure",
    async () => wrapIn401(await getConnectionError()),
    "INTERNAL",
    1,
  ],
  ["a framework error around a timeout", () => wrapIn401(createTimeout()), TIMEOUT, 1],
  [
    "a framework error around an unknown exception",
    () => wrapIn401(new TypeError(SECRET)),
    "UNAUTHENTICATED",
    1,
  ],
  [
    "a framework error around an upstream's error",
    () => wrapIn401(decodeError(Chat, { code: "BANNED" })),
    "UNAUTHENTICATED",
    1,
  ],
  ["a framework error around a declared error", () => wrapIn401(createRoomFullError()), "UNAUTHENTICATED", 0],
  [
    "a framework error around a declared error with a cause",
    () => wrapIn401(Chat.BANNED({ cause: 1 })),
    "UNAUTHENTICATED",
    1,
  ],
  ["a framework error around another", () => wrapIn401(createError(400)), "UNAUTHENTICATED", 0],
  ["a framework error around a 500", () => wrapIn401(createError(500)), "UNAUTHENTICATED", 1],
  [
    "a framework error around zod's error",
    () => wrapIn401(z.string().safeParse(1).error),
    "UNAUTHENTICATED",
    0,
  ],
  [
    "a framework error around ArkType's error",
    () => wrapIn401(getThrown(() => type("string").assert(1))),
    "UNAUTHENTICATED",
    0,
  ],
  [
    "a framework error around an abort caused by a client disconnect",
    () => wrapIn401(createAbort()),
    "CANCELED",
    0,
    { signal: AbortSignal.abort() },
  ],
  [
    "a framework error that is its own cause",
    () => ((error) => Object.assign(error, { cause: error }))(createError(403)),
    "REQUEST_REFUSED",
    1,
  ],
  [
    "an exception to which http-errors added a status",
    () => createError(403, new Error(SECRET)),
    "REQUEST_REFUSED",
    1,
  ],
  [
    "a connection failure to which it added one",
    async () => createError(403, await getConnectionError()),
    "INTERNAL",
    1,
  ],
  ["a NestJS exception", () => new ForbiddenException(SECRET), "REQUEST_REFUSED", 0],
  [
    "a NestJS exception around a connection failure",
    async () => new ForbiddenException(SECRET, { cause: await getConnectionError() }),
    "INTERNAL",
    1,
  ],
  ...[{}, { res: new Response(null, { status: 401 }) }].map((members): Row => [
    `an SDK's 401 with getResponse and the members [${Object.keys(members).join()}]`,
    () =>
      Object.assign(new Error(SECRET), members, {
        status: 401,
        getStatus: () => 401,
        getResponse: () => members.res ?? new Response(null, { status: 401 }),
      }),
    "INTERNAL",
    1,
  ]),
  ["a declared DEADLINE_EXCEEDED", () => Api.DEADLINE_EXCEEDED(), TIMEOUT, 1],
  ["a declared code with the status deadline_exceeded", () => Api.SLOW(), "SLOW", 0],
  ["workerd's copy of an expiry", () => new Error(createExpiry().message), TIMEOUT, 1],
  ["a decoded abort of the service's own", () => decodeError(Chat, createAbort()), "INTERRUPTED", 1],
  [
    "the same after a client disconnect",
    () => decodeError(Chat, createAbort()),
    "CANCELED",
    0,
    { signal: AbortSignal.abort() },
  ],
  [
    "a Connect call that the client's abort reason ended, decoded",
    () => fromConnectError(Chat, ConnectError.from(DISCONNECT_REASON, Code.Canceled)),
    "CANCELED",
    0,
    { signal: AbortSignal.abort(DISCONNECT_REASON) },
  ],
  [
    "an upstream's own CANCELED after a client disconnect",
    () => decodeError(Chat, { code: "CANCELED" }),
    "INTERNAL",
    1,
    { signal: AbortSignal.abort() },
  ],
  [
    "grpc-js's cancel() after a client disconnect",
    () => getGrpcJsError(true),
    "CANCELED",
    0,
    { signal: AbortSignal.abort() },
  ],
  ["grpc-js's cancel() while the client is connected", () => getGrpcJsError(true), "INTERRUPTED", 1],
  ...(["node:http", "node-fetch"] as const).map((client): Row => [
    `an upstream of ${client} that resets after a client disconnect`,
    () => getTruncatedBodyError(client),
    "INTERNAL",
    1,
    { signal: AbortSignal.abort() },
  ]),

  ["an abort after a client disconnect", createAbort, "CANCELED", 0, { signal: AbortSignal.abort() }],
  ["a bug after a client disconnect", createDatabaseError, "INTERNAL", 1, { signal: AbortSignal.abort() }],
  [
    "a database's reset after a client disconnect",
    () => Object.assign(new Error("read ECONNRESET"), { code: "ECONNRESET" }),
    "INTERNAL",
    1,
    { signal: AbortSignal.abort() },
  ],
  [
    "a rollback that failed after a client disconnect",
    () => new Error(SECRET, { cause: createAbort() }),
    "INTERNAL",
    1,
    { signal: AbortSignal.abort() },
  ],
  [
    "a library's timeout after a client disconnect",
    createTimeout,
    TIMEOUT,
    1,
    { signal: AbortSignal.abort() },
  ],
  [
    "an abort after the client's timeout",
    createAbort,
    TIMEOUT,
    1,
    { signal: AbortSignal.abort(createTimeout()) },
  ],
  [
    "an abort while the client is connected",
    createAbort,
    "INTERRUPTED",
    1,
    { signal: new AbortController().signal },
  ],

  ["a mapped error", createDatabaseError, "TEXT_REQUIRED", 0, { mapError: () => Chat.TEXT_REQUIRED() }],
  [
    "a mapped abort after a client disconnect",
    createAbort,
    "TEXT_REQUIRED",
    0,
    { mapError: () => Chat.TEXT_REQUIRED(), signal: AbortSignal.abort() },
  ],
  ["an error that is not mapped", createTimeout, TIMEOUT, 1, { mapError: () => undefined }],
  [
    "a public error, which is never mapped",
    createRoomFullError,
    "ROOM_FULL",
    0,
    { mapError: () => Chat.TEXT_REQUIRED() },
  ],
  [
    "an error mapped outside the contract",
    createDatabaseError,
    "INTERNAL",
    1,
    { mapError: () => ActionError.rejected("OTHER", "hunter2") },
  ],
  ["a mapError that throws", createTimeout, "INTERNAL", 2, { mapError: () => JSON.parse("{") }],
  ["a mapError that is async", createTimeout, "INTERNAL", 2, { mapError: (() => Promise.reject(1)) as any }],
];

describe.each([10, 0])("with Error.stackTraceLimit = %i", (limit) => {
  useStackTraceLimit(limit);

  test.each(ROWS)("%s", async (_, createThrown, code, reports, options?) => {
    const thrown = await createThrown();
    for (const [name, adapter] of Object.entries(ADAPTERS)) {
      const { reportedErrors, onError } = createReportRecorder();
      const failures: unknown[] = [];
      const onFailure: AnswerOptions["onFailure"] = (error, { reported }) =>
        failures.push([name, error.code, reported]);
      const sent = await adapter(thrown, { contract: Api, onError, onFailure, ...options });
      expect(failures).toEqual([[name, code, reports > 0]]);
      expect([name, sent.code, reportedErrors.length]).toEqual([name, code, reports]);
      expect(JSON.stringify(sent)).not.toContain(SECRET);
    }
    if (options) return;
    const reply: any = replyFor(thrown, { contract: Api });
    const converted = [
      toPublicError(thrown, Api),
      toProblem(thrown, Api),
      fromStatus(Api, toStatus(thrown, Api)),
      fromConnectError(Api, toConnectError(thrown, Api)),
      reply.error ?? { code: reply.reason },
    ];
    expect(converted.map((result) => result.code)).toEqual(Array(5).fill(code));
  });
});

test("errors from another realm are treated like this realm's", () => {
  const createCrossRealmError = (members: object) =>
    Object.assign(runInNewContext(`new Error("${SECRET}")`), members);
  const codes = [{ name: "AbortError" }, { code: "ETIMEDOUT" }, { code: "ENOENT" }].map((members) => [
    toPublicError(createCrossRealmError(members)).code,
    decodeError(Chat, createCrossRealmError(members)).code,
  ]);
  expect(codes).toEqual([
    ["INTERRUPTED", "CANCELED"],
    [TIMEOUT, TIMEOUT],
    ["INTERNAL", "UNKNOWN"],
  ]);
});

test.each<[string, (url: string, signal: AbortSignal) => Promise<unknown>]>([
  ["axios", (url, signal) => axios.get(url, { signal, proxy: false })],
  ["got", (url, signal) => got(url, { signal })],
  ["node-fetch", (url, signal) => nodeFetch(url, { signal })],
  ["undici", (url, signal) => undiciRequest(url, { signal })],
])("an expiry under run does not call onLateError in %s", async (_, call) => {
  const url = await startHangingServer();
  const onLateError = vi.fn<() => void>();
  let work!: Promise<unknown>;
  const thrown = await getRejection(
    deadline({ timeoutMs: 30 }).run((signal) => (work = call(url, signal)), { onLateError }),
  );
  await getRejection(work);
  await flushPromises();
  expect([toPublicError(thrown).code, onLateError.mock.calls]).toEqual([TIMEOUT, []]);
});

test("a framework error's status follows its HTTP status only for REQUEST_REFUSED, and a number is a valid Retry-After", () => {
  expect([404, 429, 413, 503].map((status) => toPublicError(createError(status)).status)).toEqual([
    "not_found",
    "resource_exhausted",
    "invalid_argument",
    "unavailable",
  ]);
  expect(
    toResponse(createError(429, { headers: { "Retry-After": 7 } }), createReportRecorder()).headers.get(
      "retry-after",
    ),
  ).toBe("7");
});

describe("a built-in code that the contract declares with an HTTP status", () => {
  const contract = defineErrors({
    INVALID_PAYLOAD: { message: "Check it.", httpStatus: 422 },
    INTERNAL: { message: "Oops.", httpStatus: 502 },
  });
  const getPayloadError = (...args: Parameters<typeof parsePayload>) => (parsePayload(...args) as any).error;

  test.each<[string, unknown, number]>([
    ["an invalid payload", getPayloadError(z.string(), "1"), 422],
    ["a framework's 400", createError(400), 422],
    ["a payload that is too large", getPayloadError(z.string(), "11", { maxBytes: 1 }), 413],
    ["a framework's 415", createError(415), 415],
    ["a handshake's own 400", HandshakeRejection.rejected(400, "INVALID_PAYLOAD", "No."), 400],
    ["a bug", createDatabaseError(), 502],
    ["an error outside the contract", createRoomFullError(), 502],
  ])("%s is sent with the expected status", (_, thrown, status) => {
    expect(toResponse(thrown, { ...createReportRecorder(), contract }).status).toBe(status);
  });
});

test.each(Object.keys(ADAPTERS))(
  "%s: an onFailure that throws harms no response, and a nested adapter does not call it again",
  async (name) => {
    using logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const onFailure = vi.fn<() => never>(() => {
      throw new Error(SECRET);
    });
    const options = { ...createReportRecorder(), onFailure };
    const sent = [
      await ADAPTERS[name]!(createRoomFullError(), options),
      await ADAPTERS[name]!(handleError(createRoomFullError(), options), options),
    ];
    expect([sent.map(({ code }) => code), onFailure.mock.calls.length]).toEqual([
      ["ROOM_FULL", "ROOM_FULL"],
      2,
    ]);
    expect(logged.mock.calls.join()).toContain("onFailure failed for ROOM_FULL");
  },
);
