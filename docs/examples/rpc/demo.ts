// The chat contract over Connect and gRPC. The handlers only throw; the error boundary does the rest.
import { once } from "node:events";
import { createServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { type ConnectRouter, createClient } from "@connectrpc/connect";
import {
  connectNodeAdapter,
  createConnectTransport,
  createGrpcTransport,
  Http2SessionManager,
} from "@connectrpc/connect-node";
import { deadline } from "wirefault";
import { fromConnectError, withErrorBoundary } from "wirefault/connect";
import { Chat } from "../chat/contract.ts";
import { ChatService } from "./chat_pb.ts";

function registerRoutes(router: ConnectRouter): void {
  router.rpc(ChatService.method.join, ({ room }) => {
    if (room === "crash") throw new Error("SELECT * FROM rooms failed: password hunter2 expired");
    if (room === "slow") return new Promise<never>(() => {});
    throw Chat.ROOM_FULL({ data: { room, limit: 50 } });
  });
}

export async function runRpcDemo(): Promise<void> {
  const options = withErrorBoundary(
    { routes: registerRoutes },
    { contract: Chat, onError: (error) => console.log(`  (server log: ${String(error.source())})`) },
  );
  const server = createServer(connectNodeAdapter(options));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const sessionManager = new Http2SessionManager(baseUrl);

  const transports = {
    Connect: createConnectTransport({ baseUrl, sessionManager, httpVersion: "2" }),
    gRPC: createGrpcTransport({ baseUrl, sessionManager }),
  };
  for (const [name, transport] of Object.entries(transports)) {
    for (const room of ["lobby", "crash", "slow"]) {
      using callDeadline = deadline({ timeoutMs: room === "slow" ? 100 : 5000 });
      try {
        await createClient(ChatService, transport).join({ room }, callDeadline.callOptions());
      } catch (caught) {
        const error = fromConnectError(Chat, caught);
        console.log(`${name} join ${room}: ${error.status} ${JSON.stringify(error)}`);
      }
    }
  }
  sessionManager.abort();
  await server[Symbol.asyncDispose]();
}
