// MySQL and MongoDB on loopback. `mysqld` and `mongod` must be on the PATH. Each server ends with its test.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { createConnection } from "mysql2/promise";
import { onTestFinished, vi } from "vitest";
import { getClosedPortUrl } from "./listen.ts";

const createDirectory = () => mkdtempSync(join(tmpdir(), "wirefault-database-"));
const getFreePort = async () => new URL(await getClosedPortUrl()).port;

function startServer(directory: string, program: string, args: string[]): void {
  const server = spawn(program, args, { stdio: "ignore" });
  const exited = once(server, "exit");
  onTestFinished(async () => {
    server.kill("SIGKILL");
    await exited;
    rmSync(directory, { recursive: true });
  });
}

/** Returns the URL of an empty database. */
export async function startMysql(): Promise<string> {
  const [directory, port] = [createDirectory(), await getFreePort()];
  const args = ["--no-defaults", `--user=${userInfo().username}`, `--datadir=${directory}`];
  execFileSync("mysqld", [...args, "--initialize-insecure"], { stdio: "ignore" });
  startServer(directory, "mysqld", [
    ...args,
    "--bind-address=127.0.0.1",
    `--port=${port}`,
    `--socket=${directory}/socket`,
    "--mysqlx=OFF",
  ]);
  const url = `mysql://root@127.0.0.1:${port}`;
  const connection = await vi.waitFor(() => createConnection(url), { timeout: 60_000, interval: 200 });
  await connection.query("create database shop");
  await connection.end();
  return `${url}/shop`;
}

/** Returns the server's URL. The driver waits until it accepts connections. */
export async function startMongodb(): Promise<string> {
  const [directory, port] = [createDirectory(), await getFreePort()];
  startServer(directory, "mongod", [
    "--dbpath",
    directory,
    "--bind_ip",
    "127.0.0.1",
    "--port",
    port,
    "--nounixsocket",
  ]);
  return `mongodb://127.0.0.1:${port}/?directConnection=true`;
}
