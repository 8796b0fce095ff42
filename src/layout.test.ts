// Imports point down the list of layers, type imports included, and no files form a cycle.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript-5";
import { expect, test } from "vitest";

const ENTRY_POINTS = ["http", "websocket", "protobuf", "connect", "trpc", "catalog", "zod-openapi", "check"];

const LAYERS = [
  // The files beside index.ts, whose directory is "".
  [...ENTRY_POINTS, ""],
  ["wire"],
  ["client"],
  ["integrations"],
  ["error-handler"],
  ["description"],
  ["contract"],
  ["validation"],
  ["deadline", "boundaries"],
  ["core"],
  ["values"],
];

const readSource = (file: string) => readFileSync(new URL(file, import.meta.url), "utf8");
const getDirectory = (file: string) => file.slice(0, Math.max(file.indexOf("/"), 0));
const getLayerIndex = (file: string) =>
  LAYERS.findIndex((directories) => directories.includes(getDirectory(file)));

const shippedFiles = readdirSync(new URL(".", import.meta.url), { recursive: true, encoding: "utf8" })
  .map((file) => file.replaceAll("\\", "/"))
  .filter(
    (file) => file.endsWith(".ts") && !/\.(test|generate)\.ts$|^(testing\/|bench\/|build\.ts)/.test(file),
  );

const imports = new Map(
  shippedFiles.map((file) => [
    file,
    ts
      .preProcessFile(readSource(file))
      .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
      .map(({ fileName }) => posix.join(file, "..", fileName)),
  ]),
);

const importEdges = [...imports].flatMap(([file, targets]) =>
  targets.map((target) => [file, target] as const),
);

test("every shipped file is in a layer, and imports only from its own layer or one below", () => {
  expect(shippedFiles.filter((file) => getLayerIndex(file) < 0)).toEqual([]);
  expect(importEdges).toContainEqual(["core/record.ts", "core/entry.ts"]);
  expect(
    importEdges.filter(
      ([file, target]) => !imports.has(target) || getLayerIndex(target) < getLayerIndex(file),
    ),
  ).toEqual([]);
});

test("no files form a cycle", () => {
  // Repeatedly removes the files that import no remaining file. Only a cycle and its importers can remain.
  const remaining = new Set(shippedFiles);
  for (let previousSize = Infinity; remaining.size < previousSize;) {
    previousSize = remaining.size;
    for (const file of remaining)
      if (!imports.get(file)!.some((target) => remaining.has(target))) remaining.delete(file);
  }
  expect([...remaining]).toEqual([]);
});

test("no entry point imports another's internals", () => {
  const crossImports = importEdges.filter(
    ([file, target]) =>
      getLayerIndex(target) === 0 &&
      getDirectory(target) !== getDirectory(file) &&
      !(getDirectory(file) === "check" && target.endsWith("index.ts")),
  );
  expect(crossImports).toEqual([]);
});

test("the deadline imports only core/", () => {
  const targets = importEdges
    .filter(([file]) => getDirectory(file) === "deadline")
    .map(([, target]) => getDirectory(target));
  expect(new Set(targets)).toEqual(new Set(["deadline", "core"]));
});

test("the code of error-handler/ names no other library", () => {
  const readCode = (file: string) => readSource(file).replace(/\/\*[^]*?\*\/|\/\/.*/g, "");
  const libraryNames = /ajv|axios|ConnectError|express|fastify|FST_|grpc|hono|multer|nestjs|trpc|undici|zod/i;
  expect(
    shippedFiles.filter(
      (file) => getDirectory(file) === "error-handler" && libraryNames.test(readCode(file)),
    ),
  ).toEqual([]);
});
