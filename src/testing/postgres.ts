// A real PostgreSQL on loopback. Its programs must be on the PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { vi } from "vitest";
import { getClosedPortUrl } from "./listen.ts";

const NOBODY_ID = 65534;

/** Runs one query on a connection of its own. */
export async function query(port: number, text: string, signal?: AbortSignal) {
  const client = new pg.Client({ host: "127.0.0.1", port, user: "shop", database: "postgres" });
  client.on("error", () => {});
  signal?.addEventListener("abort", () => client.connection.stream.destroy());
  try {
    await client.connect();
    return await client.query(text);
  } finally {
    void client.end();
  }
}

export async function startPostgres() {
  const directory = mkdtempSync(join(tmpdir(), "wirefault-postgres-"));
  chmodSync(directory, 0o777);
  // PostgreSQL does not run as root.
  const options = {
    cwd: directory,
    stdio: "ignore",
    ...(process.getuid?.() === 0 && { uid: NOBODY_ID, gid: NOBODY_ID }),
  } as const;
  execFileSync("initdb", ["-D", "data", "-U", "shop", "-A", "trust", "--no-sync"], options);
  const port = Number(new URL(await getClosedPortUrl()).port);
  const server = spawn(
    "postgres",
    ["-D", "data", "-h", "127.0.0.1", "-p", String(port), "-k", directory],
    options,
  );
  await vi.waitFor(() => query(port, "select 1"), 60_000);
  return {
    port,
    hang: () => server.kill("SIGSTOP"),
    async stop() {
      if (server.exitCode !== null) return;
      server.kill("SIGCONT");
      server.kill("SIGQUIT");
      await once(server, "exit");
      rmSync(directory, { recursive: true });
    },
  };
}
