import { connect } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { runInNewContext } from "node:vm";
import { create } from "@bufbuild/protobuf";
import { TimestampSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import { describe, expect, test, vi } from "vitest";
import { ReplySchema } from "../../docs/examples/rpc/chat_pb.ts";
import {
  createEdgeCaseValues,
  Chat,
  createDatabaseError,
  INTERNAL_JSON,
  createReportRecorder,
  getRejection,
  ROOM_FULL_JSON,
  createRoomFullError,
  SECRET,
} from "../testing/errors.ts";
import { ActionError } from "../index.ts";
import { errorInterceptor, fromConnectError, toConnectError } from "./index.ts";
import { observeFailure } from "./error-origin.ts";
import { callMethod, createService, KINDS, PROTOCOLS, serveConnect } from "../testing/connect-server.ts";

const MISSING_INPUT_MESSAGE = "protocol error: missing input message for unary method";
const rejectWith = (thrown: unknown) => Promise.reject(thrown);
const serializeError = (error: ConnectError) =>
  inspect([
    error.message,
    [...error.metadata],
    error.details.map((detail) => Buffer.from(detail.value as Uint8Array).toString()),
  ]);
const createErrorWithSecret = (code = Code.NotFound) =>
  new ConnectError(SECRET, code, { "x-secret": SECRET }, [{ desc: ReplySchema, value: { text: SECRET } }]);
const serveWithoutInterceptor = (thrown: unknown) =>
  serveConnect(
    createService(() => rejectWith(thrown)),
    {},
    { interceptors: [] },
  );

describe.each(PROTOCOLS.flatMap((protocol) => KINDS.map((kind) => [protocol, kind] as const)))(
  "%s, %s",
  (protocol, kind) => {
    async function callFailingHandler(handler: () => unknown) {
      const { client, reportedErrors } = await serveConnect(createService(handler));
      const caught: ConnectError = await getRejection(callMethod(client(protocol), kind));
      return { caught, error: fromConnectError(Chat, caught), reportedErrors };
    }

    test("a successful call is unchanged", async () => {
      const { client, reportedErrors } = await serveConnect(createService(() => ({ members: 3 })));
      expect([(await callMethod(client(protocol), kind))?.members, reportedErrors]).toEqual([3, []]);
    });

    test("a contract's error arrives with its status, code and typed data", async () => {
      const { caught, error, reportedErrors } = await callFailingHandler(() =>
        rejectWith(createRoomFullError()),
      );
      expect([caught.code, error.declared, error.status, error.toJSON(), reportedErrors]).toEqual([
        Code.ResourceExhausted,
        true,
        "resource_exhausted",
        ROOM_FULL_JSON,
        [],
      ]);
    });

    test("an exception, a wrapped one and an upstream's error reveal nothing, and are reported once", async () => {
      const upstream = await getRejection(
        (await serveWithoutInterceptor(createErrorWithSecret())).client(protocol).join({}),
      );
      expect(serializeError(upstream)).toContain(SECRET);
      for (const thrown of [
        createDatabaseError(),
        ConnectError.from(createDatabaseError()),
        upstream,
        ActionError.rejected("UNDECLARED", "hunter2"),
      ]) {
        const { caught, error, reportedErrors } = await callFailingHandler(() => rejectWith(thrown));
        expect([caught.code, error.toJSON(), caught.details.length]).toEqual([
          Code.Internal,
          INTERNAL_JSON,
          1,
        ]);
        expect(serializeError(caught)).not.toContain(SECRET);
        expect(reportedErrors.map((reported) => reported.source())).toEqual([thrown]);
      }
    });

    test("a response that cannot be encoded is OUTPUT_FAILED, without the value", async () => {
      const { caught, error, reportedErrors } = await callFailingHandler(() => ({ members: SECRET }));
      expect([caught.code, error.code, reportedErrors.map((reported) => reported.code)]).toEqual([
        Code.Internal,
        "OUTPUT_FAILED",
        ["OUTPUT_FAILED"],
      ]);
      expect(serializeError(caught)).not.toContain(SECRET);
    });

    test("Connect's own error about the request keeps its status", async () => {
      const limited = await serveConnect(
        createService(() => ({})),
        {},
        { maxTimeoutMs: 60_000, readMaxBytes: 100 },
      );
      const empty = await serveConnect({});
      const calls = [
        () => callMethod(empty.client(protocol), kind),
        () => callMethod(limited.client(protocol), kind, {}, "a".repeat(200)),
        () => callMethod(limited.client(protocol), kind, { timeoutMs: 60_001 }),
      ];
      const codes = [];
      for (const call of calls) codes.push((await getRejection(call())).code);
      expect(codes).toEqual([Code.Unimplemented, Code.ResourceExhausted, Code.InvalidArgument]);
      expect([...limited.reportedErrors, ...empty.reportedErrors]).toEqual([]);
    });
  },
);

async function callThrowingHandler(thrown: unknown, boundary = {}) {
  const { client, reportedErrors } = await serveConnect(
    createService(() => rejectWith(thrown)),
    boundary,
  );
  return { caught: (await getRejection(client().join({}))) as ConnectError, reportedErrors };
}

test("a value that throws on property access is masked too", async () => {
  for (const thrown of [undefined, ...createEdgeCaseValues()]) {
    const { caught, reportedErrors } = await callThrowingHandler(thrown);
    expect([caught.rawMessage, reportedErrors.length]).toEqual([INTERNAL_JSON.message, 1]);
  }
});

test("an upstream's unimplemented is not treated as Connect's own, nor is the application's", async () => {
  const upstream = await getRejection((await serveConnect({})).client().join({}));
  for (const thrown of [
    upstream,
    createErrorWithSecret(Code.Unimplemented),
    ...[`${SECRET} ${MISSING_INPUT_MESSAGE}`, `${MISSING_INPUT_MESSAGE} ${SECRET}`].map(
      (message) => new ConnectError(message, Code.Unimplemented),
    ),
    new ConnectError(upstream.rawMessage, Code.NotFound),
  ]) {
    expect((await callThrowingHandler(thrown)).caught.code).toBe(Code.Internal);
  }
});

test("a missing or extra request message keeps Connect's status", async () => {
  const { baseUrl, reportedErrors } = await serveConnect(createService(() => ({})));
  const session = connect(baseUrl);
  for (const body of [Buffer.alloc(0), Buffer.alloc(10)]) {
    const stream = session.request({
      ":method": "POST",
      ":path": "/chat.ChatService/Watch",
      "content-type": "application/connect+proto",
    });
    expect(Buffer.concat(await stream.end(body).toArray()).toString()).toContain('"code":"unimplemented"');
  }
  session.close();
  expect(reportedErrors).toEqual([]);
});

test("an error that a handler converted itself is sent as the error that it wraps", async () => {
  for (const thrown of [toConnectError(createRoomFullError()), ConnectError.from(createRoomFullError())]) {
    expect(fromConnectError(Chat, (await callThrowingHandler(thrown)).caught).toJSON()).toEqual(
      ROOM_FULL_JSON,
    );
  }
  expect(
    (await callThrowingHandler(toConnectError(SECRET))).reportedErrors.map((error) => error.source()),
  ).toEqual([SECRET]);
});

describe("passThrough", () => {
  const passThrough = (error: ConnectError) => error.code === Code.NotFound;

  test("forwards accepted application errors intact, with a message that is safe to encode", async () => {
    const { caught, reportedErrors } = await callThrowingHandler(createErrorWithSecret(), { passThrough });
    expect([
      caught.code,
      caught.metadata.get("x-secret"),
      caught.findDetails(ReplySchema)[0]?.text,
      reportedErrors,
    ]).toEqual([Code.NotFound, SECRET, SECRET, []]);
    expect(
      (await callThrowingHandler(new ConnectError("a\ud800", Code.NotFound), { passThrough })).caught
        .rawMessage,
    ).toBe("a\ufffd");
  });

  test("forwards an application error whose message only shares a prefix with Connect's", async () => {
    const thrown = new ConnectError("failed to parse the date", Code.NotFound);
    expect((await callThrowingHandler(thrown, { passThrough })).caught.rawMessage).toBe(thrown.rawMessage);
  });

  test("never forwards other errors, or an upstream's", async () => {
    const upstream = await getRejection(
      (await serveWithoutInterceptor(createErrorWithSecret())).client().join({}),
    );
    for (const thrown of [createErrorWithSecret(Code.Aborted), upstream])
      expect((await callThrowingHandler(thrown, { passThrough })).caught.code).toBe(Code.Internal);
  });

  test("never forwards a wrapped exception, or an error created by Connect's client", async () => {
    const closedServer = await serveConnect({});
    closedServer.server.close();
    const connectionError = await getRejection(closedServer.client().join({}));
    for (const thrown of [
      connectionError,
      ConnectError.from(createDatabaseError(), Code.NotFound),
      ConnectError.from(SECRET),
      ConnectError.from(runInNewContext(`new Error("${SECRET}")`)),
    ]) {
      expect((await callThrowingHandler(thrown, { passThrough: () => true })).caught.code).toBe(
        Code.Internal,
      );
    }
    const errorWithOwnMessage = new ConnectError(
      "No such room.",
      Code.NotFound,
      {},
      [],
      createDatabaseError(),
    );
    expect((await callThrowingHandler(errorWithOwnMessage, { passThrough })).caught.rawMessage).toBe(
      "No such room.",
    );
  });

  test("forwards nothing if it throws or is async", async () => {
    const { caught, reportedErrors } = await callThrowingHandler(createErrorWithSecret(), {
      passThrough: () => JSON.parse("{"),
    });
    expect([caught.code, reportedErrors.map((error) => (error.source() as Error).name)]).toEqual([
      Code.Internal,
      ["SyntaxError", "ConnectError"],
    ]);
    expect(
      (await callThrowingHandler(createErrorWithSecret(), { passThrough: async () => false })).caught.code,
    ).toBe(Code.Internal);
  });
});

test("without the response check, Connect sends the invalid value", async () => {
  const { client } = await serveConnect(
    createService(() => ({ members: SECRET })),
    { checkResponses: false },
  );
  expect((await getRejection(client("Connect JSON").join({}))).message).toContain(SECRET);
});

test("a stream's handler is ended when its response fails, and a failure there is reported", async () => {
  const { client, reportedErrors } = await serveConnect({
    async *watch() {
      try {
        yield { members: 0.5 };
      } finally {
        JSON.parse("{");
      }
    },
  });
  await getRejection(callMethod(client(), "server stream"));
  await vi.waitFor(
    () => expect(reportedErrors.map((error) => error.code).sort()).toEqual(["INTERNAL", "OUTPUT_FAILED"]),
    10_000,
  );
});

test("on shutdown a handler may finish, and one that aborts is INTERRUPTED and reported", async () => {
  const shutdown = new AbortController();
  const handler = async ({ signal, requestHeader }: any) => {
    shutdown.abort(new ConnectError(SECRET, Code.Unavailable));
    await sleep(10);
    if (requestHeader.has("x-abort")) signal.throwIfAborted();
    return { text: "done" };
  };
  const { client, reportedErrors } = await serveConnect(
    createService(handler),
    {},
    { shutdownSignal: shutdown.signal },
  );
  expect((await client().join({})).text).toBe("done");
  const caught = await getRejection(client().join({}, { headers: { "x-abort": "1" } }));
  expect([caught.code, caught.rawMessage, reportedErrors.length]).toEqual([
    Code.Unavailable,
    "The request was interrupted.",
    1,
  ]);
});

test("errorInterceptor requires onError", () =>
  expect(() => errorInterceptor({} as any)).toThrow("errorInterceptor needs an onError function"));

test("a response is checked in the format that the client requested", async () => {
  // Only JSON rejects a time beyond the year 9999.
  const boundary = errorInterceptor(createReportRecorder());
  const message = create(TimestampSchema, { seconds: 10n ** 15n });
  const request: any = {
    stream: false,
    signal: new AbortController().signal,
    method: { output: TimestampSchema },
  };
  const callWithContentType = (type: string) =>
    boundary(async () => ({ stream: false, message, header: new Headers({ "content-type": type }) }) as any)(
      request,
    );
  expect((await callWithContentType("application/proto")).message).toBe(message);
  await expect(callWithContentType("application/json")).rejects.toThrow("The response could not be sent.");
});

test("a handler can end its request stream early", async () => {
  const calls: string[] = [];
  const recordCall = async (name: string) => (calls.push(name), { done: true, value: undefined } as const);
  const inner = {
    next: () => recordCall("next"),
    return: () => recordCall("return"),
    throw: () => recordCall("throw"),
  };
  const outer = observeFailure({ [Symbol.asyncIterator]: () => inner }, () => {})[Symbol.asyncIterator]();
  await Promise.all([outer.return!(), outer.throw!()]);
  expect(calls).toEqual(["return", "throw"]);
});

test("without passThrough, an application's ConnectError is masked and reported once", async () => {
  const { caught, reportedErrors } = await callThrowingHandler(createErrorWithSecret());
  expect([caught.code, reportedErrors.length]).toEqual([Code.Internal, 1]);
});
