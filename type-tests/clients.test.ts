// Real typed clients of routes that declare their errors. Each file of clients/ is compiled, and each client is run.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createAdaptorServer } from "@hono/node-server";
import { createHTTPServer } from "@trpc/server/adapters/standalone";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { compile, COMPILERS } from "../src/testing/compile.ts";
import { diffDiagnostics } from "../src/testing/diff-diagnostics.ts";
import { listen } from "../src/testing/listen.ts";

const DIRECTORY = join(import.meta.dirname, "clients");
const files = Object.fromEntries(
  readdirSync(DIRECTORY).map((name) => [name, readFileSync(join(DIRECTORY, name), "utf8")]),
);
const importFile = (name: string) => import(join(DIRECTORY, `${name}.ts`));
const EXPECTED = ["7", 2, 409, "Only 2 left."];

test.concurrent.each(COMPILERS)(
  "the clients narrow by code and by status on TypeScript %s, with Hono 4 too",
  async (compiler) => {
    const allFiles = { ...files };
    for (const name of ["shop.ts", "hono-server.ts", "hono-client.ts"])
      allFiles[`hono-4/${name}`] = files[name]!.replaceAll('from "hono', 'from "hono-4');
    const { diagnostics } = await compile(compiler, allFiles, { types: ["node"], lib: ["esnext", "dom"] });
    expect(diffDiagnostics(allFiles, diagnostics)).toEqual([]);
  },
);

test.each(["hono", "zod-openapi"])("the %s client reads what its types say", async (name) => {
  const { app, formatApp } = await importFile(`${name}-server`);
  const urls = await Promise.all(
    [app, formatApp].map(({ fetch }) => listen(createAdaptorServer({ fetch, overrideGlobalObjects: false }))),
  );
  expect(await (await importFile(`${name}-client`)).run(...urls)).toEqual(EXPECTED);
});

test("the tRPC client reads what its types say", async () => {
  const { router } = await importFile("trpc-server");
  const url = await listen(
    createHTTPServer({ router, createContext: ({ info }) => ({ signal: info.signal }) }),
  );
  expect(await (await importFile("trpc-client")).run(url)).toEqual(EXPECTED);
});

test.each(["hono", "zod-openapi", "trpc"])("the %s client's bundle has no wirefault code", async (name) => {
  const entry = `type-tests/clients/${name}-client.ts`;
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    logLevel: "silent",
  });
  expect(Object.keys(metafile.inputs).filter((path) => !path.startsWith("node_modules/"))).toEqual([entry]);
});
