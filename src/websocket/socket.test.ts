import { once } from "node:events";
import { WSContext } from "hono/ws";
import { expect, test } from "vitest";
import { Chat, createReportRecorder, createRoomFullError } from "../testing/errors.ts";
import { createSocketPair } from "../testing/sockets.ts";
import { broadcast, sendFailure } from "./index.ts";

/** Hono's wrapper around a real socket whose peer does not read. */
async function createStalledContext() {
  const { client, server } = await createSocketPair();
  client.pause();
  const context = new WSContext({
    raw: server,
    readyState: 1,
    send: (data) => server.send(data),
    close: (code, reason) => server.close(code, reason),
  });
  return { context, server };
}

test("broadcast bounds the buffer behind Hono's WSContext", async () => {
  const { context, server } = await createStalledContext();
  const frame = "a".repeat(100_000);
  const receipts = Array.from({ length: 300 }, () => broadcast(context, frame));
  expect(receipts.at(-1)).toMatchObject({ backpressured: 1 });
  expect(server.bufferedAmount).toBeLessThan(1024 * 1024 + 2 * frame.length);
});

test("sendFailure terminates the socket behind it", async () => {
  const { context, server } = await createStalledContext();
  const { reportedErrors, onError } = createReportRecorder();
  server.send(Buffer.alloc(30_000_000));
  for (let count = 0; count < 100; count++)
    sendFailure(context, createRoomFullError(), { contract: Chat, onError, maxBufferedBytes: 1000 });
  await once(server, "close");
  expect(reportedErrors).toMatchObject([{ code: "OUTPUT_FAILED" }]);
});

test.each([17, 0, -1])("the ack id %d is sent back as a number", async (ackId) => {
  const { client, server } = await createSocketPair();
  sendFailure(server, createRoomFullError(), { ...createReportRecorder(), ackId });
  expect(JSON.parse(String((await once(client, "message"))[0])).ackId).toBe(ackId);
});
