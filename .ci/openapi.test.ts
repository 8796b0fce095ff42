// Clients that are generated from OpenAPI documents, with the real openapi-typescript and openapi-fetch.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import swagger from "@fastify/swagger";
import fastify from "fastify";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { declareErrors, installOnFastify, type Problem } from "../src/http/index.ts";
import { listen } from "../src/testing/listen.ts";
import { toOpenApiResponses, transformFastifyRoute } from "../src/catalog/index.ts";
import { defineErrors } from "../src/index.ts";
import { compile, ALL_COMPILERS, ROOT } from "../src/testing/compile.ts";
import { DUPLICATES } from "../src/testing/data-schemas.ts";
import { diffDiagnostics } from "../src/testing/diff-diagnostics.ts";

const Shop = defineErrors({
  IN_VALIBOT: { message: "x", httpStatus: 409, data: DUPLICATES.valibot },
  IN_ZOD: { message: "x", httpStatus: 409, data: DUPLICATES.zod },
  IN_ARKTYPE: { message: "x", httpStatus: 422, data: DUPLICATES.arktype },
  DECLINED: { message: "x", httpStatus: 402 },
});

const CLIENT = `import createClient from "openapi-fetch";
import type { paths } from "./api.ts";
const { error } = await createClient<paths>().GET("/");
if (error?.code === "IN_VALIBOT") error.data.ids satisfies string[];
if (error?.code === "IN_ZOD") error.data.rows[0]?.kind satisfies "a" | "b" | undefined;
if (error?.code === "IN_ARKTYPE") error.data.owner?.name satisfies string | undefined;
if (error?.code === "INVALID_PAYLOAD") error.violations?.[0]?.data?.limit satisfies number | undefined;
if (error?.code === "IN_ZOD") error.data.idz; //! Property 'idz' does not exist
if (error?.code === "DECLINED") error.data; //! Property 'data' does not exist
if (error?.code === "DECLIEND") console.log(); //! have no overlap`;

// openapi-typescript needs the compiler API of TypeScript 5, so it is installed apart from the checkout.
const cwd = mkdtempSync(join(tmpdir(), "wirefault-openapi-"));
afterAll(() => rmSync(cwd, { recursive: true }));
beforeAll(() => {
  writeFileSync(join(cwd, "package.json"), "{}");
  execFileSync("npm", ["install", "--no-audit", "openapi-typescript@7.13.0", "typescript@5.9.3"], { cwd });
}, 600_000);

async function expectClientToCompile(document: object, client: string) {
  writeFileSync(join(cwd, "api.json"), JSON.stringify(document));
  execFileSync(join(cwd, "node_modules/.bin/openapi-typescript"), ["api.json", "-o", "api.ts"], { cwd });
  const files = { "api.ts": readFileSync(join(cwd, "api.ts"), "utf8"), "main.ts": client };
  for (const compiler of ALL_COMPILERS)
    expect(diffDiagnostics(files, (await compile(compiler, files)).diagnostics)).toEqual([]);
}

test("openapi-fetch narrows data by code, and rejects a misspelt code", async () => {
  const responses = { 204: { description: "Done." }, ...toOpenApiResponses(Shop) };
  const info = { title: "Shop", version: "1" };
  await expectClientToCompile({ openapi: "3.1.0", info, paths: { "/": { get: { responses } } } }, CLIENT);
});

const formatOptions = {
  format: ({ code, detail }: Problem) => ({ reason: code, message: detail }),
  bodySchema: z.object({ reason: z.string(), message: z.string() }),
};

const PROBLEM_READER = `if (error?.code === "IN_ZOD") return [error.data.rows[0]?.left satisfies number | null | undefined, error.status satisfies 409];
  if (error?.code === "INVALID_PAYLOAD") return error.violations;
  if (error?.code === "DECLINED") return; //! have no overlap
  type Conflict = paths["/"]["get"]["responses"][409]["content"]["application/problem+json"];
  return "INTERNAL" satisfies Conflict["code"]; //! does not satisfy`;
const FORMAT_READER = `if (error) return [error.reason satisfies string, error.message satisfies string];
  return result.error?.detail; //! Property 'detail' does not exist`;

test.each([
  ["3.0.3", {}, PROBLEM_READER, [null, 409]],
  ["3.1.0", {}, PROBLEM_READER, [null, 409]],
  ["3.1.0", formatOptions, FORMAT_READER, ["IN_ZOD", "x"]],
])(
  "a client of @fastify/swagger's document compiles and runs (%#)",
  async (openapi, bodyOptions, reader, expected) => {
    const options = { contract: Shop, onError: console.error, ...bodyOptions };
    const app = fastify();
    installOnFastify(app, options);
    await app.register(swagger, { openapi: { openapi }, transform: transformFastifyRoute });
    app.get("/", { onRequest: declareErrors(options, "IN_ZOD") }, () => {
      throw Shop.IN_ZOD({ data: { table: "t", ids: [], rows: [{ sku: "a", left: null, kind: "a" }] } });
    });
    app.get("/payments", { onRequest: declareErrors(options, "DECLINED") }, () => "");
    await app.ready();
    const client = `import createClient from "openapi-fetch";
import type { paths } from "./api.ts";
export async function run(baseUrl: string) {
  const result = await createClient<paths>({ baseUrl }).GET("/");
  const error = structuredClone(result.error);
  ${reader}
}`;
    await expectClientToCompile(app.swagger(), client);

    const file = join(ROOT, ".scratch", `client-${randomUUID()}.ts`);
    writeFileSync(file, client);
    onTestFinished(() => rmSync(file));
    expect(await (await import(file)).run(await listen(app.server))).toEqual(expected);
  },
);
