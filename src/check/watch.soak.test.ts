import { expect, onTestFinished, test } from "vitest";
import { Project } from "../testing/check/project.ts";
import { startWatch } from "../testing/check/start-watch.ts";
import { generateService } from "../testing/check/workloads.ts";

/** Makes the command print its retained heap with each run. */
const PRINT_HEAP = `data:text/javascript,const { log } = console;
console.log = (...args) => { if (args[0] === "wirefault: checking") { gc(); log("heap", String(process.memoryUsage().heapUsed)); } log(...args); }`;

test("the memory of --watch stays flat over 200 edits", async () => {
  const files = generateService(250, false);
  const project = new Project(files);
  onTestFinished(() => project.remove());
  const watch = startWatch(project, ["--expose-gc", "--import", PRINT_HEAP]);
  onTestFinished(watch[Symbol.dispose]);
  await watch.readRun();
  const heapSizes: number[] = [];
  for (let i = 0; i < 200; i++) {
    const file = `part${i % 10}.ts`;
    project.write({ [file]: files[file]!.replace("id.trim()", `id.slice(${i})`) });
    heapSizes.push(Number(/^heap (\d+)/.exec(await watch.readRun())![1]));
  }
  expect(heapSizes.at(-1)! / heapSizes[30]!).toBeLessThan(1.2);
});
