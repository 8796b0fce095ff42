// The compile cost of 300 routes and their typed client: on Hono with and without declarations, and on oRPC.
import assert from "node:assert";
import { ALL_COMPILERS, compile } from "../testing/compile.ts";
import { CATALOGUE, type CatalogueEntry, generateSchema } from "../testing/workloads.ts";
import { createArray, getMedian, printRow } from "./measure.ts";

const ROUTER_COUNT = 30;
const ROUTES_PER_ROUTER = 10;
const ENTRIES = CATALOGUE.slice(0, 60);

/** Each route has three errors of its own, which no other route has in that combination. */
function getRouteEntries(index: number): CatalogueEntry[] {
  const offsets = [0, 1 + Math.floor(index / ENTRIES.length), 17];
  return offsets.map((offset) => ENTRIES[(index + offset) % ENTRIES.length] as CatalogueEntry);
}

function generateRouters(generateRouter: (name: string, routeIndexes: number[]) => string): string {
  const getIndexes = (i: number): number[] =>
    createArray(ROUTES_PER_ROUTER, (j) => i * ROUTES_PER_ROUTER + j);
  return createArray(ROUTER_COUNT, (i) => generateRouter(`router${i}`, getIndexes(i))).join("\n");
}

function generateTable(formatStatus: (entry: CatalogueEntry) => string): string {
  const formatData = ({ keys }: CatalogueEntry): string => (keys ? `data: ${generateSchema(keys)}` : "");
  return ENTRIES.map(
    (entry) =>
      `${entry.code}: { message: "${entry.message}.", ${formatStatus(entry)} ${formatData(entry)} },`,
  ).join("\n");
}

function generateHonoProgram(generateMiddleware: (codes: string[]) => string, readsCode: boolean): string {
  const generateRoute = (i: number): string =>
    `.get("/route${i}/:id", ${generateMiddleware(getRouteEntries(i).map(({ code }) => code))} (c) => c.json({ field${i}: c.req.param("id") }, 200))`;
  const generateCall = (name: string, i: number): string => `{
    const response = await client.${name}.route${i}[":id"].$get({ param: { id: "1" } });
    if (response.ok) (await response.json()).field${i};
    ${readsCode ? `else if ((await response.json()).code === "${getRouteEntries(i)[0]?.code}") console.log();` : ""}
  }`;
  return `import { Hono } from "hono";
  import { hc } from "hono/client";
  import * as v from "valibot";
  import { defineErrors } from "wirefault";
  import { declareErrors } from "wirefault/http";
  const Api = defineErrors({ ${generateTable(({ httpStatus }) => `httpStatus: ${httpStatus},`)} });
  ${generateRouters((name, indexes) => `const ${name} = new Hono()${indexes.map(generateRoute).join("\n")};`)}
  const app = new Hono()${generateRouters((name) => `.route("/${name}", ${name})`)};
  const client = hc<typeof app>("");
  ${generateRouters((name, indexes) => indexes.map((i) => generateCall(name, i)).join("\n"))}`;
}

function generateOrpcProgram(): string {
  const generateProcedure = (i: number): string => {
    const errors = getRouteEntries(i).map(({ code }) => `${code}: Api.${code}`);
    return `route${i}: os.errors({ ${errors.join()} }).input(Input).handler(({ input }) => ({ field${i}: input.id })),`;
  };
  const generateCall = (name: string, i: number): string => `{
    const { error, data } = await safe(client.${name}.route${i}({ id: "1" }));
    if (data) data.field${i};
    else if (isDefinedError(error) && error.code === "${getRouteEntries(i)[0]?.code}") console.log();
  }`;
  return `import { isDefinedError, safe } from "@orpc/client";
  import { os, type RouterClient } from "@orpc/server";
  import * as v from "valibot";
  const Api = { ${generateTable(() => "")} };
  const Input = v.object({ id: v.string() });
  ${generateRouters((name, indexes) => `const ${name} = { ${indexes.map(generateProcedure).join("\n")} };`)}
  const app = { ${generateRouters((name) => `${name},`)} };
  declare const client: RouterClient<typeof app>;
  ${generateRouters((name, indexes) => indexes.map((i) => generateCall(name, i)).join("\n"))}`;
}

const PROGRAMS = {
  declarations: generateHonoProgram(
    (codes) => `declareErrors(Api, ${JSON.stringify(codes).slice(1, -1)}),`,
    true,
  ),
  "no declarations": generateHonoProgram(() => "", false),
  "hand-written middleware": generateHonoProgram((codes) => {
    const returns = [...codes, "INTERNAL"].map(
      (code, i) => `if (Math.random()) return c.json({ code: "${code}" as const }, ${400 + i});`,
    );
    return `async (c, next) => { ${returns.join("")} await next(); },`;
  }, true),
  oRPC: generateOrpcProgram(),
};

for (const compiler of ALL_COMPILERS) {
  const runs = Object.entries(PROGRAMS).map(([name, source]) => ({ name, source, seconds: [] as number[] }));
  for (let round = 0; round < 3; round++) {
    for (const { source, seconds } of runs) {
      const { diagnostics, totalSeconds } = await compile(compiler, source);
      assert.deepEqual(diagnostics.slice(0, 3), []);
      seconds.push(totalSeconds);
    }
  }
  printRow(
    `TS ${compiler}, 300 routes and their client, total time`,
    runs.map(({ name, seconds }) => [name, getMedian(seconds) * 1e9]),
  );
}
