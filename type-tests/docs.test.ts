// Every TypeScript example in the manual compiles, except for the diagnostics that it shows. Every export is documented.
import { existsSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript-5";
import { expect, test } from "vitest";
import { compile, COMPILERS, ROOT } from "../src/testing/compile.ts";
import {
  IMPORTED_FILES,
  getExamples,
  getShownDiagnostics,
  PAGES,
  readProjectFile,
} from "../src/testing/manual.ts";

test.concurrent.each(COMPILERS)("the manual's examples compile on TypeScript %s", async (compiler) => {
  const examples = getExamples(PAGES);
  const { diagnostics } = await compile(compiler, { ...examples, ...IMPORTED_FILES }, { types: ["node"] });
  const expected = getShownDiagnostics(examples);
  expect(expected.length).toBeGreaterThan(5);
  expect(diagnostics).toEqual(expected);
});

test("every export has hover text and an entry in the reference", () => {
  const entries = Object.values<any>(JSON.parse(readProjectFile("package.json")).exports).flatMap((paths) =>
    paths.import ? [join(ROOT, paths.import.replace(/js$/, "d.ts"))] : [],
  );
  const program = ts.createProgram(entries, { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const exported = entries.flatMap((entry) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!),
  );
  const undocumented = exported.filter(
    (symbol) => checker.getAliasedSymbol(symbol).getDocumentationComment(checker).length === 0,
  );
  const reference = readProjectFile("docs/api.md");
  expect(exported.length).toBeGreaterThan(80);
  expect(undocumented.map(({ name }) => name)).toEqual([]);
  expect(
    exported.map(({ name }) => name).filter((name) => !new RegExp(`\`${name}\\b`).test(reference)),
  ).toEqual([]);
});

test("every link within the manual resolves to a file and a heading", () => {
  const getAnchors = (file: string) =>
    Array.from(readProjectFile(file).matchAll(/^#+ (.+)$/gm), ([, title]) =>
      title!
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const brokenLinks = PAGES.flatMap((page) =>
    [...readProjectFile(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(
      ([link, path, anchor]) => {
        const file = path ? join(page, "..", path) : page;
        return existsSync(join(ROOT, file)) && (!anchor || getAnchors(file).includes(anchor))
          ? []
          : `${page}: ${link}`;
      },
    ),
  );
  expect(brokenLinks).toEqual([]);
});

test.concurrent.each(COMPILERS)(
  "the example for isolatedDeclarations compiles with it on TypeScript %s",
  async (compiler) => {
    const example = Object.values(getExamples(["docs/types.md"])).find((code) => code.includes("Raise<"))!;
    expect(
      (await compile(compiler, example, { isolatedDeclarations: true, declaration: true })).diagnostics,
    ).toEqual([]);
  },
);
