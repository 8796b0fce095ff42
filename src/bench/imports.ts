// The time that a new process takes to import a library. The candidates are interleaved.
import { execFileSync } from "node:child_process";
import { getMedian, printRow, createArray } from "./measure.ts";

const ROUND_COUNT = 31;
const CANDIDATES = {
  "wirefault and wirefault/http": ["wirefault", "wirefault/http"],
  "oRPC's server": ["@orpc/server"],
  "oRPC's server and its Node handler": ["@orpc/server", "@orpc/server/node"],
  "valibot alone": ["valibot"],
};

function measureImport(modules: string[]): number {
  const imports = modules.map((name) => `await import("${name}");`).join(" ");
  const script = `const start = performance.now(); ${imports} console.log(performance.now() - start);`;
  return (
    Number(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" })) * 1e6
  );
}

const rounds = createArray(ROUND_COUNT, () => Object.values(CANDIDATES).map(measureImport));
printRow(
  "importing",
  Object.keys(CANDIDATES).map((name, i) => [name, getMedian(rounds.map((round) => round[i] as number))]),
);
