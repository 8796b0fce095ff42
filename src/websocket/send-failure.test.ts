import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { GuardRejection, HandshakeRejection, LifecycleError, pickErrors } from "../index.ts";
import {
  Chat,
  createDatabaseError,
  assertForAnyValue,
  INTERNAL_JSON,
  createReportRecorder,
  ROOM_FULL_JSON,
  createRoomFullError,
} from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";
import { waitForClose, waitForFrame, createSocketPair } from "../testing/sockets.ts";
import { replyFor, sendFailure } from "./index.ts";

describe("replyFor", () => {
  const muted = GuardRejection.ack("MUTED", "Muted.");
  const error = { code: "MUTED", message: "Muted." };

  test.each(["1", "a".repeat(128), "😀".repeat(32), '"<>'])("includes the ack id %s", (ackId) => {
    expect(replyFor(muted, { ackId })).toStrictEqual({ type: "ack", ackId, error });
    expect(replyFor(createRoomFullError(), { ackId })).toStrictEqual({
      type: "error",
      ackId,
      error: ROOM_FULL_JSON,
    });
  });

  test.each([undefined, "", "a".repeat(129), "ş".repeat(65), "a\t", "\ud800", 7.5, 2 ** 53, {}])(
    "omits the invalid ack id %j",
    (ackId) => {
      expect(replyFor(muted, { ackId })).toStrictEqual({ type: "error", error });
    },
  );

  test("a handshake rejection that arrives as unknown is a close", () => {
    const thrown: unknown = HandshakeRejection.rejected(499, "NO", "No.");
    expect(replyFor(thrown)).toStrictEqual({ type: "close", code: 1008, reason: "NO" });
  });

  test("never throws", async () => {
    await assertForAnyValue((thrown) =>
      expect(replyFor(thrown)).toStrictEqual({ type: "error", error: INTERNAL_JSON }),
    );
  });
});

describe("sendFailure on ws", () => {
  test("a 200-byte exception is an INTERNAL reply without its message", async () => {
    const { client, server } = await createSocketPair();
    const { reportedErrors, onError } = createReportRecorder();
    const thrown = new Error("x".repeat(200));
    const reply = sendFailure(server, thrown, { onError, ackId: "1" });
    expect([reply, await waitForFrame(client)]).toEqual(
      Array(2).fill({ type: "error", error: INTERNAL_JSON, ackId: "1" }),
    );
    expect(reportedErrors.map((error) => error.source())).toEqual([thrown]);
  });

  test("closes for a closing error, masked or not", async () => {
    for (const [contract, code, reason] of [
      [Chat, 4003, "BANNED"],
      [pickErrors(Chat, "ROOM_FULL"), 1011, "INTERNAL"],
    ] as const) {
      const { client, server } = await createSocketPair();
      expect(sendFailure(server, Chat.BANNED(), { ...createReportRecorder(), contract })).toEqual({
        type: "close",
        code,
        reason,
      });
      expect(await waitForClose(client)).toEqual({ code, reason });
    }
  });

  test("sends what encode returns", async () => {
    const { client, server } = await createSocketPair();
    sendFailure(server, createRoomFullError(), {
      ...createReportRecorder(),
      encode: (frame) => Buffer.from(frame.error.code),
    });
    expect(await once(client, "message")).toEqual([Buffer.from("ROOM_FULL"), true]);
  });

  test("closes with 1011 and reports, if encode throws", async () => {
    const { client, server } = await createSocketPair();
    const { reportedErrors, onError } = createReportRecorder();
    sendFailure(server, createRoomFullError(), { onError, encode: () => JSON.stringify(1n) });
    expect(await waitForClose(client)).toEqual({ code: 1011, reason: "OUTPUT_FAILED" });
    expect(reportedErrors.map((error) => error.source())).toEqual([expect.any(TypeError)]);
  });

  test("on a closed socket reports only what it would have reported on an open one", async () => {
    const { client, server } = await createSocketPair();
    client.terminate();
    await once(server, "close");
    const { reportedErrors, onError } = createReportRecorder();
    const send = vi.spyOn(server, "send");
    for (const thrown of [createRoomFullError(), createDatabaseError(), AbortSignal.abort().reason])
      sendFailure(server, thrown, { onError });
    expect(sendFailure(server, LifecycleError.disconnected("gone"), { onError })).toEqual({ type: "none" });
    expect(reportedErrors.map((error) => `${error.stage} ${error.code}`)).toEqual([
      "action INTERNAL",
      "lifecycle INTERNAL",
    ]);
    expect(send).not.toHaveBeenCalled();
  });

  test("terminates a socket whose close throws", async () => {
    const { client, server } = await createSocketPair();
    const { reportedErrors, onError } = createReportRecorder();
    const failure = new Error("stuck");
    server.close = () => {
      throw failure;
    };
    expect(sendFailure(server, Chat.BANNED(), { onError })).toEqual({
      type: "close",
      code: 4003,
      reason: "BANNED",
    });
    expect((await waitForClose(client)).code).toBe(1006);
    expect(reportedErrors.map((error) => error.source())).toEqual([failure]);
  });
});

test("a socket that rejects a server close code gets a client code, and one that rejects both is closed without a code", () => {
  const getCloseCodes = (isAllowed: (code: number) => boolean) => {
    const closes: unknown[] = [];
    const close = (code?: number) =>
      code === undefined || isAllowed(code) ? closes.push(code) : JSON.parse("{");
    sendFailure({ readyState: 1, send() {}, close }, LifecycleError.connected(1), createReportRecorder());
    return closes;
  };
  expect([getCloseCodes((code) => code >= 3000), getCloseCodes(() => false)]).toEqual([[4911], [undefined]]);
});

test("a failed teardown sends nothing, even on an open socket", async () => {
  const { client, server } = await createSocketPair();
  sendFailure(server, LifecycleError.disconnected(1), createReportRecorder());
  sendFailure(server, createRoomFullError(), createReportRecorder());
  expect((await waitForFrame(client)).error).toEqual(ROOM_FULL_JSON);
});

test("from JavaScript, missing options do not prevent the response", async () => {
  const { client, server } = await createSocketPair();
  (sendFailure as any)(server, createRoomFullError());
  expect((await waitForFrame(client)).error).toEqual(ROOM_FULL_JSON);
});

test("an abort is reported while the socket is closing, as in a shutdown", async () => {
  const { server } = await createSocketPair();
  const { reportedErrors, onError } = createReportRecorder();
  server.close(1001);
  sendFailure(server, AbortSignal.abort().reason, { onError });
  expect(reportedErrors.map((error) => error.code)).toEqual(["INTERRUPTED"]);
});

describe("a peer that does not read", () => {
  test("is terminated, and reported once, long before a million failure frames are queued", async () => {
    const { client, server } = await createSocketPair();
    const { reportedErrors, onError } = createReportRecorder();
    client.pause();
    const error = Chat.ROOM_FULL({ data: { room: "x".repeat(200), limit: 1 } });
    let maxBufferedAmount = 0;
    for (let i = 0; i < 1_000_000; i++) {
      sendFailure(server, error, { onError });
      maxBufferedAmount = Math.max(maxBufferedAmount, server.bufferedAmount);
    }
    expect(maxBufferedAmount).toBeGreaterThan(2 * 2 ** 20 - 2000);
    expect(maxBufferedAmount).toBeLessThan(2.1 * 2 ** 20);
    expect(reportedErrors.map((reported) => `${reported.code} ${String(reported.source())}`)).toEqual([
      expect.stringMatching(/^OUTPUT_FAILED .*not reading/),
    ]);
    await once(server, "close");
  });

  test("is distinguished from one that is still reading a large message", async () => {
    const { client, server } = await createSocketPair();
    const { reportedErrors, onError } = createReportRecorder();
    const sizes: number[] = [];
    client.on("message", (data: Buffer) => sizes.push(data.length));
    server.send(Buffer.alloc(30 * 2 ** 20));
    expect(server.bufferedAmount).toBeGreaterThan(2 ** 20);
    for (let i = 0; i < 100; i++) sendFailure(server, createRoomFullError(), { onError });
    await vi.waitFor(() => expect(sizes).toHaveLength(101), 20_000);
    expect([server.readyState, reportedErrors]).toEqual([1, []]);
  });

  test("has its count reset when the buffer drains, and is closed once if the socket has no terminate method", () => {
    const socket = {
      readyState: 1,
      bufferedAmount: 0,
      send: vi.fn<(data: string) => void>(),
      close: vi.fn<() => void>(),
    };
    const { reportedErrors, onError } = createReportRecorder();
    const types = [301, 301, 300, 301, 301, 301, 301, 301].map((bufferedAmount) => {
      return sendFailure(Object.assign(socket, { bufferedAmount }), createRoomFullError(), {
        onError,
        maxBufferedBytes: 300,
      }).type;
    });
    expect(types.indexOf("close")).toBe(6);
    expect([socket.send.mock.calls.length, socket.close.mock.calls, reportedErrors.length]).toEqual([
      6,
      [[1011, "OUTPUT_FAILED"]],
      1,
    ]);
  });
});

test("a frame for a socket that has not opened yet cannot be sent, which is reported", async () => {
  const socket = new WebSocket(await listen(createServer().on("upgrade", () => {}))).on("error", () => {});
  const { reportedErrors, onError } = createReportRecorder();
  expect([
    sendFailure(socket, createRoomFullError(), { onError }).type,
    reportedErrors.map((error) => error.code),
  ]).toEqual(["close", ["OUTPUT_FAILED"]]);
});

test.each([
  ["server", ["INTERRUPTED"]],
  ["client", []],
] as const)("an abort after the %s terminated the socket", async (side, codes) => {
  const pair = await createSocketPair();
  const { reportedErrors, onError } = createReportRecorder();
  pair[side].terminate();
  await once(pair.server, "close");
  sendFailure(pair.server, AbortSignal.abort().reason, { onError });
  expect(reportedErrors.map((error) => error.code)).toEqual(codes);
});
