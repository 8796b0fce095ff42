// The chat server with a backend that fails on demand.
import { onTestFinished } from "vitest";
import { createDatabaseError, createReportRecorder } from "./errors.ts";
import type { Backend } from "../../docs/examples/chat/actions.ts";
import { startChatServer } from "../../docs/examples/chat/server.ts";

export async function startTestServer(save?: Backend["save"], timeoutMs = 60_000) {
  const { reportedErrors, onError } = createReportRecorder();
  const backend: Backend = {
    async findUser(name) {
      if (name === "lookup-fails") throw createDatabaseError();
      return { name, muted: name === "muted", banned: name === "banned" };
    },
    async setOnline({ name }, online) {
      if (name === (online ? "setup-fails" : "teardown-fails")) throw createDatabaseError();
    },
    save: save ?? (async () => "saved"),
  };
  const server = await startChatServer(backend, onError, timeoutMs);
  onTestFinished(() => server.stop());
  return { ...server, reportedErrors };
}
