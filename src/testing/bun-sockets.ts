// A program for Bun. It sends to peers that have stopped reading, and prints wirefault's results.
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { ActionError } from "wirefault";
import { broadcast, sendFailure } from "wirefault/websocket";

declare const Bun: any;

let onOpen: (socket: any) => void;
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request: Request, self: any) => void self.upgrade(request),
  websocket: { open: (socket: unknown) => onOpen(socket), message() {} },
});

async function connectStalledPeer() {
  const socket = new Promise<any>((resolve) => (onOpen = resolve));
  const peer = connect(server.port, "127.0.0.1").on("error", () => {});
  const headers = [
    "Host: localhost",
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    `Sec-WebSocket-Key: ${btoa("sixteen  letters")}`,
  ];
  peer.write(`GET / HTTP/1.1\r\n${headers.join("\r\n")}\r\n\r\n`);
  await once(peer, "data");
  return { peer: peer.pause(), socket: await socket };
}

const FRAME = new Uint8Array(256 * 1024);

async function broadcastFrames(options: object) {
  const { peer, socket } = await connectStalledPeer();
  const { sent, backpressured } = broadcast(Array(200).fill(socket), FRAME, options);
  let bytes = 0;
  peer.on("data", (chunk) => (bytes += chunk.length)).resume();
  for (let previousBytes = -1; bytes !== previousBytes || socket.getBufferedAmount() > 0; await sleep(300))
    previousBytes = bytes;
  // Each frame has a header of ten bytes.
  return { sent, backpressured, delivered: bytes / (FRAME.length + 10) };
}

async function sendFailures() {
  const { socket } = await connectStalledPeer();
  const reports: string[] = [];
  const error = ActionError.rejected("BAD", "Bad.");
  for (let i = 0; i < 1_000_000; i++)
    sendFailure(socket, error, { onError: ({ code }) => reports.push(code) });
  return { reports, open: socket.readyState === 1 };
}

console.log(
  JSON.stringify({
    byDefault: await broadcastFrames({}),
    withoutLimit: await broadcastFrames({ maxBufferedBytes: Infinity }),
    failures: await sendFailures(),
  }),
);
process.exit();
