import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { createRandom } from "../testing/check/generate.ts";
import { OPTIONS, Project } from "../testing/check/project.ts";
import { startWatch } from "../testing/check/start-watch.ts";

test("after each of a seeded sequence of edits, additions and deletions, --watch prints what a cold run prints", async () => {
  const random = createRandom(1);
  const createContract = () => `import { defineErrors } from "wirefault";
export const Api = defineErrors({ A: { message: "A." }, B: { message: "B." }, ${random(2) ? 'C: { message: "C." }' : ""} });
export interface Job { run(): void }`;
  const createJob = () => `import { Api, type Job } from "../contract.js";${"\n".repeat(random(2))}
export const job = { run(): void { throw Api.${"ABC"[random(3)]}(); } } satisfies Job;
export const load = () => ${random(2) ? '"text"' : "JSON.parse('')"};`;
  const project = new Project({
    "contract.ts": createContract(),
    "jobs/0.ts": createJob(),
    "main.ts": `import { operation, pickErrors } from "wirefault"; import { Api, type Job } from "./contract.js"; import { load } from "./jobs/0.js";
export const run = operation(pickErrors(Api, "A"), (job: Job) => (load().trim(), job.run()));`,
  });
  onTestFinished(() => project.remove());
  const watch = startWatch(project, [], ["--list"]);
  onTestFinished(watch[Symbol.dispose]);
  const outputs = new Set([await watch.readRun()]);
  const files = new Set(["jobs/0.ts"]);
  for (let i = 0; i < 14; i++) {
    const file = ["jobs/0.ts", "jobs/0.ts", "jobs/1.ts", "more/2.ts", "contract.ts"][random(5)]!;
    if (random(3) === 0 && files.delete(file)) rmSync(join(project.dir, file));
    else
      project.write({ [file]: file === "contract.ts" ? createContract() : (files.add(file), createJob()) });
    const expected = project.check("--list").stdout;
    // One change may cause two runs. A wrong final result leaves this waiting until the test times out.
    while ((await watch.readRun()) !== expected);
    outputs.add(expected);
  }
  expect(outputs.size).toBeGreaterThan(5);
});

test("--watch follows an extended tsconfig and a hidden source file, and ignores other JSON and a symlink cycle", async () => {
  const createHelper = (code: string) =>
    `import { Api } from "./main.js"; export const fail = () => { throw Api.${code}(); };`;
  const project = new Project({
    "base.json": { compilerOptions: OPTIONS },
    "app/tsconfig.json": { extends: "../base.json" },
    "app/.helper.ts": createHelper("A"),
    "app/main.ts": `import { defineErrors, operation, pickErrors } from "wirefault"; import { fail } from "./.helper.js";
export const Api = defineErrors({ A: { message: "A." }, B: { message: "B." } });
export const run = operation(pickErrors(Api), fail);`,
  });
  onTestFinished(() => project.remove());
  const watch = startWatch(project, [], ["-p", "app"]);
  onTestFinished(watch[Symbol.dispose]);
  expect(await watch.readRun()).toContain("can throw A");

  project.write({ "app/output.json": {} });
  symlinkSync("cycle", join(project.dir, "app/cycle"));
  await setTimeout(200);
  project.write({ "app/.helper.ts": createHelper("B") });
  expect(await watch.readRun()).toContain("can throw B");

  project.write({ "base.json": { compilerOptions: { unknownOption: true } } });
  while (!(await watch.readRun()).includes("unknownOption"));
});
