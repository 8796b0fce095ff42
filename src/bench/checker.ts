// Each compiler's metrics for a whole program, in new processes, interleaved.
import assert from "node:assert";
import {
  compile,
  type CompileResult,
  type Compiler,
  ALL_COMPILERS,
  toStringLiteral,
} from "../testing/compile.ts";
import {
  generateContract,
  IMPORTS,
  generateMatch,
  generateMessageProgram,
  generateMessages,
  generateTranslation,
} from "../testing/workloads.ts";
import { formatDuration, getMedian, printRow } from "./measure.ts";

const ROUNDS = 5;

/** The closest type-fest equivalent. It counts characters, not bytes, and does not check for control characters. */
const generateTypeFestProgram = (
  texts: string[],
): string => `import type { LessThanOrEqual, StringLength } from "type-fest";
declare function message<S extends string>(text: LessThanOrEqual<StringLength<S>, 1024> extends true ? S : never): S;
${texts.map((text) => `message(${toStringLiteral(text)});`).join("\n")}`;

type Metric = "instantiations" | "checkSeconds" | "totalSeconds";

async function measurePrograms(
  compiler: Compiler,
  programs: Record<string, string>,
  rounds = ROUNDS,
): Promise<(metric: Metric) => [string, number][]> {
  const runs = Object.entries(programs).map(([name, source]) => ({
    name,
    source,
    results: [] as CompileResult[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { source, results } of runs) results.push(await compile(compiler, source));
  }
  for (const { results } of runs) assert.deepEqual(results[0]?.diagnostics, []);
  return (metric) =>
    runs.map(({ name, results }) => [name, getMedian(results.map((result) => result[metric]))]);
}

const formatSeconds = (seconds: number): string => formatDuration(seconds * 1e9);

for (const compiler of ALL_COMPILERS) {
  for (const [title, texts] of [
    ["1,000 messages", generateMessages(1000, 30, 90)],
    ["50 messages of 600", generateMessages(50, 600, 600)],
  ] as const) {
    const getMedians = await measurePrograms(compiler, {
      wirefault: generateMessageProgram(texts),
      "type-fest": generateTypeFestProgram(texts),
    });
    printRow(`TS ${compiler}, ${title}, instantiations`, getMedians("instantiations"), String);
    printRow(`TS ${compiler}, ${title}, check`, getMedians("checkSeconds"), formatSeconds);
  }

  const getImportMedians = await measurePrograms(
    compiler,
    { empty: "export const message = String('Hi.');", "one constructor": generateMessageProgram(["Hi."]) },
    9,
  );
  printRow(`TS ${compiler}, import, total`, getImportMedians("totalSeconds"), formatSeconds);

  const twoContracts = IMPORTS + generateContract("A", 1500) + generateContract("B", 1500);
  const oneContract = IMPORTS + generateContract("A", 3000);
  const getContractMedians = await measurePrograms(
    compiler,
    {
      "300 entries": IMPORTS + generateContract("A", 300),
      "3,000": oneContract,
      "and matchError": oneContract + generateMatch("A", 3000),
      "and a translation": oneContract + generateTranslation("A", 3000),
      "two of 1,500, merged": `${twoContracts}export const All = kit.mergeErrors(A, B);`,
    },
    3,
  );
  printRow(`TS ${compiler}, contracts, instantiations`, getContractMedians("instantiations"), String);
  printRow(`TS ${compiler}, contracts, check`, getContractMedians("checkSeconds"), formatSeconds);
}
