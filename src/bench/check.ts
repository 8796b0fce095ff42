// The CPU time of `wirefault check` and of `tsc --noEmit` on the same project, with their child processes, interleaved.
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, Project } from "../testing/check/project.ts";
import { generateChain, generateRecursiveServices, generateService } from "../testing/check/workloads.ts";
import { startWatch } from "../testing/check/start-watch.ts";
import { ROOT } from "../testing/compile.ts";
import { getMedian, printRow } from "./measure.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const TSC = join(ROOT, "node_modules/typescript/bin/tsc");

/** Node cannot time a grandchild, so this reads the CPU time of the whole machine, which must be idle and run Linux. */
function measureCpuNanoseconds(project: Project, expectedStatus: number, ...args: string[]): number {
  const readBusyTicks = (): number => {
    const [user = 0, nice = 0, system = 0] = readFileSync("/proc/stat", "utf8")
      .split(/\s+/, 4)
      .slice(1)
      .map(Number);
    return user + nice + system;
  };
  const start = readBusyTicks();
  assert.equal(project.node("--max-old-space-size=512", ...args).status, expectedStatus);
  return (readBusyTicks() - start) * 1e7;
}

for (const [title, generateFiles] of Object.entries({
  "a service of 500 functions": () => generateService(500, false),
  "a service of 5,000 functions": () => generateService(5000, false),
  "5,000 functions in one cycle": () => generateService(5000, true),
  "one chain of 5,000 calls": () => generateChain(5000),
  "100 recursive services": () => generateRecursiveServices(100),
  "1,000 recursive services": () => generateRecursiveServices(1000),
})) {
  const project = new Project(generateFiles());
  const rounds = Array.from({ length: ROUNDS }, () => ({
    tsc: measureCpuNanoseconds(project, 0, TSC, "--noEmit"),
    check: measureCpuNanoseconds(project, 1, CLI, "check"),
  }));
  project.remove();
  printRow(title, [
    ["tsc --noEmit", getMedian(rounds.map(({ tsc }) => tsc))],
    ["wirefault check", getMedian(rounds.map(({ check }) => check))],
  ]);
}

const files = generateService(5000, false);
const project = new Project(files);
{
  using watch = startWatch(project);
  await watch.readRun();
  const durations: number[] = [];
  for (let i = 0; i < 15; i++) {
    const file = `part${i * 13}.ts`;
    const start = performance.now();
    project.write({ [file]: files[file]?.replace("id.trim()", "id.trimEnd()") ?? "" });
    await watch.readRun();
    durations.push((performance.now() - start) * 1e6);
  }
  printRow("--watch on 5,000 functions, from an edit to the report", [
    ["wirefault check", getMedian(durations)],
  ]);
}
project.remove();
