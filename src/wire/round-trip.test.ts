// HTTP statuses, retry delays, violations and request ids, on every transport.
import { once } from "node:events";
import { type ClientHttp2Session, connect } from "node:http2";
import { toBinary } from "@bufbuild/protobuf";
import * as fc from "fast-check";
import * as v from "valibot";
import { describe, expect, onTestFinished, test } from "vitest";
import { fromConnectError, toConnectError } from "../connect/index.ts";
import { fromResponse, toProblem, toResponse } from "../http/index.ts";
import {
  type AnswerOptions,
  assertCompatible,
  describeErrors,
  type Contract,
  decodeError,
  defineErrors,
  GuardRejection,
  handleError,
  HandshakeRejection,
  isErrorCode,
  isPublicMessage,
  violation,
} from "../index.ts";
import { fromStatus, StatusSchema, toStatus } from "../protobuf/index.ts";
import { createService, PROTOCOLS, serveConnect } from "../testing/connect-server.ts";
import { anyData, DUPLICATES, LIBRARIES, SCHEMA_BUILDERS, uuid } from "../testing/data-schemas.ts";
import { Chat, createReportRecorder, getRejection, SECRET } from "../testing/errors.ts";
import { serveRoute } from "../testing/frameworks.ts";
import { getByteLength } from "../testing/samples.ts";
import { waitForFrame, createSocketPair } from "../testing/sockets.ts";
import { replyFor, sendFailure } from "../websocket/index.ts";
import { ErrorInfoSchema } from "./rpc_pb.ts";

// What the compiler emits for `enum Tier { Free = "free", Paid = 2 }`, with its reverse mapping.
const Tier = { Free: "free", Paid: 2, 2: "Paid" } as { readonly Free: "free"; readonly Paid: 2 };

const Shop = defineErrors(
  {
    DECLINED: { message: "Declined.", httpStatus: 402, description: SECRET },
    NO_ORDER: {
      message: "No order {id} for {owner}.",
      status: "not_found",
      data: v.strictObject({
        id: v.pipe(v.string(), v.uuid(), v.brand("OrderId")),
        owner: v.nullable(v.pipe(v.string(), v.email(), v.description("Who asked."))),
        tier: v.enum(Tier),
        kind: v.union([v.literal("a"), v.literal(true), v.picklist([1, 2])]),
        count: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
      }),
    },
  },
  { domain: "shop.example.com" },
);

const ORDER = {
  id: "123e4567-e89b-12d3-a456-426614174000" as any,
  owner: null,
  tier: Tier.Paid,
  kind: true,
} as const;
const DETAILS = {
  retryAfterMs: 1500,
  violations: [violation("items[0].ad", "TAKEN", "Kullanılıyor."), violation("", Chat.BANNED())],
};

const LIBRARY_CONTRACTS = LIBRARIES.map((library) =>
  defineErrors({
    NOT_UNIQUE: { message: "{table} has duplicates.", data: DUPLICATES[library] as typeof DUPLICATES.zod },
  }),
);
const NESTED = {
  table: "users",
  ids: [uuid(1), uuid(2)],
  rows: [{ sku: 'a"ş', left: null, kind: "b" as const }],
  owner: { name: "n", admin: false },
};

/** Serializes `error` for each transport. */
const serializeForTransports = (error: any) => ({
  frame: JSON.stringify(replyFor(error)),
  problem: JSON.stringify(toProblem(error)),
  status: Buffer.from(toBinary(StatusSchema, toStatus(error))).toString("latin1"),
});

const getHeaderSize = (fields: object) =>
  Object.entries(fields).reduce((sum, [name, value]) => sum + name.length + String(value).length + 32, 0);

/** The sizes of the headers and the trailers of a real gRPC call, as gRPC counts them. */
async function measureGrpcHeaders(session: ClientHttp2Session) {
  const stream = session.request({
    ":method": "POST",
    ":path": "/chat.ChatService/Join",
    "content-type": "application/grpc",
    te: "trailers",
  });
  const [[headers], [trailers]] = await Promise.all([
    once(stream, "response"),
    once(stream.end(Buffer.alloc(5)).resume(), "trailers"),
  ]);
  return { headers: getHeaderSize(headers), trailers: getHeaderSize(trailers) };
}

const TRANSPORTS: Record<
  string,
  (thrown: unknown, options: AnswerOptions, clientContract: Contract) => Promise<any>
> = {
  async WebSocket(thrown, options, clientContract) {
    const { client, server } = await createSocketPair();
    sendFailure(server, thrown, { ...options, ackId: "1" });
    return decodeError(clientContract, (await waitForFrame(client)).error);
  },
  HTTP: async (thrown, options, clientContract) =>
    fromResponse(
      clientContract,
      await fetch(await serveRoute("node:http", () => Promise.reject(thrown), options)),
    ),
  ...Object.fromEntries(
    PROTOCOLS.map((protocol) => [
      protocol,
      async (thrown: unknown, options: AnswerOptions, clientContract: Contract) => {
        const { client } = await serveConnect(
          createService(() => Promise.reject(thrown)),
          options,
        );
        return fromConnectError(clientContract, await getRejection(client(protocol).join({})));
      },
    ]),
  ),
};

describe.each(Object.keys(TRANSPORTS))("over %s", (transport) => {
  const roundTrip = (thrown: unknown, clientContract: Contract = Shop) =>
    TRANSPORTS[transport]!(
      thrown,
      { ...createReportRecorder(), contract: Shop, requestId: "r-1" },
      clientContract,
    );

  test("the details round-trip, also to a client whose contract lacks the code", async () => {
    for (const clientContract of [Shop, Chat]) {
      const error = await roundTrip(Shop.DECLINED(DETAILS), clientContract);
      const expected = { code: "DECLINED", message: "Declined.", ...DETAILS, requestId: "r-1" };
      expect(error.toJSON()).toEqual(expected);
      expect(error).toMatchObject({ ...expected, declared: clientContract === Shop });
      expect(error.httpStatus).toBe(transport === "HTTP" || error.declared ? 402 : undefined);
    }
  });

  test("brands, enums, literals and null keep their types, and extra keys are dropped", async () => {
    for (const data of [
      ORDER,
      { ...ORDER, owner: "a@example.com", tier: Tier.Free, kind: 2, count: 3 } as const,
    ]) {
      const error = await roundTrip(Shop.NO_ORDER({ data: Object.assign({ extra: SECRET }, data) }));
      expect([error.declared, error.data]).toStrictEqual([true, data]);
    }
  });

  test("valibot, zod and ArkType read each other's arrays and objects", async () => {
    for (const contract of LIBRARY_CONTRACTS) {
      for (const clientContract of LIBRARY_CONTRACTS) {
        const error = await TRANSPORTS[transport]!(
          contract.NOT_UNIQUE({ data: NESTED }),
          { ...createReportRecorder(), contract },
          clientContract,
        );
        expect([error.declared, error.data]).toStrictEqual([true, NESTED]);
      }
    }
  });

  test("a guard's ack carries no details, and a masked error only the id", async () => {
    expect((await roundTrip(GuardRejection.ack(Shop.DECLINED(DETAILS)))).toJSON()).toStrictEqual({
      code: "DECLINED",
      message: "Declined.",
    });
    expect(Object.keys((await roundTrip(Chat.TEXT_REQUIRED(DETAILS))).toJSON())).toEqual([
      "code",
      "message",
      "requestId",
    ]);
    expect((await roundTrip(GuardRejection.error(Shop.DECLINED(DETAILS)))).toJSON()).toMatchObject(DETAILS);
  });
});

test("each member is absent unless it is set", () => {
  for (const error of [
    Chat.BANNED({ violations: [], retryAfterMs: undefined }),
    decodeError(Chat, { code: "BANNED" }),
  ]) {
    expect(["truncated", "retryAfterMs", "violations", "requestId"].filter((name) => name in error)).toEqual(
      [],
    );
  }
  expect(Chat.BANNED({ violations: [] }).source()).toBeUndefined();
});

test.each([
  [400, "invalid_argument"],
  [402, "failed_precondition"],
  [403, "permission_denied"],
  [404, "not_found"],
  [408, "deadline_exceeded"],
  [409, "already_exists"],
  [410, "not_found"],
  [412, "failed_precondition"],
  [413, "resource_exhausted"],
  [422, "invalid_argument"],
  [429, "resource_exhausted"],
  [499, "canceled"],
  [500, "unknown"],
  [501, "unimplemented"],
  [502, "unavailable"],
  [503, "unavailable"],
  [504, "deadline_exceeded"],
  [507, "unknown"],
  [401, "unauthenticated"],
])("HTTP %d maps to %s in a contract, a handshake and a decoder", (httpStatus, status) => {
  const raised = (defineErrors as any)({ A: { message: "x", httpStatus } }).A();
  const handshake = HandshakeRejection.rejected(httpStatus, "NO_TOKEN", "x", {
    headers: { "WWW-Authenticate": "Basic" },
  });
  expect([raised.status, handshake.status, decodeError(Chat, { status: httpStatus }).status]).toEqual([
    status,
    status,
    status,
  ]);
  const response = toResponse(raised, createReportRecorder());
  expect([response.status, response.headers.get("www-authenticate")]).toEqual([
    httpStatus,
    httpStatus === 401 ? "Bearer" : null,
  ]);
});

test.each([
  [0, "0"],
  [1, "1"],
  [1000, "1"],
  [1000.5, "2"],
  [1e300, "2147483647"],
])("a retry delay of %d ms is Retry-After: %s", (retryAfterMs, header) => {
  expect(toResponse(Shop.DECLINED({ retryAfterMs }), createReportRecorder()).headers.get("retry-after")).toBe(
    header,
  );
  expect(fromStatus(Shop, toStatus(Shop.DECLINED({ retryAfterMs }))).retryAfterMs).toBe(
    Math.min(retryAfterMs, 315_576e9),
  );
});

test("a handshake's Retry-After must be seconds or a date, and is sent instead of the error's", () => {
  const createRejection = (value: unknown) =>
    (HandshakeRejection.rejected as any)(429, Shop.DECLINED(DETAILS), { headers: { "Retry-After": value } });
  for (const value of ["soon", -1, "1.5", "2027-01-04"])
    expect(() => createRejection(value)).toThrow("must be integer seconds or an HTTP date");
  for (const value of ["7", new Date(0).toUTCString()])
    expect(toResponse(createRejection(value), createReportRecorder()).headers.get("retry-after")).toBe(value);
});

test.each<any>([
  ...[NaN, -1, Infinity, "5\r\nSet-Cookie: a", null, 5n, {}].map((retryAfterMs) => ({ retryAfterMs })),
  ...[
    SECRET,
    null,
    {},
    [null],
    [new Error(SECRET)],
    [{ field: "a", code: "too_small", message: SECRET }],
    [{ field: 1, code: "A", message: SECRET }],
    [{ field: "a", code: "A" }],
  ].map((violations) => ({ violations })),
])("the invalid option %o is omitted and reported", async (options) => {
  const { reportedErrors, onError } = createReportRecorder();
  const response = toResponse(Shop.DECLINED(options), { onError });
  expect([...response.headers.keys()]).toEqual(["cache-control", "content-type"]);
  expect(await response.json()).toEqual({
    title: "Payment Required",
    status: 402,
    detail: "Declined.",
    code: "DECLINED",
  });
  expect(reportedErrors.map((error) => String(error.source()))).toEqual([
    expect.stringContaining("so it was omitted"),
  ]);
});

test("checks run when raising, and again when decoding", () => {
  const Notes = defineErrors({
    A: { message: "x", data: v.object({ text: v.pipe(v.string(), v.endsWith("!"), v.excludes("\n")) }) },
  });
  const getSentData = (text: string) => Notes.A({ data: { text } }).toJSON().data;
  expect(["a\t!", "a\n!", "no", `${"a".repeat(2000)}!`].map(getSentData)).toEqual([
    { text: "a\t!" },
    undefined,
    undefined,
    undefined,
  ]);
  expect(["a!", "a"].map((text) => decodeError(Notes, { code: "A", data: { text } }).declared)).toEqual([
    true,
    false,
  ]);
});

test("a violation is checked like any constructor, and never forwards another service's message", () => {
  expect(() => (violation as any)("a", "bad", "x")).toThrow("error code must match");
  expect(() => (violation as any)("a", "BAD", "")).toThrow("public message is empty");
  expect(violation(`a\n${"ş".repeat(99)}`, "A", "b").field).toBe(`a ${"ş".repeat(63)}`);
  expect(violation(undefined as any, decodeError(Chat, { code: "BANNED", message: SECRET }))).toEqual({
    field: "",
    code: "BANNED",
    message: "The value is invalid.",
  });
});

test("changing an error's violations does not change what is sent", () => {
  const input = [{ ...violation("a", "A", "b") }];
  const error = Shop.DECLINED({ violations: input });
  input[0]!.field = SECRET;
  expect(() => Object.assign(error.violations![0]!, { field: SECRET })).toThrow(TypeError);
  expect(JSON.stringify(toProblem(error))).not.toContain(SECRET);
});

test("incoming arrays and strings are bounded", () => {
  const long = "😀".repeat(100_000);
  const violations = Array.from({ length: 100_000 }, () => ({ field: long, code: "A", message: long }));
  const error = decodeError(Shop, {
    code: "DECLINED",
    violations,
    requestId: long,
    retryAfterMs: -1,
    status: 1e9,
  });
  expect(error.toJSON()).toEqual({
    code: "DECLINED",
    message: "Declined.",
    violations: Array(20).fill({ field: "😀".repeat(32), code: "A", message: "😀".repeat(256) }),
  });
  expect(error.httpStatus).toBe(402);
});

test("any error is valid, decodes to what was sent or to a truncation of it, and keeps real gRPC trailers within 8 KiB", async () => {
  const Wide = (defineErrors as any)(
    {
      ["A".repeat(64)]: {
        message: "{a}|{b}",
        data: v.object({ a: v.string(), b: v.nullable(v.string()), n: v.number() }),
      },
    },
    { domain: "d".repeat(253) },
  );
  const anyString = (maxLength: number) =>
    fc.string({
      unit: fc.constantFrom("a", "%", '"', "\\", "ş", "部", "😀", "\n", "\ud800"),
      maxLength,
      size: "max",
    });
  const anyViolation = fc.record({
    field: anyString(150),
    code: fc.constantFrom("A", "B".repeat(64)),
    message: fc.oneof(anyString(20), anyString(700)),
  });
  const anyOptions = fc.record({
    data: fc.record({ a: anyString(900), b: fc.option(anyString(900)), n: fc.integer() }),
    violations: fc.array(anyViolation, { maxLength: 25, size: "max" }),
    retryAfterMs: fc.nat(),
    requestId: fc.stringMatching(/^[ -~]{1,128}$/, { size: "max" }),
  });
  let thrown: unknown;
  const { baseUrl, client } = await serveConnect(
    createService(() => Promise.reject(thrown)),
    { contract: Wide },
  );
  const session = connect(baseUrl);
  onTestFinished(() => session.destroy());
  const stats = { largest: 0, truncated: 0 };

  const property = fc.asyncProperty(anyOptions, async ({ requestId, ...options }) => {
    const error = (thrown = handleError(Wide["A".repeat(64)](options), {
      ...createReportRecorder(),
      requestId,
    }));
    const { violations = [], ...sent } = error.toJSON();
    expect([
      isPublicMessage(sent.message),
      getByteLength(JSON.stringify(sent.data)) <= 1024,
      violations.length,
    ]).toEqual([true, true, Math.min(options.violations.length, 20)]);
    expect(
      violations.filter(
        ({ field, code, message }) =>
          getByteLength(field) > 128 || !isErrorCode(code) || !isPublicMessage(message),
      ),
    ).toEqual([]);
    const sanitized = options.data.a.toWellFormed();
    expect(
      sent.data!.a === sanitized || sanitized.startsWith(/^(.*)…$/s.exec(sent.data!.a as string)![1]!),
    ).toBe(true);
    expect((await fromResponse(Wide, toResponse(error, createReportRecorder()))).toJSON()).toEqual(
      error.toJSON(),
    );

    const { violations: received = [], ...rest } = fromConnectError(
      Wide,
      await getRejection(client().join({})),
    ).toJSON();
    expect([rest, received]).toEqual([sent, violations.slice(0, received.length)]);
    const { headers, trailers } = await measureGrpcHeaders(session);
    expect(headers + trailers).toBeLessThanOrEqual(8192);
    // A violation is omitted only if it would exceed the trailer limit.
    const next = violations[received.length];
    expect(!next || trailers + (getByteLength(JSON.stringify(next)) + 60) * (4 / 3) > 7872).toBe(true);
    stats.largest = Math.max(stats.largest, trailers);
    if (next) stats.truncated++;
  });
  await fc.assert(property, { seed: 11, numRuns: 200 });
  expect([stats.largest > 7800, stats.truncated > 20]).toEqual([true, true]);
});

test("valibot, zod and ArkType put the same bytes on every transport, and are compatible", () => {
  const [first, ...others] = LIBRARY_CONTRACTS.map((contract) =>
    serializeForTransports(contract.NOT_UNIQUE({ data: NESTED })),
  );
  expect(others).toEqual([first, first]);
  for (const old of LIBRARY_CONTRACTS) {
    for (const next of LIBRARY_CONTRACTS)
      expect(() => assertCompatible(describeErrors(old), next)).not.toThrow();
  }
});

test("in ErrorInfo, an array or an object is a JSON string, and any other string makes the error undeclared", () => {
  const [contract] = LIBRARY_CONTRACTS as [(typeof LIBRARY_CONTRACTS)[0]];
  const { status } = serializeForTransports(contract.NOT_UNIQUE({ data: NESTED }));
  expect(status).toContain('{"admin":false,"name":"n"}');
  expect(status).toContain(JSON.stringify(NESTED.ids));

  const isDeclaredWith = (ids: string) => {
    const error = toConnectError(contract.NOT_UNIQUE({ data: NESTED }));
    const value = toBinary(ErrorInfoSchema, {
      $typeName: "google.rpc.ErrorInfo",
      reason: "NOT_UNIQUE",
      domain: "",
      metadata: { table: "t", rows: "[ ]", ids },
    });
    error.details = [{ type: "google.rpc.ErrorInfo", value }];
    return fromConnectError(contract, error).declared;
  };
  const createNestedJson = (depth: number) => "[".repeat(depth) + "]".repeat(depth);
  expect(
    ["[]", "[", "{}", "a,b", createNestedJson(4000), createNestedJson(10_000)].filter(isDeclaredWith),
  ).toEqual(["[]"]);
});

test("any schema with any value sends no undeclared key, stays within its limits, and decodes as declared", async () => {
  let thrown: unknown;
  const { baseUrl } = await serveConnect(createService(() => Promise.reject(thrown)));
  const session = connect(baseUrl);
  onTestFinished(() => session.destroy());
  const violations = Array(20).fill({ field: "f", code: "A", message: "部".repeat(300) });
  const stats = { sent: 0, truncated: 0, dropped: 0 };

  const property = fc.asyncProperty(anyData, async ([plan, data]) => {
    let contracts: any[];
    try {
      contracts = LIBRARIES.map((library) =>
        (defineErrors as any)(
          { A: { message: "%".repeat(1024), data: SCHEMA_BUILDERS[library](plan) } },
          { domain: "d".repeat(253) },
        ),
      );
    } catch (definitionError) {
      fc.pre(!String(definitionError).includes("to stay within 1024 bytes"));
      throw definitionError;
    }
    const errors = contracts.map((contract) => contract.A({ data, violations }));
    const sent = errors[0].toJSON().data;
    expect(errors.map((error) => error.toJSON().data)).toEqual([sent, sent, sent]);
    expect(errors.map(serializeForTransports).flatMap(Object.values).join()).not.toContain(SECRET);
    const { reportedErrors, onError } = createReportRecorder();
    for (const error of errors) handleError(error, { onError });
    expect(reportedErrors).toHaveLength(sent ? 0 : 3);
    if (!sent) {
      stats.dropped++;
      return;
    }
    const size = getByteLength(JSON.stringify(sent));
    expect(size).toBeLessThanOrEqual(1024);
    // gRPC has no null at the top level, so there it reads as absent if the key may be.
    const overGrpc = Object.fromEntries(
      Object.entries(sent).filter(([name, value]) => value !== null || !plan.keys![name]!.optional),
    );
    for (const clientContract of contracts) {
      expect(decodeError(clientContract, JSON.parse(JSON.stringify(errors[0]))).data).toStrictEqual(sent);
      expect(fromStatus(clientContract, toStatus(errors[0])).data).toStrictEqual(overGrpc);
    }
    thrown = errors[0];
    const { headers, trailers } = await measureGrpcHeaders(session);
    expect(headers + trailers).toBeLessThanOrEqual(8192);
    stats.sent++;
    if (size > 900) stats.truncated++;
  });
  await fc.assert(property, { seed: 21, numRuns: 300 });
  expect(stats.truncated).toBeGreaterThan(50);
  expect(stats.dropped).toBeLessThan(stats.sent / 50);
});
