import { chmodSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { APP_CONFIG } from "../testing/check/compare-with-apps.ts";
import { Project } from "../testing/check/project.ts";
import { getExamples, readProjectFile } from "../testing/manual.ts";
import { applyEdits } from "./cli/fix.ts";

const ERRORS = `import { defineErrors } from "wirefault";
export const Shop = defineErrors({
  A: { message: "A.", httpStatus: 409 }, B: { message: "B." }, C: { message: "C." }, LIMITED: { message: "Wait.", common: true },
});
export const a = () => { throw Shop.A(); };
export const b = () => { throw Shop.B(); };`;
const HEAD = `import { Hono } from "hono"; import { GuardRejection, operation, pickErrors } from "wirefault"; import { declareErrors } from "wirefault/http"; import { a, b, Shop } from "./errors.ts"; const app = new Hono();`;

function createProject(files: Record<string, string | object>) {
  const project = new Project({ "errors.ts": ERRORS, "tsconfig.json": APP_CONFIG, ...files });
  onTestFinished(() => project.remove());
  return project;
}

test("routes, guards, shared middleware, and routes with no declaration", () => {
  const project = createProject({
    "app.ts": `${HEAD}
app.use(async () => { throw Shop.LIMITED(); });
app.use("/admin/*", async () => b());
app.post("/orders", declareErrors(Shop, "A"), async () => { throw GuardRejection.error(Shop.B()); }, a);
app.on("put", "/bare", b);
app.get("/operation", operation(pickErrors(Shop, "A"), a));
export const lost = declareErrors(Shop, "A");
const addRoute = (path: string, declaration: any, handler: () => never) => app.get(path, declaration, handler);
addRoute("/first", declareErrors(Shop, "A"), a);
addRoute("/second", declareErrors(Shop, "A"), b);`,
  });
  const { status, stdout } = project.check("--strict");
  expect(status).toBe(1);
  expect(stdout.split("\n").filter((line) => !line.startsWith(" "))).toEqual([
    "app.ts(3,5): error: shared middleware can throw B, which is not common. Give its entry common: true, or register the middleware on each route that needs it.",
    "app.ts(4,5): error: POST /orders can throw B, which its declaration does not list.",
    "app.ts(7,21): error: a declaration is on no route that the command recognises, so it cannot be checked.",
    "app.ts(10,1): error: GET (computed path) can throw B, which its declaration does not list.",
    "app.ts(5,5): error: PUT /bare has no declaration.",
    "4 of 6 operations can throw an error that it does not list. 1 route has no declaration.",
    "",
  ]);
  expect(project.check("--list").stdout).toContain("PUT /bare has no declaration, and can throw B.");
});

test("@hono/zod-openapi, Koa, next in an operation, and a tRPC step before .errors()", () => {
  const project = createProject({
    "app.ts": `${HEAD}
import { createRoute, OpenAPIHono } from "@hono/zod-openapi"; import { addErrorResponses } from "wirefault/zod-openapi";
import { Router } from "@koa/router"; import type { NextFunction } from "express";
import { initTRPC } from "@trpc/server"; import { declareTrpcErrors } from "wirefault/trpc";
const route = createRoute(addErrorResponses(declareErrors(Shop), { method: "get", path: "/{id}", middleware: [a], responses: {} }));
new OpenAPIHono({ defaultHook: b }).openapi(route, b, () => { throw Shop.C(); });
new Router().get("/koa", declareErrors(Shop), a);
export const viaNext = operation(pickErrors(Shop), async (_: unknown, __: unknown, next: NextFunction) => { try { a(); } catch (e) { next(e); } });
const options = { contract: Shop, onError() {} };
export const buy = initTRPC.create().procedure.use(b).errors(declareTrpcErrors(options, "A", "B")).query(a);`,
  });
  expect(
    project
      .operations()
      .map(({ name, undeclared, unfollowed }) =>
        [name, ...undeclared, ...unfollowed.map(() => "?")].join(" "),
      ),
  ).toEqual([
    "defaultHook B",
    "GET /{id} A B C",
    "GET /koa A",
    "viaNext A",
    "a step before .errors() B",
    "query buy",
  ]);
});

test("an ignore comment removes its site's findings, and must be used and have a reason", () => {
  const project = createProject({
    "app.ts": `${HEAD}
app.get("/", declareErrors(Shop, "A"), (c: any) => {
  // wirefault-ignore: only a migration reaches this
  [a, b].forEach((each) => each());
  // wirefault-ignore: the plugin throws no public error
  c.plugin.run();
  // wirefault-ignore: stale
  String(c);
  // wirefault-ignore
  throw Shop.C();
});`,
  });
  const source = project.read("app.ts");
  expect(project.check("--strict", "--fix").stdout.split("\n")).toEqual([
    "app.ts(7,3): error: This wirefault-ignore comment is unused.",
    "app.ts(9,3): error: This wirefault-ignore comment needs a reason after a colon.",
    "0 of 1 operation can throw an error that it does not list.",
    "",
  ]);
  expect(project.read("app.ts")).toBe(source);
});

test("--fix changes only the codes, and a second run changes nothing", () => {
  const format = (lists: string[]) =>
    `\ufeff${HEAD.replaceAll('"', "'")}
// 😀 ş 部
app.get('/😀', declareErrors(Shop${lists[0]}), a, b);
app.get('/2', declareErrors(
  Shop,${lists[1]}
), a, b);
app.get('/3', declareErrors(Shop${lists[2]}), (c: any) => c.run());
const shared = declareErrors(Shop${lists[3]});
app.get('/4', shared, a).get('/5', shared, b);
export const inner = operation(pickErrors(Shop${lists[4]}), a);
export const outer = operation(pickErrors(Shop${lists[4]}), () => inner());
`.replaceAll("\n", "\r\n");
  const project = createProject({
    "app.ts": format(["", "\n  'C',\n  'A', // taken", ", 'C'", ', /* old */ "C"', ""]),
  });
  chmodSync(join(project.dir, "app.ts"), 0o640);
  const expected = format([
    ", 'A', 'B'",
    "\n  'A', // taken\n  'B',",
    ", 'C'",
    ' /* old */ , "A", "B"',
    ", 'A'",
  ]);
  for (let run = 0; run < 2; run++)
    expect([project.check("--fix").status, project.read("app.ts")]).toEqual([0, expected]);
  expect(statSync(join(project.dir, "app.ts")).mode & 0o777).toBe(0o640);
  expect(readdirSync(project.dir).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});

test("--fix says why it cannot edit a list, and never edits outside the project", () => {
  const outside = createProject({ "linked.ts": `${HEAD}\napp.get("/", declareErrors(Shop), a);` });
  const project = createProject({
    "app.ts": `${HEAD}
const codes = ["A"] as const; const OnlyA = pickErrors(Shop, "A");
app.get("/spread", declareErrors(Shop, ...codes), a, b);
app.get("/guard", declareErrors(Shop), () => { throw GuardRejection.error("OTHER", "No."); });
export const constant = operation(OnlyA, b);`,
  });
  symlinkSync(join(outside.dir, "linked.ts"), join(project.dir, "linked.ts"));
  const sources = [project.read("app.ts"), outside.read("linked.ts")];
  const { status, stdout, stderr } = project.check("--fix");
  expect([status, stderr]).toEqual([
    1,
    "wirefault: linked.ts was not edited, because it is outside the project's directory.\n",
  ]);
  expect(stdout.match(/because .*/g)).toEqual([
    "because the list has a spread or a constant.",
    "because the contract does not have this error.",
    "because the contract is not a pickErrors call written inside operation, so it may be shared.",
  ]);
  expect([project.read("app.ts"), outside.read("linked.ts")]).toEqual(sources);
});

test("--fix leaves a file alone that changed during the run", () => {
  const project = createProject({ "app.ts": "f(Shop); // edited" });
  const edit = {
    file: join(project.dir, "app.ts"),
    text: "f(Shop);",
    ranges: [{ fullStart: 2, start: 2, end: 6 }],
    codes: [],
    added: ["A"],
    removed: [],
  };
  const warnings: string[] = [];
  const result = {
    configs: [join(project.dir, "tsconfig.json")],
    edits: [edit],
    reports: [],
    commentFindings: [],
  };
  expect(applyEdits(result, (warning) => warnings.push(warning))).toEqual([]);
  expect([project.read("app.ts"), warnings]).toEqual([
    "f(Shop); // edited",
    [expect.stringContaining("changed during the run")],
  ]);
});

test("a new throw fails the check, --fix edits one line, and the client's types and the document follow", () => {
  const createStock = (statement: string) => `import { Shop } from "./errors.ts";
const count = () => { ${statement} }; const reserve = () => count(); export const order = () => reserve();`;
  const project = createProject({
    "stock.ts": createStock(""),
    "app.ts": `import { createRoute, OpenAPIHono } from "@hono/zod-openapi"; import { addErrorResponses } from "wirefault/zod-openapi";
import { declareErrors } from "wirefault/http"; import { Shop } from "./errors.ts"; import { order } from "./stock.ts";
const route = createRoute(addErrorResponses(declareErrors(Shop), { method: "post", path: "/orders", responses: { 204: { description: "" } } }));
export const app = new OpenAPIHono().openapi(route, (c) => (order(), c.body(null, 204)));`,
    "client.ts": `import { hc } from "hono/client"; import type { BuiltInCode } from "wirefault"; import type { app } from "./app.ts";
const response = await hc<typeof app>("").orders.$post();
if (!response.ok) { const { code } = await response.json(); switch (code) { case "LIMITED": break; default: code satisfies BuiltInCode; } }`,
    "print.js": `import { app } from "./app.ts"; console.log(JSON.stringify(app.getOpenAPI31Document({ info: {} })));`,
  });
  const getState = () => [
    project.check().status,
    project.tsc().stdout,
    project.node("print.js").stdout.includes("Problem_A"),
  ];
  expect(getState()).toEqual([0, "", false]);
  project.write({ "stock.ts": createStock("if (Math.random()) throw Shop.A();") });
  expect(project.check().stdout).toContain("POST /orders can throw A");
  const before = project.read("app.ts");
  project.check("--fix");
  expect(project.read("app.ts")).toBe(before.replace("declareErrors(Shop)", 'declareErrors(Shop, "A")'));
  expect(getState()).toEqual([0, expect.stringMatching(/^client\.ts\(3,.*"A"/), true]);
});

test("the README's commands print what it shows, and --fix writes its list", () => {
  const code = getExamples(["README.md"])["store.ts"]!;
  const project = createProject({ "store.ts": code.replace(', "SOLD_OUT")', ")") });
  expect(readProjectFile("README.md")).toContain(
    `$ npx wirefault check\n${project.check().stdout}$ npx wirefault check --fix\n${project.check("--fix").stdout}\`\`\``,
  );
  expect(project.read("store.ts")).toBe(code);
});

test("the manual's problem matcher reads the output, and a file name cannot inject a workflow command", () => {
  const project = createProject({
    "a,b\n::warning::%0A.ts": `${HEAD}\napp.get("/\\n::stop", declareErrors(Shop), (c) => a());`,
  });
  const lines = project.check("--format", "github").stdout.trimEnd().split("\n");
  expect(lines).toEqual([
    expect.stringMatching(
      /^::error file=a%2Cb%0A%3A%3Awarning%3A%3A%250A\.ts,line=2,col=5::GET \/%0A::stop can throw A.*%0Aerrors\.ts\(5,26\): throws A$/,
    ),
    "1 of 1 operation can throw an error that it does not list.",
  ]);

  const { pattern } = JSON.parse(
    /```json\n(.*?)```/s.exec(readProjectFile("docs/check.md"))![1]!,
  ).problemMatcher;
  const matches = project
    .check()
    .stdout.split("\n")
    .flatMap((line) => [new RegExp(pattern.regexp).exec(line)])
    .filter((match) => !!match);
  expect(
    matches.map((match) => [match[pattern.line], match[pattern.column], match[pattern.message]]),
  ).toEqual([["2", "5", expect.stringContaining("can throw A")]]);
});

test("--fix edits nothing while a file has a syntax error", () => {
  const source = `${HEAD}\napp.get("/", declareErrors(Shop, "A"), () => { const text = "; a(); });`;
  const project = createProject({ "app.ts": source });
  expect(project.check("--fix").stderr).toBe(
    "wirefault: --fix edited nothing, because app.ts has a syntax error.\n",
  );
  expect(project.read("app.ts")).toBe(source);
});

test("a declaration of a referenced project is checked where it is registered", () => {
  const compilerOptions = {
    ...APP_CONFIG.compilerOptions,
    composite: true,
    noEmit: false,
    emitDeclarationOnly: true,
  };
  const project = createProject({
    "library/tsconfig.json": { compilerOptions },
    "library/errors.ts": `${ERRORS}\nimport { declareErrors } from "wirefault/http"; export const shared = declareErrors(Shop, "A");`,
    "tsconfig.json": { ...APP_CONFIG, files: ["app.ts"], references: [{ path: "library" }] },
    "app.ts": `import { Hono } from "hono"; import { a, shared } from "./library/errors.ts"; new Hono().get("/", shared, a);`,
  });
  expect(project.operations()).toMatchObject([{ name: "GET /", canThrow: ["A"], findings: [] }]);
});

test("the path of an error that is passed to next ends at that call", () => {
  const project = createProject({
    "app.ts": `${HEAD} import express from "express";\nexpress().get("/", declareErrors(Shop), (_, __, next) => next(Shop.A()));`,
  });
  expect(project.check().stdout).toContain("  app.ts(2,58): passes A to next\n");
});

test("a code that mapError returns stays in a list, and is a finding if no route lists it", () => {
  const source = `${HEAD}
const options = { contract: Shop, mapError: (thrown: any) => (thrown.isDuplicate() ? Shop.A() : thrown.busy ? Shop.LIMITED() : Shop.B()) };
app.get("/", declareErrors(options, "A"), (c) => c.text(""));`;
  const project = createProject({ "app.ts": source });
  expect(project.check("--fix", "--strict").stdout.split("\n").slice(0, -2)).toEqual([
    "app.ts(2,35): error: mapError can throw B, which is not common. Give its entry common: true, or list it on each route that needs it.",
    "  app.ts(2,35): returns B",
  ]);
  expect(project.read("app.ts")).toBe(source);
});

test("a chained route has its chain's path, and an ignore comment excuses a missing declaration", () => {
  const project = createProject({
    "app.ts": `${HEAD}
app.get("/orders", declareErrors(Shop, "A"), a).post(b);
// wirefault-ignore: it serves the documentation
app.get("/docs", (c) => c.text(""));`,
  });
  expect(project.check("--strict").stdout.split("\n").slice(0, -2)).toEqual([
    "app.ts(2,49): error: POST /orders has no declaration.",
  ]);
});

test("a finding names the part in which an error differs from the declared entry", () => {
  const project = createProject({
    "app.ts": `${HEAD} import * as v from "valibot"; import { defineErrors } from "wirefault";
const Declared = defineErrors({ A: { message: "A.", status: "aborted", httpStatus: 409 } });
const ByHttpStatus = defineErrors({ A: { message: "A.", status: "aborted", httpStatus: 423 } });
const ByData = defineErrors({ A: { message: "A.", status: "aborted", httpStatus: 409, data: v.object({ id: v.number() }) } });
const ByStatus = defineErrors({ A: { message: "A.", status: "already_exists", httpStatus: 409 } });
app.get("/1", declareErrors(Declared, "A"), () => { throw ByHttpStatus.A(); });
app.get("/2", declareErrors(Declared, "A"), () => { throw ByData.A({ data: { id: 1 } }); });
app.get("/3", declareErrors(Declared, "A"), () => { throw ByStatus.A(); });`,
  });
  expect(project.check().stdout.match(/(?<=whose ).*(?= differs)/g)).toEqual([
    "HTTP status",
    "data",
    "status",
  ]);
});

test("a warning escapes a line break in a file name", () => {
  const project = createProject({ "a\n::warning::.ts": `${HEAD}\napp.get("/", declareErrors(Shop), a); "` });
  expect(project.check("--fix").stderr.trimEnd().split("\n")).toEqual([
    expect.stringContaining("syntax error"),
  ]);
});
