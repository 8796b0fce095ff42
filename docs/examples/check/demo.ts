// Empties a route's list of errors in a copy of this project, and lets `wirefault check --fix` write it again.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const SCRIPTS = { wirefault: "dist/check/cli.js", tsc: "node_modules/typescript/bin/tsc" };

export function runCheckDemo(): void {
  // The copy is inside this package, where its imports resolve.
  mkdirSync(".scratch", { recursive: true });
  using copy = mkdtempDisposableSync(resolve(".scratch/demo-"));
  cpSync(import.meta.dirname, copy.path, { recursive: true });
  const serverFile = join(copy.path, "server.ts");
  writeFileSync(serverFile, readFileSync(serverFile, "utf8").replace(', "SOLD_OUT"', ""));

  function runCommand(command: keyof typeof SCRIPTS | "node", ...args: string[]): void {
    const nodeArgs = command === "node" ? args : [resolve(SCRIPTS[command]), ...args];
    const { stdout, stderr } = spawnSync(process.execPath, nodeArgs, { cwd: copy.path, encoding: "utf8" });
    console.log(`$ ${[command, ...args].join(" ")}\n${stdout + stderr || "No errors.\n"}`);
  }
  const printRoute = (): void =>
    console.log(`server.ts: ${/root\.post\(.*/.exec(readFileSync(serverFile, "utf8"))?.[0]}\n`);

  printRoute();
  runCommand("wirefault", "check");
  runCommand("tsc", "--pretty", "false");
  runCommand("wirefault", "check", "--fix");
  printRoute();
  runCommand("tsc", "--pretty", "false");
  runCommand("node", "client.ts");
}
