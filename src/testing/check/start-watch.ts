import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { CLI, type Project } from "./project.ts";

/** Starts `wirefault check --watch`. `readRun` returns the output of its next check. */
export function startWatch(project: Project, nodeOptions: string[] = [], args: string[] = []) {
  const child = spawn(process.execPath, [...nodeOptions, CLI, "check", "--watch", ...args], {
    cwd: project.dir,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function readRun(): Promise<string> {
    let output = "";
    for (
      let { value } = await lines.next();
      value !== "wirefault: watching for changes";
      { value } = await lines.next()
    ) {
      if (value === undefined) throw new Error(`the command exited after: ${output}`);
      if (value !== "wirefault: checking") output += `${value}\n`;
    }
    return output;
  }
  return { readRun, [Symbol.dispose]: () => void child.kill() };
}
