// Writes the manual's examples to files, so that a test can import them unmodified.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { ROOT } from "./compile.ts";
import { IMPORTED_FILES, getExamples, PAGES } from "./manual.ts";

// The install tests run the getting-started page, in a project of its own.
export const examples = getExamples(PAGES.filter((page) => page !== "docs/getting-started.md"));
mkdirSync(join(ROOT, ".scratch"), { recursive: true });
export const recipeDirectory = mkdtempSync(join(ROOT, ".scratch", "manual-"));
afterAll(() => rmSync(recipeDirectory, { recursive: true }));
for (const [name, code] of Object.entries({ ...examples, ...IMPORTED_FILES }))
  writeFileSync(join(recipeDirectory, name), code);

/** Returns the name of the only example that contains `substring`. */
export function getExampleName(substring: string): string {
  const names = Object.keys(examples).filter((name) => examples[name]!.includes(substring));
  expect(names).toHaveLength(1);
  return names[0]!;
}
export const importRecipe = (substring: string): Promise<any> =>
  import(join(recipeDirectory, getExampleName(substring)));
