// Interoperability with an independent implementation: grpc-js, protobufjs and Google's own .proto files.
import { once } from "node:events";
import { connect } from "node:http2";
import { promisify } from "node:util";
import { fromBinary, toBinary } from "@bufbuild/protobuf";
import { createClient } from "@connectrpc/connect";
import { createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import * as grpc from "@grpc/grpc-js";
import { getProtoPath } from "google-proto-files";
import protobuf from "protobufjs";
import * as v from "valibot";
import { expect, onTestFinished, test } from "vitest";
import { ChatService } from "../../docs/examples/rpc/chat_pb.ts";
import { fromConnectError } from "../connect/index.ts";
import { createService, serveConnect } from "../testing/connect-server.ts";
import {
  Chat,
  createReportRecorder,
  getRejection,
  ROOM_FULL_JSON,
  createRoomFullError,
} from "../testing/errors.ts";
import { defineErrors, handleError, violation } from "../index.ts";
import { fromStatus, StatusSchema, toStatus } from "./index.ts";

const google = protobuf.loadSync([getProtoPath("rpc/status.proto"), getProtoPath("rpc/error_details.proto")]);
const encodeMessage = (name: string, value: object) =>
  google.lookupType(name).encode(google.lookupType(name).fromObject(value)).finish();
const decodeMessage = (name: string, bytes: Uint8Array): any => google.lookupType(name).decode(bytes);
const createAny = (name: string, value: Uint8Array) => ({
  type_url: `type.googleapis.com/google.rpc.${name}`,
  value,
});
const passBytes = (bytes: Buffer) => bytes;

const PATH = "/chat.ChatService/Join";
const INFO = { reason: "ROOM_FULL", domain: "chat.example.com", metadata: { room: "lobby", limit: "50" } };

function readStatus(bytes: Uint8Array) {
  const { code, message, details } = decodeMessage("Status", bytes);
  return {
    code,
    message,
    details: details.map((detail: any) => [
      detail.type_url,
      decodeMessage("ErrorInfo", detail.value).toJSON(),
    ]),
  };
}

async function getGrpcJsError(baseUrl: string): Promise<grpc.ServiceError> {
  const client = new grpc.Client(new URL(baseUrl).host, grpc.credentials.createInsecure(), {
    "grpc.enable_http_proxy": 0,
  });
  onTestFinished(() => client.close());
  return new Promise((resolve) =>
    client.makeUnaryRequest(PATH, passBytes, passBytes, Buffer.alloc(0), (error) => resolve(error!)),
  );
}

test("a grpc-js client reads the code from ErrorInfo", async () => {
  const expected = {
    code: 8,
    message: ROOM_FULL_JSON.message,
    details: [["type.googleapis.com/google.rpc.ErrorInfo", INFO]],
  };
  const error = await getGrpcJsError(
    (await serveConnect(createService(() => Promise.reject(createRoomFullError())))).baseUrl,
  );
  expect([error.code, error.details]).toEqual([grpc.status.RESOURCE_EXHAUSTED, ROOM_FULL_JSON.message]);
  expect(readStatus(error.metadata.get("grpc-status-details-bin")[0] as Buffer)).toEqual(expected);
  expect(readStatus(toBinary(StatusSchema, toStatus(createRoomFullError())))).toEqual(expected);
});

const validDetail = createAny(
  "ErrorInfo",
  encodeMessage("ErrorInfo", { ...INFO, metadata: { ...INFO.metadata, newer: "1" } }),
);
const otherDetails = [
  createAny("RetryInfo", encodeMessage("RetryInfo", { retryDelay: { seconds: 1 } })),
  createAny("NotInventedYet", Uint8Array.of(1, 2, 3)),
  createAny("ErrorInfo", Uint8Array.of(0x0a, 0xff)),
  createAny("ErrorInfo", encodeMessage("ErrorInfo", { reason: "not a code" })),
];

test.each([
  ["one detail", [validDetail], ROOM_FULL_JSON],
  [
    "extra, unknown and malformed details",
    [
      ...otherDetails,
      createAny("ErrorInfo", encodeMessage("ErrorInfo", { reason: "QUOTA", domain: "proxy" })),
      validDetail,
    ],
    { ...ROOM_FULL_JSON, retryAfterMs: 1000 },
  ],
  [
    "only extra, unknown and malformed details",
    otherDetails,
    { code: "UNKNOWN", message: ROOM_FULL_JSON.message, retryAfterMs: 1000 },
  ],
])("decodes a grpc-js server's status with %s", async (_, details, expected) => {
  const bytes = Buffer.from(encodeMessage("Status", { code: 8, message: ROOM_FULL_JSON.message, details }));
  const metadata = new grpc.Metadata();
  metadata.set("grpc-status-details-bin", bytes);
  const server = new grpc.Server();
  server.register(
    PATH,
    (_call: unknown, callback: any) => callback({ code: 8, details: ROOM_FULL_JSON.message, metadata }),
    passBytes,
    passBytes,
    "unary",
  );
  const port = await promisify(server.bindAsync.bind(server))(
    "127.0.0.1:0",
    grpc.ServerCredentials.createInsecure(),
  );
  const baseUrl = `http://127.0.0.1:${port}`;
  const sessionManager = new Http2SessionManager(baseUrl);
  onTestFinished(() => (sessionManager.abort(), server.forceShutdown()));

  const caught = await getRejection(
    createClient(ChatService, createGrpcTransport({ baseUrl, sessionManager })).join({}),
  );
  for (const error of [fromConnectError(Chat, caught), fromStatus(Chat, fromBinary(StatusSchema, bytes))]) {
    expect([error.status, error.toJSON()]).toEqual(["resource_exhausted", expected]);
  }
});

test.each([1, 125])(
  "the largest error, with %d keys of data, stays within 8 KiB of trailers",
  async (keyCount) => {
    // Every byte of this message is percent-encoded, and each key costs a map entry.
    const keys = Array.from({ length: keyCount }, (_, i) =>
      i < 90 ? String.fromCharCode(35 + i).replace("\\", "!") : `k${i.toString(36).at(-1)}`,
    );
    const code = "A".repeat(64);
    const entry = {
      message: "😀".repeat(256),
      status: "unauthenticated",
      data: v.object(Object.fromEntries(keys.map((key) => [key, v.string()]))),
    };
    const Largest = (defineErrors as any)({ [code]: entry }, { domain: "d".repeat(253) });
    const thrown = Largest[code]({ data: Object.fromEntries(keys.map((key) => [key, "x".repeat(2000)])) });
    const { baseUrl, client } = await serveConnect(
      createService(() => Promise.reject(thrown)),
      { contract: Largest },
    );

    const session = connect(baseUrl);
    const stream = session.request({
      ":method": "POST",
      ":path": PATH,
      "content-type": "application/grpc",
      te: "trailers",
    });
    const [trailers] = await once(stream.end(Buffer.alloc(5)).resume(), "trailers");
    session.close();
    // HTTP/2 counts each field as its name, its value and 32 bytes.
    const size = Object.entries<string>(trailers).reduce(
      (sum, [name, value]) => sum + name.length + value.length + 32,
      0,
    );

    expect(size).toBeGreaterThan(6000);
    expect(size).toBeLessThanOrEqual(8192);
    expect(fromConnectError(Largest, await getRejection(client().join({}))).toJSON()).toEqual(
      thrown.toJSON(),
    );
    expect((await getGrpcJsError(baseUrl)).details).toBe(thrown.message);
  },
);

test("Google's protos decode the retry delay, request id and violations", () => {
  const raised = Chat.BANNED({
    retryAfterMs: 1500.25,
    violations: [violation("ad", "TAKEN", "Kullanılıyor.")],
  });
  const { details } = decodeMessage(
    "Status",
    toBinary(StatusSchema, toStatus(handleError(raised, { ...createReportRecorder(), requestId: "r-1" }))),
  );
  const decoded = details.map(({ type_url, value }: any) =>
    decodeMessage(type_url.split("/")[1], value).toJSON(),
  );
  expect(decoded.slice(1)).toEqual([
    { retryDelay: { seconds: "1", nanos: 500_250_000 } },
    { requestId: "r-1" },
    { fieldViolations: [{ field: "ad", reason: "TAKEN", description: "Kullanılıyor." }] },
  ]);
});

test("decodes details encoded with Google's protos, and applies the size limits", () => {
  const fieldViolations = [
    {
      field: "email",
      description: "Taken.",
      reason: "TAKEN",
      localizedMessage: { locale: "tr", message: "x" },
    },
    { field: "no_reason" },
    ...Array.from({ length: 30 }, () => ({
      field: "f".repeat(500),
      description: "a\nb",
      reason: "not a code",
    })),
  ];
  const details = [
    createAny("BadRequest", encodeMessage("BadRequest", { fieldViolations })),
    createAny("RequestInfo", encodeMessage("RequestInfo", { requestId: "r-2", servingData: "trace" })),
    createAny("RetryInfo", encodeMessage("RetryInfo", { retryDelay: { seconds: 2, nanos: 500_000 } })),
  ];
  const error = fromStatus(
    Chat,
    fromBinary(StatusSchema, encodeMessage("Status", { code: 3, message: "Bad.", details })),
  );
  expect(error).toMatchObject({ declared: false, requestId: "r-2", retryAfterMs: 2000.5 });
  expect(error.violations).toEqual([
    { field: "email", code: "TAKEN", message: "Taken." },
    { field: "no_reason", code: "INVALID", message: "The value is invalid." },
    ...Array.from({ length: 18 }, () => ({ field: "f".repeat(128), code: "INVALID", message: "a b" })),
  ]);
});
