// `npm run bench` runs every suite, each in a process of its own. `npm run bench -- values` runs one.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";

const SUITES = [
  "requests",
  "imports",
  "errors",
  "data",
  "catalogue",
  "routes",
  "declarations",
  "checker",
  "check",
  "bundle",
  "values",
  "deadline",
  "connect",
  "scaling",
  "documents",
];

console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const suite of process.argv.length > 2 ? process.argv.slice(2) : SUITES) {
  console.log(`\n== ${suite}`);
  execFileSync(
    process.execPath,
    [...process.execArgv, fileURLToPath(new URL(`${suite}.ts`, import.meta.url))],
    { stdio: "inherit" },
  );
}
