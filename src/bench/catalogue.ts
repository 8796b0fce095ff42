// The compile cost of the same catalogue of 280 errors in each library. Half have data, and each is raised once.
import assert from "node:assert";
import { compile, ALL_COMPILERS } from "../testing/compile.ts";
import {
  CATALOGUE,
  type CatalogueEntry,
  generateCatalogueProgram,
  generateSchema,
  generateValues,
  VARIED_CATALOGUE,
} from "../testing/workloads.ts";
import { formatDuration, getMedian, printRow } from "./measure.ts";

function generatePrograms(catalogue: CatalogueEntry[]): Record<string, string> {
  const mapLines = (formatLine: (entry: CatalogueEntry) => string): string =>
    catalogue.map(formatLine).join("\n");
  return {
    wirefault: generateCatalogueProgram(catalogue),
    "wirefault with zod": generateCatalogueProgram(catalogue, "zod"),
    oRPC: `import { createORPCErrorConstructorMap } from "@orpc/contract";
    import * as v from "valibot";
    export const Api = createORPCErrorConstructorMap({
      ${mapLines(({ code, message, keys }) => `${code}: { message: "${message}."${keys ? `, data: ${generateSchema(keys)}` : ""} },`)}
    });
    ${mapLines(({ code, keys }) => `Api.${code}(${keys ? `{ data: ${generateValues(keys)} }` : ""});`)}`,
    Effect: `import { Schema } from "effect";
    ${mapLines(({ code, keys }) => `export class ${code} extends Schema.TaggedError<${code}>()("${code}", { ${keys ? `${keys[0]}: Schema.String, ${keys[1]}: Schema.Number` : ""} }) {}`)}
    ${mapLines(({ code, keys }) => `new ${code}(${keys ? generateValues(keys) : "{}"});`)}`,
    evlog: `import { defineErrorCatalog } from "evlog";
    export const Api = defineErrorCatalog("api", {
      ${mapLines(({ code, message, httpStatus, keys }) => `${code}: { status: ${httpStatus}, message: ${keys ? `(data: { ${keys[0]}: string; ${keys[1]}: number }) => "${message} for " + data.${keys[0]}` : `"${message}."`} },`)}
    });
    ${mapLines(({ code, keys }) => `Api.${code}(${keys ? generateValues(keys) : ""});`)}`,
    errore: `import { createTaggedError } from "errore";
    ${mapLines(({ code, message, keys }) => `export class ${code} extends createTaggedError({ name: "${code}", message: "${message}${keys ? ` for $${keys[0]} $${keys[1]}` : ""}." }) {}`)}
    ${mapLines(({ code, keys }) => `new ${code}(${keys ? generateValues(keys) : ""});`)}`,
  };
}

for (const [compiler, title, catalogue] of ALL_COMPILERS.flatMap((version) => [
  [version, "shared words", CATALOGUE] as const,
  [version, "varied words", VARIED_CATALOGUE] as const,
])) {
  const runs = Object.entries(generatePrograms(catalogue)).map(([name, source]) => ({
    name,
    source,
    instantiationsPerEntry: 0,
    seconds: [] as number[],
  }));
  for (let round = 0; round < 3; round++) {
    for (const run of runs) {
      const { diagnostics, instantiations, checkSeconds } = await compile(compiler, run.source);
      assert.deepEqual(diagnostics, []);
      run.instantiationsPerEntry = Math.round(instantiations / catalogue.length);
      run.seconds.push(checkSeconds);
    }
  }
  printRow(
    `TS ${compiler}, ${title}, instantiations per entry`,
    runs.map(({ name, instantiationsPerEntry }) => [name, instantiationsPerEntry]),
    String,
  );
  printRow(
    `TS ${compiler}, ${title}, check`,
    runs.map(({ name, seconds }) => [name, getMedian(seconds) * 1e9]),
    formatDuration,
  );
}
