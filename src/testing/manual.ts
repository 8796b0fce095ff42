// The TypeScript examples in the manual, as files that can be compiled and run.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Diagnostic, ROOT } from "./compile.ts";

export const readProjectFile = (path: string) => readFileSync(join(ROOT, path), "utf8");

export const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

/** Each block is a module of its own. One whose first line is `// name.ts` has that name. */
export function getExamples(pages: readonly string[], readPage = readProjectFile): Record<string, string> {
  return Object.fromEntries(
    pages.flatMap((page) =>
      [...readPage(page).matchAll(/^```ts\n(.*?)^```/gms)].map(([, code = ""], i) => [
        /^\/\/ (\w+\.ts)\n/.exec(code)?.[1] ??
          `${page.replace("/", "-")}-${String(i + 1).padStart(2, "0")}.ts`,
        `${code}export {};`,
      ]),
    ),
  );
}

/** The files that the examples import. */
export const IMPORTED_FILES = {
  "contract.ts": readProjectFile("docs/examples/chat/contract.ts"),
  "shop.ts": readProjectFile("docs/examples/shop/contract.ts"),
  "errors.lock.json": readProjectFile("docs/examples/shop/errors.lock.json"),
  "chat_pb.ts": readProjectFile("docs/examples/rpc/chat_pb.ts"),
};

/** Returns the expected output lines of `code`, from its `// prints:` comments. */
export const getExpectedOutput = (code: string) =>
  Array.from(code.matchAll(/^\/\/ prints: (.+)$/gm), ([, line]) => line);

/** Returns the expected diagnostics of `examples`. A comment `// error: text` follows the line that does not compile. */
export function getShownDiagnostics(examples: Record<string, string>): Diagnostic[] {
  return Object.keys(examples)
    .sort()
    .flatMap((file) =>
      examples[file]!.split("\n").flatMap((text, line) =>
        Array.from(text.matchAll(/^\s*\/\/ error: (.+)/g), ([, shown]) => ({
          file,
          line,
          text: expect.stringContaining(shown!),
        })),
      ),
    );
}
