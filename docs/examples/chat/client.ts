// A typed client. It takes any WHATWG-style socket, so it runs in a browser and on ws alike.
import { type DecodedError, decodeError } from "wirefault";
import { decodeClose } from "wirefault/websocket";
import { Chat } from "./contract.ts";

type Failure = DecodedError<typeof Chat>;
export type Outcome =
  | { ok: true; result: unknown }
  | { ok: false; error: Failure }
  | { ok: false; closed: ReturnType<typeof decodeClose<typeof Chat>> };

interface ClientSocket {
  send(data: string): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: { code: number; reason: string }) => void): void;
}

/** Returns the function that sends one request over an open socket and waits for its outcome. */
export function createChatClient(socket: ClientSocket): (action: string, text?: string) => Promise<Outcome> {
  const pendingRequests = new Map<string | undefined, (outcome: Outcome) => void>();
  let lastId = 0;

  socket.addEventListener("message", ({ data }) => {
    const { ackId, error, result } = JSON.parse(String(data)) as {
      ackId?: string;
      error?: unknown;
      result?: unknown;
    };
    pendingRequests.get(ackId)?.(
      error ? { ok: false, error: decodeError(Chat, error) } : { ok: true, result },
    );
    pendingRequests.delete(ackId);
  });
  socket.addEventListener("close", (event) => {
    for (const settle of pendingRequests.values()) settle({ ok: false, closed: decodeClose(Chat, event) });
    pendingRequests.clear();
  });

  return (action, text) =>
    new Promise((resolve) => {
      const id = String(++lastId);
      pendingRequests.set(id, resolve);
      socket.send(JSON.stringify({ id, action, text }));
    });
}
