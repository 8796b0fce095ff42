import { createServer } from "node:http";
import { createServer as createHttp2Server } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { create, createFileRegistry, setExtension } from "@bufbuild/protobuf";
import { FieldOptionsSchema, FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { createValidator } from "@bufbuild/protovalidate";
import {
  Code,
  ConnectError,
  type ConnectRouter,
  createClient,
  createRouterTransport,
} from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { createValidateInterceptor } from "@connectrpc/validate";
import { describe, expect, onTestFinished, test } from "vitest";
import { ChatService } from "../../docs/examples/rpc/chat_pb.ts";
import { authorizedSubject } from "../index.ts";
import { ROOT } from "../testing/compile.ts";
import { callMethod, createService, KINDS, PROTOCOLS, serveConnect } from "../testing/connect-server.ts";
import { Chat, createDatabaseError, createReportRecorder, getRejection, SECRET } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";
import { errorInterceptor, fromConnectError, withErrorBoundary } from "./index.ts";

/** A server whose router options have gone through `withErrorBoundary`. */
async function serveWithBoundary(
  handler: (context: any) => unknown,
  routerOptions: object = {},
  options: object = {},
) {
  const { reportedErrors, onError } = createReportRecorder();
  const { client } = await serveConnect(
    createService(handler),
    {},
    withErrorBoundary(routerOptions, { contract: Chat, onError, ...options }),
  );
  const getDecodedError = async (pending: Promise<unknown>) => {
    const caught = await getRejection(pending);
    expect(JSON.stringify([caught.message, [...caught.metadata]])).not.toContain(SECRET);
    return fromConnectError(Chat, caught);
  };
  return { client, reportedErrors, failure: getDecodedError };
}

test("the boundary comes first, keeps the other options, and reads the request id from the headers", async () => {
  const routerOptions = {
    readMaxBytes: 500,
    interceptors: [() => () => Promise.reject(createDatabaseError())],
  };
  const {
    client,
    reportedErrors,
    failure: getDecodedError,
  } = await serveWithBoundary(() => ({}), routerOptions, {
    requestId: (headers: Headers) => headers.get("x-id"),
  });
  expect(await getDecodedError(client().join({}, { headers: { "x-id": "r-1" } }))).toMatchObject({
    code: "INTERNAL",
    requestId: "r-1",
  });
  expect((await getDecodedError(client().join({ text: "a".repeat(600) }))).status).toBe("resource_exhausted");
  expect([reportedErrors.map((error) => error.requestId), routerOptions.interceptors.length]).toEqual([
    ["r-1"],
    1,
  ]);
  expect(() => withErrorBoundary({}, {} as any)).toThrow("withErrorBoundary needs an onError function");
});

describe.each(KINDS)("a requestGate before a %s call", (kind) => {
  test.each<[string, () => unknown, string, number]>([
    ["rejects a missing identity", () => authorizedSubject(undefined), "UNAUTHENTICATED", 0],
    [
      "masks a wrapped database error",
      () => Promise.reject(ConnectError.from(createDatabaseError())),
      "INTERNAL",
      1,
    ],
    ["is aborted at the deadline", () => new Promise(() => {}), "DEADLINE_EXCEEDED", 1],
  ])("%s", async (_, requestGate, code, reportCount) => {
    const {
      client,
      reportedErrors,
      failure: getDecodedError,
    } = await serveWithBoundary(() => ({}), { requestGate });
    expect([
      (await getDecodedError(callMethod(client(), kind, { headers: { "grpc-timeout": "200m" } }))).code,
      reportedErrors.length,
    ]).toEqual([code, reportCount]);
  });

  test("allows a valid call", async () => {
    const { client } = await serveWithBoundary(() => ({ members: 3 }), { requestGate: () => {} });
    expect((await callMethod(client(), kind))?.members).toBe(3);
  });
});

test.each(PROTOCOLS)(
  "over %s, a response over writeMaxBytes is reported, and one at the limit is sent",
  async (protocol) => {
    const overhead = protocol === "Connect JSON" ? '{"text":""}'.length : 3;
    let size = 1000 - overhead;
    const {
      client,
      reportedErrors,
      failure: getDecodedError,
    } = await serveWithBoundary(() => ({ text: "a".repeat(size) }), {
      writeMaxBytes: 1000,
    });
    expect((await client(protocol).join({})).text).toHaveLength(size++);
    expect((await getDecodedError(client(protocol).join({}))).code).toBe("OUTPUT_FAILED");
    expect(reportedErrors.map((error) => String(error.source()))).toEqual([
      expect.stringContaining("writeMaxBytes"),
    ]);
  },
);

describe("a shutdown", () => {
  test.each(PROTOCOLS)("over %s, does not stop a deadline from being enforced", async (protocol) => {
    for (const isAlreadyAborted of [true, false]) {
      const shutdown = new AbortController();
      if (isAlreadyAborted) shutdown.abort();
      const {
        client,
        reportedErrors,
        failure: getDecodedError,
      } = await serveWithBoundary(() => new Promise(() => shutdown.abort()), {
        shutdownSignal: shutdown.signal,
      });
      const headers = protocol.startsWith("gRPC")
        ? { "grpc-timeout": "200m" }
        : { "connect-timeout-ms": "200" };
      expect([
        (await getDecodedError(client(protocol).join({}, { headers }))).code,
        reportedErrors.length,
      ]).toEqual(["DEADLINE_EXCEEDED", 1]);
    }
  });

  test.each([undefined, "stop", new Error(SECRET), new ConnectError(SECRET, Code.Unavailable)])(
    "with the reason %s interrupts the handler, and that is reported once",
    async (reason) => {
      for (const hasInnerInterceptor of [false, true]) {
        const shutdown = new AbortController();
        const innerRecorder = createReportRecorder();
        const interceptors = hasInnerInterceptor ? [errorInterceptor(innerRecorder)] : [];
        const handler = ({ signal }: any) => (
          setTimeout(() => shutdown.abort(reason), 5),
          sleep(60_000, {}, { signal })
        );
        const {
          client,
          reportedErrors,
          failure: getDecodedError,
        } = await serveWithBoundary(handler, {
          shutdownSignal: shutdown.signal,
          interceptors,
        });
        expect([
          (await getDecodedError(client().join({}))).code,
          reportedErrors.length + innerRecorder.reportedErrors.length,
        ]).toEqual(["INTERRUPTED", 1]);
      }
    },
  );

  test("is detected by errorInterceptor through its shutdownSignal", async () => {
    const shutdownSignal = AbortSignal.abort();
    const { client, reportedErrors } = await serveConnect(
      createService(({ signal }) => signal.throwIfAborted()),
      { shutdownSignal },
      { shutdownSignal },
    );
    expect([(await getRejection(client().join({}))).code, reportedErrors.length]).toEqual([
      Code.Unavailable,
      1,
    ]);
  });
});

describe("under passThrough, no part of an upstream's response is forwarded", () => {
  const responses: [string, number, Record<string, string>, string?][] = [
    ["a 401 with no body", 401, {}],
    ["a 200 with no content type", 200, {}],
    [
      "an unknown encoding",
      200,
      { "content-type": "application/proto", "content-encoding": SECRET, "grpc-encoding": SECRET },
    ],
    ["an oversized response", 200, { "content-type": "application/proto" }, "a".repeat(500)],
    ["a body that does not parse", 200, { "content-type": "application/proto" }, "\xff"],
    ["a gRPC response with no trailers", 200, { "content-type": "application/grpc" }],
  ];

  test.each(responses)("%s", async (_, status, headers, body = "") => {
    const respond = (_request: unknown, response: any) =>
      Object.assign(response, { sendDate: false })
        .writeHead(status, { "set-cookie": SECRET, ...headers })
        .end(body);
    const [http1, baseUrl] = [await listen(createServer(respond)), await listen(createHttp2Server(respond))];
    const sessionManager = new Http2SessionManager(baseUrl);
    onTestFinished(() => sessionManager.abort());
    for (const transport of [
      createConnectTransport({ baseUrl: http1, httpVersion: "1.1", readMaxBytes: 100 }),
      createConnectTransport({ baseUrl, sessionManager, httpVersion: "2", readMaxBytes: 100 }),
      createGrpcTransport({ baseUrl, sessionManager, readMaxBytes: 100 }),
    ]) {
      const {
        client,
        reportedErrors,
        failure: getDecodedError,
      } = await serveWithBoundary(
        () => createClient(ChatService, transport).join({}),
        {},
        { passThrough: () => true },
      );
      expect([(await getDecodedError(client().join({}))).code, reportedErrors.length]).toEqual([
        "INTERNAL",
        1,
      ]);
    }
  });
});

describe("@connectrpc/validate", async () => {
  const {
    field,
    file_buf_validate_validate: rules,
    FieldRulesSchema,
  } = await import(`${ROOT}/node_modules/@bufbuild/protovalidate/dist/esm/gen/buf/validate/validate_pb.js`);
  function createField(name: string, number: number, rule: object, label = 1) {
    const options = create(FieldOptionsSchema);
    setExtension(options, field, create(FieldRulesSchema, rule));
    return { name, jsonName: name, number, type: 9, label, options };
  }
  const createStringRule = (value: object) => ({ type: { case: "string", value } });
  const fields = [
    createField("email", 1, createStringRule({ wellKnown: { case: "email", value: true } })),
    createField("name", 2, { required: true }),
    createField(
      "tags",
      3,
      { type: { case: "repeated", value: { items: createStringRule({ maxLen: 2n }) } } },
      3,
    ),
  ];
  const createMethod = (name: string, input: string) => ({
    name,
    inputType: `.form.${input}`,
    outputType: ".form.Other",
  });
  const proto = create(FileDescriptorProtoSchema, {
    name: "form.proto",
    package: "form",
    syntax: "proto3",
    dependency: [rules.proto.name],
    messageType: [{ name: "Form", field: fields }, { name: "Other" }],
    service: [
      {
        name: "Forms",
        method: [
          createMethod("Send", "Form"),
          { ...createMethod("Stream", "Form"), clientStreaming: true },
          createMethod("Relay", "Other"),
        ],
      },
    ],
  });
  const collectFiles = (file: any): any[] => [file, ...file.dependencies.flatMap(collectFiles)];
  const Forms: any = createFileRegistry(proto, (name) =>
    collectFiles(rules).find((file) => file.proto.name === name),
  ).getService("form.Forms");
  const INVALID_FORM = { email: SECRET, tags: ["ok", SECRET] };

  function createFormsClient(options = {}) {
    const { reportedErrors, onError } = createReportRecorder();
    const interceptors = [createValidateInterceptor({ validator: createValidator() })];
    const upstream: any = createClient(
      Forms,
      createRouterTransport(() => {}, { transport: { interceptors } }),
    );
    const service = {
      send: () => ({}),
      stream: (requests: any) => requests[Symbol.asyncIterator]().next(),
      relay: () => upstream.send(INVALID_FORM),
    };
    const transport = createRouterTransport((router) => router.service(Forms, service), {
      router: withErrorBoundary({ interceptors }, { onError, ...options }),
    });
    return { client: createClient(Forms, transport) as any, reportedErrors };
  }

  test.each([{}, { passThrough: () => true }])(
    "its error is INVALID_PAYLOAD with violations, and is not reported (%#)",
    async (options) => {
      const { client, reportedErrors } = createFormsClient(options);
      const stream = (async function* () {
        yield INVALID_FORM;
      })();
      for (const call of [() => client.send(INVALID_FORM), () => client.stream(stream)]) {
        const error = fromConnectError(Chat, await getRejection(call()));
        expect([error.code, error.status, reportedErrors]).toEqual([
          "INVALID_PAYLOAD",
          "invalid_argument",
          [],
        ]);
        expect(error.violations?.map(({ field: path, code }) => `${path} ${code}`)).toEqual([
          "email EMAIL",
          "name REQUIRED",
          "tags[1] MAX_LEN",
        ]);
      }
    },
  );

  test("its error for the server's own outgoing request is INTERNAL", async () => {
    const { client, reportedErrors } = createFormsClient();
    expect([
      fromConnectError(Chat, await getRejection(client.relay({}))).code,
      reportedErrors.length,
    ]).toEqual(["INTERNAL", 1]);
  });
});

test.each<[string, (router: ConnectRouter, fail: () => Promise<never>) => unknown]>([
  [
    "a service's own interceptors",
    (router, join) => router.service(ChatService, { join }, { interceptors: [(next) => next] }),
  ],
  ["a service's own requestGate", (router, requestGate) => router.service(ChatService, {}, { requestGate })],
  [
    "a method's own interceptors, in a chain",
    (router, join) =>
      router.rpc(ChatService.method.upload, join).rpc(ChatService.method.join, join, { interceptors: [] }),
  ],
  [
    "other options of a service",
    (router, join) => router.service(ChatService, { join }, { readMaxBytes: 99 }),
  ],
])("an upstream's error is masked and reported under %s", async (_, register) => {
  const upstream = await serveConnect(
    { join: () => Promise.reject(new ConnectError(SECRET, Code.NotFound)) },
    {},
    { interceptors: [] },
  );
  const fail = () => upstream.client().join({}) as Promise<never>;
  const { reportedErrors, onError } = createReportRecorder();
  const routes = (router: ConnectRouter) => void register(router, fail);
  const { client } = await serveConnect({}, {}, withErrorBoundary({ routes }, { onError }));
  const { rawMessage } = await getRejection(client().join({}));
  expect([rawMessage, reportedErrors.length]).toEqual(["An internal error occurred.", 1]);
});
