import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { createTRPCClient, httpLink } from "@trpc/client";
import { TRPCError } from "@trpc/server";
import { type } from "arktype";
import * as v from "valibot";
import { expect, test } from "vitest";
import * as z from "zod";
import { HandshakeRejection } from "../index.ts";
import {
  Chat,
  createDatabaseError,
  assertForAnyValue,
  INTERNAL_JSON,
  createReportRecorder,
  getRejection,
  ROOM_FULL_JSON,
  createRoomFullError,
  SECRET,
  getThrown,
  createRecorder,
} from "../testing/errors.ts";
import { getClosedPortUrl, listen } from "../testing/listen.ts";
import { createPostInit } from "../testing/requests.ts";
import { serveTrpc } from "../testing/trpc-server.ts";
import { fromTrpcError, trpcErrorFormatter } from "./index.ts";

const SERVICES = {};
const rejectWith = (thrown: unknown) => Promise.reject(thrown);
const createThrower = (createError: () => Error) => () => {
  throw createError();
};
const createConnectionError = () => Object.assign(new Error(SECRET), { code: "ECONNREFUSED" });

async function startServer(options: object = {}, createContext?: any) {
  const recorder = createRecorder();
  const shared = createDatabaseError();
  const server = await serveTrpc(
    (procedure) => ({
      full: procedure.query(() => rejectWith(createRoomFullError())),
      change: procedure.mutation(() => rejectWith(createRoomFullError())),
      bug: procedure.query(() => rejectWith(createDatabaseError())),
      shared: procedure
        .input(z.number())
        .query(({ input }) => (input ? sleep(input).then(() => rejectWith(shared)) : rejectWith(shared))),
      zod: procedure.input(z.object({ name: z.string().min(8, "Longer, please") })).query(() => 1),
      valibot: procedure.input(v.object({ name: v.pipe(v.string(), v.minLength(8)) })).query(() => 1),
      ArkType: procedure.input(type({ name: "string >= 8" })).query(() => 1),
      output: procedure.output(z.number()).query(() => SECRET as never),
      parses: procedure.query(() => z.number().parse(SECRET)),
      refines: procedure.input(z.any().refine(createThrower(createDatabaseError))).query(() => 1),
      offline: procedure.input(z.any().refine(createThrower(createConnectionError))).query(() => 1),
      inputJson: procedure.input(() => JSON.parse(SECRET)).query(() => 1),
      upstreamJson: procedure.query(() =>
        rejectWith(new TRPCError({ code: "BAD_REQUEST", cause: new SyntaxError(SECRET) })),
      ),
      claims: procedure.query(() =>
        rejectWith(new TRPCError({ code: "UNAUTHORIZED", cause: z.string().safeParse(1).error })),
      ),
      reworded: procedure.query(() =>
        rejectWith(
          new TRPCError({ code: "INTERNAL_SERVER_ERROR", message: SECRET, cause: createRoomFullError() }),
        ),
      ),
      missing: procedure.query(() =>
        rejectWith(new TRPCError({ code: "NOT_FOUND", message: "No such post." })),
      ),
      broken: procedure.query(() =>
        rejectWith(new TRPCError({ code: "SERVICE_UNAVAILABLE", message: SECRET })),
      ),
      waits: procedure.query(({ ctx }: any) => (onStart(), sleep(60_000, 0, { signal: ctx.signal }))),
      watchFull: procedure.subscription(async function* () {
        yield 1;
        throw createRoomFullError();
      }),
      watchBug: procedure.subscription(async function* () {
        yield 1;
        throw createDatabaseError();
      }),
    }),
    { contract: Chat, onError: recorder.onError, mapError: recorder.mapError, ...options },
    createContext,
  );
  let onStart!: () => void;
  return { ...server, ...recorder, running: new Promise<void>((resolve) => (onStart = resolve)) };
}

function decodeAndCheck(caught: any) {
  expect(JSON.stringify(caught.shape)).not.toMatch(/hunter2|stack/);
  return fromTrpcError(Chat, caught);
}

test("it requires onError", () => expect(() => trpcErrorFormatter({} as any)).toThrow("needs an onError"));

test("a declared error arrives typed, with its statuses, from every kind of call", async () => {
  const { url, client, batched, streamed, subscriptionError, reportedErrors } = await startServer({
    requestId: () => "r-1",
  });
  const calls = [
    client.full.query(),
    client.change.mutate(),
    batched.full.query(),
    batched.full.query(),
    streamed.full.query(),
  ];
  for (const caught of await Promise.all([...calls.map(getRejection), subscriptionError("watchFull")])) {
    expect(decodeAndCheck(caught)).toMatchObject({
      ...ROOM_FULL_JSON,
      declared: true,
      httpStatus: 429,
      requestId: "r-1",
    });
    expect(caught).toMatchObject({
      message: ROOM_FULL_JSON.message,
      data: { code: "TOO_MANY_REQUESTS" },
      shape: { code: -32029 },
    });
  }
  expect([(await fetch(`${url}/full`)).status, reportedErrors]).toEqual([429, []]);
});

test("a bug is masked and reported once, in a call, a batch and a subscription", async () => {
  const { client, batched, subscriptionError, reportedErrors } = await startServer();
  const calls = [client.bug.query(), batched.bug.query(), batched.bug.query()];
  for (const caught of await Promise.all([...calls.map(getRejection), subscriptionError("watchBug")]))
    expect(decodeAndCheck(caught).toJSON()).toEqual(INTERNAL_JSON);
  expect(reportedErrors.map((error) => error.source())).toEqual(Array(4).fill(createDatabaseError()));
});

test.each(["zod", "valibot", "ArkType"])("a bad input has violations with %s", async (name) => {
  const { client, reportedErrors } = await startServer();
  expect(decodeAndCheck(await getRejection(client[name].query({ name: SECRET })))).toMatchObject({
    code: "INVALID_PAYLOAD",
    httpStatus: 400,
    violations: [{ field: "name", message: "Must be at least 8 characters.", data: { limit: 8 } }],
  });
  expect(reportedErrors).toEqual([]);
});

test("it accepts schemaMessages, and passThrough for a TRPCError", async () => {
  const { client, reportedErrors } = await startServer({
    schemaMessages: true,
    passThrough: (thrown: unknown) => thrown instanceof TRPCError,
  });
  expect(decodeAndCheck(await getRejection(client.zod.query({ name: "" }))).violations?.[0]?.message).toBe(
    "Longer, please",
  );
  expect(decodeAndCheck(await getRejection(client.missing.query()))).toMatchObject({
    code: "NOT_FOUND",
    message: "No such post.",
    httpStatus: 404,
  });
  expect(reportedErrors).toEqual([]);
  for (const name of ["broken", "refines", "output"])
    decodeAndCheck(await getRejection(client[name].query(1)));
  expect(reportedErrors).toHaveLength(3);
});

test.each<[string, string, number, RequestInit?]>([
  ["/output", "500 INTERNAL", 1],
  ["/parses", "500 INTERNAL", 1],
  ["/refines?input=1", "400 INVALID_PAYLOAD", 1],
  ["/offline?input=1", "500 INTERNAL", 1],
  ["/inputJson?input=1", "400 INVALID_PAYLOAD", 1],
  ["/upstreamJson", "400 INVALID_PAYLOAD", 1],
  ["/claims", "401 UNAUTHENTICATED", 0],
  ["/reworded", "500 INTERNAL", 1],
  ["/broken", "503 INTERRUPTED", 1],
  ["/missing", "404 REQUEST_REFUSED", 0],
  [`/${SECRET}`, "404 REQUEST_REFUSED", 0],
  ["/%E0%A4%A", "400 INVALID_PAYLOAD", 0],
  ["/change", "405 REQUEST_REFUSED", 0],
  [`/zod?input={${SECRET}`, "400 INVALID_PAYLOAD", 0],
  ["/zod", "405 REQUEST_REFUSED", 0, createPostInit("{}")],
  ["/change", "415 INVALID_PAYLOAD", 0, createPostInit("{}", "text/csv")],
])("%s responds with %s, and has %i reports", async (path, expected, reports, init?) => {
  const { url, reportedErrors } = await startServer();
  const response = await fetch(url + path, init);
  const text = await response.text();
  expect(text).not.toContain(SECRET);
  expect([`${response.status} ${JSON.parse(text).error.data.error.code}`, reportedErrors.length]).toEqual([
    expected,
    reports,
  ]);
});

test.each([
  ["batched", undefined],
  ["streamed", undefined],
  ["batched", () => SERVICES],
  ["streamed", () => SERVICES],
  ["batched", () => rejectWith(createDatabaseError())],
  ["streamed", () => rejectWith(createDatabaseError())],
])(
  "one value that fails a whole batch is reported once for each request (%s, %#)",
  async (link, createContext) => {
    const server: any = await startServer(
      { signal: (context: any) => context.signal, requestId: (context: any) => context.id },
      createContext,
    );
    for (const request of [1, 2]) {
      await Promise.all(
        (link === "batched" ? [0, 5, 10] : [0, 0, 0]).map((ms) =>
          getRejection(server[link].shared.query(ms)),
        ),
      );
      expect(server.reportedErrors).toHaveLength(request);
    }
  },
);

test.each([
  [{ signal: (context: any) => context.signal }, []],
  [{}, ["INTERRUPTED"]],
  [{ signal: () => JSON.parse("{") }, ["INTERNAL", "INTERRUPTED"]],
])("a client disconnect is unreported only if the signal option detects it (%#)", async (options, codes) => {
  const { client, running, waitUntilHandled, reportedErrors } = await startServer(options);
  const controller = new AbortController();
  const call = getRejection(client.waits.query(undefined, controller));
  await running;
  controller.abort();
  expect(fromTrpcError(Chat, await call).code).toBe("CANCELED");
  await waitUntilHandled();
  expect(reportedErrors.map(({ code }) => code)).toEqual(codes);
});

test("a client distinguishes a connection failure, a proxy's JSON and a server without our formatter", async () => {
  const getQueryError = async (url: string) =>
    fromTrpcError(
      Chat,
      await getRejection((createTRPCClient({ links: [httpLink({ url })] }) as any).any.query()),
    );
  const serveResponse = (status: number, body: string) =>
    listen(createServer((_, response) => response.writeHead(status).end(body)));
  const defaultBody =
    '{"error":{"message":"No post.","code":-32004,"data":{"code":"NOT_FOUND","httpStatus":404}}}';
  expect(await getQueryError(await getClosedPortUrl())).toMatchObject({
    code: "UNKNOWN",
    status: "unavailable",
  });
  expect(await getQueryError(await serveResponse(504, '{"message":"Timed out"}'))).toMatchObject({
    code: "UNKNOWN",
    status: "deadline_exceeded",
  });
  expect(await getQueryError(await serveResponse(404, defaultBody))).toMatchObject({
    message: "No post.",
    status: "not_found",
  });
  await assertForAnyValue((value) => expect(fromTrpcError(Chat, value).declared).toBe(false));
});

test.each<[string, object, unknown, string, number]>([
  [
    "a message that a socket could not parse",
    { code: "PARSE_ERROR", cause: new Error() },
    undefined,
    "BAD_REQUEST",
    0,
  ],
  ["bad JSON", { code: "BAD_REQUEST", cause: getThrown(() => JSON.parse("{")) }, undefined, "BAD_REQUEST", 0],
  [
    "bad JSON when the input was parsed",
    { code: "BAD_REQUEST", cause: getThrown(() => JSON.parse("{")) },
    1,
    "BAD_REQUEST",
    1,
  ],
  [
    "another exception with no input",
    { code: "BAD_REQUEST", cause: new TypeError() },
    undefined,
    "BAD_REQUEST",
    1,
  ],
  ["a code that is newer than ours", { code: "NEW" }, 1, "INTERNAL_SERVER_ERROR", 1],
  ["a 4xx that tRPC has no name for", HandshakeRejection.rejected(423, "LOCKED", "No."), 1, "BAD_REQUEST", 0],
  [
    "a 5xx that it has no name for",
    HandshakeRejection.rejected(507, "FULL", "No."),
    1,
    "INTERNAL_SERVER_ERROR",
    1,
  ],
])("a TRPCError is classified by its structure: %s", (_, fields, input, code, reports) => {
  const { reportedErrors, onError } = createReportRecorder();
  const error =
    fields instanceof Error ? fields : ({ name: "TRPCError", message: "No.", ...fields } as Error);
  const { data } = trpcErrorFormatter({ onError })({ error, input, ctx: {}, path: "a", type: "query" });
  expect({ code: data.code, reports: reportedErrors.length }).toEqual({ code, reports });
});
