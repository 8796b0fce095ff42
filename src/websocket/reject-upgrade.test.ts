import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import createError from "http-errors";
import { expect, onTestFinished, test } from "vitest";
import { HandshakeRejection } from "../index.ts";
import { createReportRecorder } from "../testing/errors.ts";
import { rejectUpgrade } from "./index.ts";

/** Returns a peer that requests an upgrade and never closes its side, and the server's socket for it. */
async function startUpgrade() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const peer = connect({ host: "127.0.0.1", port: (server.address() as any).port, allowHalfOpen: true });
  onTestFinished(() => void (peer.destroy(), server.close()));
  peer.write("GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
  const socket: Duplex = (await once(server, "upgrade"))[1];
  return { peer, socket, closed: new Promise((resolve) => socket.on("close", resolve)) };
}

const rejection = HandshakeRejection.rejected(429, "SLOW_DOWN", "Yavaş.", { headers: { "retry-after": 5 } });

test("writes a complete response, and does not wait for the peer to close", async () => {
  const { peer, socket, closed } = await startUpgrade();
  const { reportedErrors, onError } = createReportRecorder();
  const chunks: Buffer[] = [];
  rejectUpgrade(socket, rejection, { onError });
  await Promise.all([
    closed,
    once(
      peer.on("data", (chunk: Buffer) => chunks.push(chunk)),
      "end",
    ),
  ]);
  expect(String(Buffer.concat(chunks)).split("\r\n")).toEqual([
    "HTTP/1.1 429 Too Many Requests",
    "Connection: close",
    expect.stringMatching(/^Date: \w{3}, .+ GMT$/),
    "Content-Length: 80",
    "Content-Type: application/problem+json",
    "Retry-After: 5",
    "Cache-Control: no-store",
    "",
    '{"title":"Too Many Requests","status":429,"detail":"Yavaş.","code":"SLOW_DOWN"}',
  ]);
  expect(reportedErrors).toEqual([]);
});

test("a peer that resets does not crash the process, and is not reported", async () => {
  const { peer, socket, closed } = await startUpgrade();
  const { reportedErrors, onError } = createReportRecorder();
  peer.resetAndDestroy();
  rejectUpgrade(socket, rejection, { onError });
  await closed;
  expect(reportedErrors).toEqual([]);
});

test("a socket that cannot be written is destroyed, and only the server's own failures are reported", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  for (const thrown of [rejection, new Error("lookup failed")]) {
    const { socket, closed } = await startUpgrade();
    socket.end();
    rejectUpgrade(socket, thrown, { onError });
    await closed;
  }
  rejectUpgrade(null as any, rejection, { onError });
  expect(reportedErrors.map((error) => error.code)).toEqual(["INTERNAL", "OUTPUT_FAILED"]);
});

test("a 426 has Connection: upgrade, and every rejection has a Date", async () => {
  const thrown = createError(426, { headers: { upgrade: "websocket" } });
  const { peer, socket } = await startUpgrade();
  rejectUpgrade(socket, thrown, createReportRecorder());
  expect(String((await once(peer, "data"))[0]).split("\r\n")).toEqual(
    expect.arrayContaining([
      "Upgrade: websocket",
      "Connection: upgrade",
      expect.stringMatching(/^Date: .+ GMT$/),
    ]),
  );
});
