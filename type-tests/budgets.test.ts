// Instantiation counts are deterministic, so they are asserted here. docs/performance.md has the timings.
import { describe, expect, test } from "vitest";
import { compile, type CompileResult, type Compiler, COMPILERS } from "../src/testing/compile.ts";
import {
  generateCatalogueProgram,
  generateContract,
  IMPORTS,
  generateMatch,
  generateMessageProgram,
  generateMessages,
  generateTranslation,
  VARIED_CATALOGUE,
} from "../src/testing/workloads.ts";

const compileResults = new Map<string, Promise<CompileResult>>();

/** Several tests share a base program, which is compiled once. None needs the DOM's types, which are slow to load. */
async function countInstantiations(compiler: Compiler, source: string) {
  if (!compileResults.has(compiler + source))
    compileResults.set(compiler + source, compile(compiler, source, { lib: ["es2022"] }));
  const { diagnostics, instantiations } = await compileResults.get(compiler + source)!;
  expect(diagnostics).toEqual([]);
  return instantiations;
}

const BASE = IMPORTS + generateContract("A", 300);
const generateTranslatedProgram = (entries: number) =>
  IMPORTS + generateContract("A", entries) + generateTranslation("A", entries);

describe.concurrent.each(COMPILERS)("TypeScript %s", (compiler) => {
  test("a message costs at most 30 instantiations", async () => {
    expect(
      (await countInstantiations(compiler, generateMessageProgram(generateMessages(1000, 30, 90)))) / 1000,
    ).toBeLessThanOrEqual(30);
  });

  test("a catalogue of 280 with distinct messages, half with data and each raised once, costs at most 290 an entry", async () => {
    expect(
      (await countInstantiations(compiler, generateCatalogueProgram(VARIED_CATALOGUE))) / 280,
    ).toBeLessThanOrEqual(290);
  });

  test("an entry costs at most 220", async () => {
    expect((await countInstantiations(compiler, BASE)) / 300).toBeLessThanOrEqual(220);
  });

  test.each([
    ["defineMessages", BASE, generateTranslation("A", 300), 70],
    ["matchError", BASE, generateMatch("A", 300), 75],
    ["assertCompatible", BASE, "kit.assertCompatible(A, A);", 75],
    ["mergeErrors", BASE + generateContract("B", 300), "export const All = kit.mergeErrors(A, B);", 100],
  ])("%s stays within its budget for each of 300 codes", async (_, base, usage, budget) => {
    const added =
      (await countInstantiations(compiler, base + usage)) - (await countInstantiations(compiler, base));
    expect(added / 300).toBeLessThanOrEqual(budget);
  });

  test("an entry with its translation costs no more in a contract of 3,000", async () => {
    const small = (await countInstantiations(compiler, generateTranslatedProgram(300))) / 300;
    expect((await countInstantiations(compiler, generateTranslatedProgram(3000))) / 3000).toBeLessThanOrEqual(
      small,
    );
  });
});
