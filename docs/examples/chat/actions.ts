// What the chat service does with one message. Every failure is simply thrown; server.ts sends the reply.
import { ConnectionError, type Deadline, GuardRejection, ProtocolError } from "wirefault";
import { broadcast } from "wirefault/websocket";
import type { WebSocket } from "ws";
import { Chat } from "./contract.ts";

export interface User {
  readonly name: string;
  readonly muted?: boolean;
  readonly banned?: boolean;
}

/** Represents a database. Any method may throw any value. */
export interface Backend {
  findUser(token: string): Promise<User | undefined>;
  setOnline(user: User, online: boolean): Promise<void>;
  save(text: string, signal: AbortSignal): Promise<unknown>;
}

export interface Session {
  readonly socket: WebSocket;
  readonly user: User;
  readonly lobby: Set<WebSocket>;
  readonly backend: Backend;
}

const LOBBY_SEATS = 2;

export async function runAction(
  session: Session,
  action: string,
  text: string,
  deadline: Deadline,
): Promise<unknown> {
  if (session.user.banned) throw GuardRejection.close(Chat.BANNED(), { code: 4003 });
  if (action === "join") return joinLobby(session);
  if (action === "say") return sendText(session, text, deadline);
  throw ProtocolError.rejected("UNKNOWN_ACTION", "There is no such action.");
}

function joinLobby({ socket, lobby }: Session): number {
  if (!lobby.has(socket) && lobby.size >= LOBBY_SEATS) {
    throw Chat.ROOM_FULL({ data: { room: "lobby", limit: LOBBY_SEATS } });
  }
  return lobby.add(socket).size;
}

async function sendText(
  { user, lobby, backend }: Session,
  text: string,
  deadline: Deadline,
): Promise<unknown> {
  if (user.muted) throw GuardRejection.ack("MUTED", "You are muted.");
  if (text.trim() === "") throw Chat.TEXT_REQUIRED();
  const saved = await deadline.run((signal) => backend.save(text, signal));
  const receipt = broadcast(lobby, JSON.stringify({ type: "said", from: user.name, text }));
  if (receipt.sent < receipt.targeted) throw ConnectionError.partial(receipt);
  return saved;
}
