// A chat service on node:http and ws. Each catch passes the thrown value to one call.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import * as v from "valibot";
import {
  type AnswerOptions,
  CodecError,
  deadlineScope,
  HandshakeRejection,
  LifecycleError,
  parsePayload,
  ProtocolError,
} from "wirefault";
import { broadcast, isAckId, rejectUpgrade, sendFailure } from "wirefault/websocket";
import { type RawData, type WebSocket, WebSocketServer } from "ws";
import { runAction, type Backend, type Session, type User } from "./actions.ts";
import { Chat } from "./contract.ts";

const Message = v.object({
  id: v.optional(v.unknown()),
  action: v.string(),
  text: v.optional(v.string(), ""),
});

export interface ChatServer {
  readonly url: string;
  readonly sockets: ReadonlySet<WebSocket>;
  stop(): Promise<void>;
}

export async function startChatServer(
  backend: Backend,
  onError: AnswerOptions["onError"],
  timeoutMs: number,
): Promise<ChatServer> {
  const errorOptions = { contract: Chat, onError };
  const shutdown = new AbortController();
  const startDeadline = deadlineScope({ signals: [shutdown.signal], defaultTimeoutMs: timeoutMs });
  const lobby = new Set<WebSocket>();
  const wss = new WebSocketServer({ noServer: true, maxPayload: 64 * 1024, autoPong: false });

  async function authenticate(request: IncomingMessage): Promise<User> {
    const token = new URLSearchParams(request.url?.split("?")[1]).get("token");
    const user = token && (await backend.findUser(token));
    if (user) return user;
    throw HandshakeRejection.rejected(401, "UNAUTHENTICATED", "Sign in first.", {
      headers: { "WWW-Authenticate": 'Bearer realm="chat"' },
    });
  }

  async function onMessage(session: Session, data: RawData, isBinary: boolean): Promise<void> {
    let ackId: unknown;
    try {
      if (isBinary) throw ProtocolError.closing("TEXT_ONLY", "Send text frames.", { code: 1003 });
      const parsed = parsePayload(Message, data, { maxBytes: 16 * 1024 });
      if (!parsed.ok) throw parsed.error;
      ackId = parsed.value.id;
      using deadline = startDeadline();
      const result = await runAction(session, parsed.value.action, parsed.value.text, deadline);
      if (isAckId(ackId)) sendAck(session.socket, { type: "ack", ackId, result });
    } catch (thrown) {
      sendFailure(session.socket, thrown, { ...errorOptions, ackId });
    }
  }

  function onConnection(socket: WebSocket, user: User): void {
    // ws has already closed the socket, with 1007 or 1009, when it reports a malformed or oversized frame.
    socket.on("error", () => {});
    // ws would respond to every ping by itself, even for a peer that reads none of the pongs.
    socket.on("ping", (data) => socket.bufferedAmount < 64 * 1024 && socket.pong(data));
    socket.on(
      "message",
      (data, isBinary) => void onMessage({ socket, user, lobby, backend }, data, isBinary),
    );
    socket.on("close", () => {
      lobby.delete(socket);
      backend
        .setOnline(user, false)
        .catch((thrown: unknown) => sendFailure(socket, LifecycleError.disconnected(thrown), errorOptions));
    });
    backend
      .setOnline(user, true)
      .catch((thrown: unknown) => sendFailure(socket, LifecycleError.connected(thrown), errorOptions));
  }

  const server = createServer().on("upgrade", (request, socket, head) => {
    // The peer may reset the connection while the lookup runs.
    socket.on("error", () => socket.destroy());
    authenticate(request).then(
      (user) => wss.handleUpgrade(request, socket, head, (opened) => onConnection(opened, user)),
      (thrown: unknown) => rejectUpgrade(socket, thrown, errorOptions),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    sockets: wss.clients,
    async stop() {
      shutdown.abort();
      for (const socket of wss.clients) socket.close(1001);
      await once(server.close(), "close");
    },
  };
}

/** `broadcast` sends nothing to a peer that has more than 1 MiB buffered. Such a peer is not reading, so its socket is terminated. */
function sendAck(socket: WebSocket, frame: object): void {
  if (broadcast(socket, encodeFrame(frame)).backpressured > 0) socket.terminate();
}

function encodeFrame(frame: object): string {
  try {
    return JSON.stringify(frame);
  } catch (thrown) {
    throw CodecError.encode(thrown);
  }
}
