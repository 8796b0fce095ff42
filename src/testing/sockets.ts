// Real sockets on loopback.
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocket, WebSocketServer } from "ws";

/** Both ends of an open connection, closed when the test ends. */
export async function createSocketPair() {
  const wss = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(wss, "listening");
  const client = new WebSocket(`ws://127.0.0.1:${(wss.address() as any).port}`);
  const [[server]] = await Promise.all([once(wss, "connection"), once(client, "open")]);
  onTestFinished(() => {
    client.terminate();
    server.terminate();
    wss.close();
  });
  return { client, server: server as WebSocket };
}

export const waitForFrame = async (socket: WebSocket) =>
  JSON.parse(String((await once(socket, "message"))[0]));

export async function waitForClose(socket: WebSocket) {
  const [code, reason] = await once(socket, "close");
  return { code, reason: String(reason) };
}
