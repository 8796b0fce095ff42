import { once } from "node:events";
import { expect, test } from "vitest";
import { ConnectionError } from "../index.ts";
import { broadcast, replyFor } from "./index.ts";
import { createSocketPair } from "../testing/sockets.ts";

test("open, closed, slow and throwing sockets are each counted in the receipt", async () => {
  const [open, closed, slow, throwing] = await Promise.all([
    createSocketPair(),
    createSocketPair(),
    createSocketPair(),
    createSocketPair(),
  ]);
  const failure = new Error("broken");
  closed.server.close();
  throwing.server.send = () => {
    throw failure;
  };
  slow.client.pause();
  while (slow.server.bufferedAmount <= 2 ** 20) slow.server.send(Buffer.alloc(2 ** 20));

  const receipt = broadcast(new Set([throwing, closed, slow, open].map(({ server }) => server)), "hi");
  expect(receipt).toEqual({ targeted: 4, sent: 1, closed: 1, backpressured: 1, failed: 1 });
  expect(receipt.cause).toBe(failure);
  expect(String((await once(open.client, "message"))[0])).toBe("hi");

  const error = ConnectionError.partial(receipt);
  expect(error.source()).toBe(receipt);
  expect(JSON.stringify(replyFor(error))).not.toMatch(/\d/);
});

test("accepts a single socket, and skips it only above maxBufferedBytes", () => {
  const countSent = (bufferedAmount: number, options?: any) =>
    broadcast({ readyState: 1, bufferedAmount, send() {} }, "hi", options).sent;
  expect([
    countSent(2 ** 20),
    countSent(2 ** 20 + 1),
    countSent(0, { maxBufferedBytes: 0 }),
    countSent(1, { maxBufferedBytes: 0 }),
  ]).toEqual([1, 0, 1, 0]);
  for (const maxBufferedBytes of [NaN, -1, "1"])
    expect(() => countSent(0, { maxBufferedBytes })).toThrow("maxBufferedBytes must be a number");
});

test("100,000 sockets need ten times as many property reads as 10,000, and the first failure is kept", () => {
  const countPropertyReads = (count: number) => {
    let readCount = 0;
    const createSocket = (i: number) =>
      new Proxy(
        {
          readyState: 1,
          send: () => {
            throw i;
          },
        },
        { get: (target, key) => (readCount++, Reflect.get(target, key)) },
      );
    const receipt = broadcast(
      Array.from({ length: count }, (_, i) => createSocket(i)),
      "hi",
    );
    expect([receipt.failed, receipt.cause]).toEqual([count, 0]);
    return readCount;
  };
  expect(countPropertyReads(100_000)).toBe(10 * countPropertyReads(10_000));
});
