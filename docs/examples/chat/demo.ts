// Runs the chat server, and prints what its clients see and what its log gets.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import type { Backend } from "./actions.ts";
import { createChatClient, type Outcome } from "./client.ts";
import { startChatServer } from "./server.ts";

const backend: Backend = {
  findUser: async (name) =>
    name === "stranger" ? undefined : { name, muted: name === "muted", banned: name === "banned" },
  setOnline: async () => {},
  async save(text, signal) {
    if (text === "crash") throw new Error("INSERT INTO messages failed: password hunter2 expired");
    if (text === "slow") await sleep(10_000, undefined, { signal });
    return "saved";
  },
};

function formatOutcome(outcome: Outcome): string {
  if (outcome.ok) return `ok ${JSON.stringify(outcome.result)}`;
  return "error" in outcome ? JSON.stringify(outcome.error) : `closed ${JSON.stringify(outcome.closed)}`;
}

export async function runChatDemo(): Promise<void> {
  const server = await startChatServer(
    backend,
    (error) => console.log(`  (server log: ${String(error.source())})`),
    100,
  );

  const [handshakeError] = (await once(new WebSocket(`${server.url}?token=stranger`), "error")) as [Error];
  console.log(`stranger connects: ${handshakeError.message}`);

  const script: Record<string, [action: string, text?: string][]> = {
    member: [["join"], ["say", "hello"], ["say", ""], ["dance"], ["say", "crash"], ["say", "slow"]],
    muted: [["join"], ["say", "hello"]],
    latecomer: [["join"]],
    banned: [["join"]],
  };
  for (const [name, steps] of Object.entries(script)) {
    const socket = new WebSocket(`${server.url}?token=${name}`);
    await once(socket, "open");
    const request = createChatClient(socket);
    for (const step of steps)
      console.log(`${name} ${JSON.stringify(step)}: ${formatOutcome(await request(...step))}`);
  }
  await server.stop();
}
