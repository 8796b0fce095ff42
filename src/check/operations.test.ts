// Code as people write it. Each operation in the fixtures says what the command must find in it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { OPTIONS, Project } from "../testing/check/project.ts";
import { ROOT } from "../testing/compile.ts";
import { readProjectFile } from "../testing/manual.ts";

const DIRECTORY = "src/testing/check/fixtures";
const fixtures = readdirSync(join(ROOT, DIRECTORY)).map((name) => `${DIRECTORY}/${name}`);

const project = new Project({
  ...Object.fromEntries(
    [...fixtures, "docs/examples/rpc/chat_pb.ts"].map((file) => [file, readProjectFile(file)]),
  ),
  "node_modules/assertions/package.json": { name: "assertions", types: "index.d.ts" },
  "node_modules/assertions/index.d.ts": readProjectFile(`${DIRECTORY}/assertions.d.ts`),
  "tsconfig.json": { compilerOptions: { ...OPTIONS, lib: ["esnext", "dom"], types: ["node"] } },
});
afterAll(() => project.remove());
const operations = project.operations();

describe.each(fixtures.filter((file) => readProjectFile(file).includes("// expect:")))("%s", (file) => {
  const cases = readProjectFile(file)
    .split("\n")
    .flatMap((text, i, lines) => {
      const codes = /\/\/ expect:(.*)/.exec(text)?.[1]?.trim();
      return codes === undefined ? [] : [{ line: i + 2, codes, source: lines[i + 1]!.trim().slice(0, 40) }];
    });

  test("has these operations, and no others", () => {
    expect(operations.filter((each) => each.file === file).map(({ line }) => line)).toEqual(
      cases.map(({ line }) => line),
    );
  });

  test.each(cases)("$source", ({ line, codes }) => {
    const { findings, unfollowed } = operations.find((each) => each.file === file && each.line === line)!;
    expect(
      [...findings.map(({ code }) => code ?? "!"), ...(unfollowed.length > 0 ? ["?"] : [])].join(" "),
    ).toBe(codes);
  });
});
