import { spawnSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { CLI, OPTIONS, Project } from "../testing/check/project.ts";
import { generateChain, generateRecursiveServices } from "../testing/check/workloads.ts";
import { getExamples, readProjectFile } from "../testing/manual.ts";

const ERRORS = `import { defineErrors } from "wirefault";
export const Shop = defineErrors({ SOLD_OUT: { message: "Sold out." }, RATE_LIMITED: { message: "Slow down." }, CLOSED: { message: "Closed." } });`;
const HEAD = `import { operation, pickErrors } from "wirefault";
import { Shop } from "./errors.js";`;

function createProject(files: Record<string, string | object>) {
  const project = new Project({ "errors.ts": ERRORS, ...files });
  onTestFinished(() => project.remove());
  return project;
}

const summarize = (project: Project, ...args: string[]) =>
  Object.fromEntries(
    project
      .operations(...args)
      .map(({ name, findings, unfollowed }) => [
        name,
        [...findings.map(({ code }) => code ?? "!"), ...unfollowed.map(() => "?")].join(" "),
      ]),
  );

describe("a project with a finding, an unused code and an unresolved call", () => {
  const project = new Project({
    "errors.ts": ERRORS,
    "billing.ts": `import { Shop } from "./errors.js";
export function charge() { /* ☕ */ throw Shop.RATE_LIMITED(); }
export function chargeLater() { charge(); }`,
    "orders.ts": `${HEAD}
import { charge, chargeLater } from "./billing.js";
export const placeOrder = operation(pickErrors(Shop, "SOLD_OUT", "CLOSED"), (count: number) => {
  chargeLater();
  charge();
  return count > 9 ? Shop.SOLD_OUT() : count;
});`,
    "plugins.ts": `${HEAD}
export const runPlugin = operation(pickErrors(Shop), (plugin: any) => plugin.run());`,
    "plugins.json": { compilerOptions: OPTIONS, files: ["plugins.ts"] },
    "empty.json": { compilerOptions: OPTIONS, files: ["errors.ts"] },
    "syntax.json": '{ "compilerOptions": { ',
    "option.json": { compilerOptions: { strikt: true } },
    "extends.json": { extends: "./nowhere.json" },
  });
  afterAll(() => project.remove());

  test("the finding shows the shortest chain", () => {
    expect(project.check()).toEqual({
      status: 1,
      stderr: "",
      stdout: `orders.ts(4,27): error: placeOrder can throw RATE_LIMITED, which its contract does not list.
  orders.ts(6,3): calls charge
  billing.ts(2,36): throws RATE_LIMITED
1 of 2 operations can throw an error that it does not list. 1 call could not be resolved. --list names it.\n`,
    });
  });

  test("--list names the codes and the unresolved calls", () => {
    expect(project.check("--list").stdout)
      .toContain(`orders.ts(4,27): placeOrder can throw RATE_LIMITED, SOLD_OUT.
  Nothing throws or returns CLOSED.
plugins.ts(3,26): runPlugin can throw no public error.
  plugins.ts(3,71): unresolved, because it calls a value of type any\n`);
  });

  test("--json gives all of it", () => {
    expect(project.operations()).toEqual([
      {
        name: "placeOrder",
        file: "orders.ts",
        line: 4,
        canThrow: ["RATE_LIMITED", "SOLD_OUT"],
        undeclared: ["RATE_LIMITED"],
        unused: ["CLOSED"],
        unfollowed: [],
        findings: [
          {
            code: "RATE_LIMITED",
            path: [
              { file: "orders.ts", line: 6, column: 3 },
              { file: "billing.ts", line: 2, column: 36 },
            ],
          },
        ],
      },
      {
        name: "runPlugin",
        file: "plugins.ts",
        line: 3,
        canThrow: [],
        undeclared: [],
        unused: [],
        unfollowed: [{ file: "plugins.ts", line: 3, column: 71, reason: "it calls a value of type any" }],
        findings: [],
      },
    ]);
  });

  test("an unresolved call fails only with --strict", () => {
    expect(project.check("-p", "plugins.json").status).toBe(0);
    expect(project.check("-p", "plugins.json", "--strict")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("plugins.ts(3,71): error:"),
    });
  });

  test("--help", () => {
    expect(project.check("--help")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("--compiler NAME"),
    });
  });

  test.each([
    ["", "a command is missing"],
    ["chekc", '"chekc" is not a command'],
    ["check --json --format github", "--json cannot be combined with --format github"],
    ["check src", '"src" is not expected'],
    ["check --repair", "Unknown option '--repair'"],
    ["check --format xml", '--format must be "text" or "github"'],
    ["check -p", "argument missing"],
    ["check -p nowhere.json", "nowhere.json does not exist"],
    ["check -p syntax.json", "syntax.json is invalid"],
    ["check -p option.json", "option.json is invalid: Unknown compiler option 'strikt'"],
    ["check -p extends.json", "nowhere.json"],
    ["check -p empty.json", "has no call of wirefault's operation"],
    [
      "check --compiler typescript-5",
      'and "typescript-5" is 5.9.3. Run "npx -p typescript@7.1 wirefault check"',
    ],
    ["check --compiler absent", 'has no TypeScript under the name "absent"'],
    ["check --compiler valibot", 'has no TypeScript under the name "valibot"'],
  ])("wirefault %s gives one line and exits with 2", (args, words) => {
    const { status, stdout, stderr } = project.node(CLI, ...args.split(" ").filter(Boolean));
    expect({ status, stdout, stderr }).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/^wirefault: [^\n]+\n$/),
    });
    expect(stderr).toContain(words);
  });

  test("a terminal is shown progress once the run has taken a second", () => {
    const slowTerminal =
      "data:text/javascript,process.stderr.isTTY = true; await new Promise((go) => setTimeout(go, 1000))";
    const { stdout, stderr } = project.node("--import", slowTerminal, CLI, "check");
    expect(stdout).toBe(project.check().stdout);
    expect(stderr).toContain("Loading tsconfig.json");
    expect(stderr.endsWith("\r\x1b[K")).toBe(true);
  });

  test("a reader that stops early causes no crash", () => {
    const { stderr } = spawnSync(`"${process.execPath}" "${CLI}" check | "${process.execPath}" -e 0`, {
      cwd: project.dir,
      shell: true,
      encoding: "utf8",
    });
    expect(stderr).toBe("");
  });
});

test("the manual's example prints what the manual shows", () => {
  const [code = ""] = Object.values(getExamples(["docs/check.md"]));
  const { status, stdout } = createProject({ "orders.ts": code }).check();
  expect(status).toBe(1);
  expect(readProjectFile("docs/check.md")).toContain(`$ npx wirefault check\n${stdout}\`\`\``);
});

test("a project with type errors is checked, and its code is never run", () => {
  const project = createProject({
    "orders.ts": `${HEAD}
import { gone } from "./gone.js";
process.exit(9);
export const mistyped = operation(pickErrors(Shop), () => { const n: number = "1"; throw Shop.CLOSED(); });
export const unresolved = operation(pickErrors(Shop), () => {
  gone();
  undeclared();
  throw Shop.MISSPELT();
});
export const noContract = operation(Nothing, () => {});
export const unfinished = operation(pickErrors(Shop), () => { if (`,
  });
  expect(summarize(project)).toEqual({
    mistyped: "CLOSED",
    unresolved: "? ? ?",
    noContract: "!",
    unfinished: "",
  });
});

test("path aliases, a copy of wirefault under another name, and a function that is only called operation", () => {
  const project = createProject({
    "tsconfig.json": { compilerOptions: { ...OPTIONS, paths: { "@/*": ["./lib/*"] } } },
    "lib/close.ts":
      'import { Shop } from "../errors.js"; export default function () { throw Shop.CLOSED(); }',
    "lib/kit.ts":
      'export { operation as route } from "faults"; export const operation = (_: unknown, fn: unknown) => fn;',
    "orders.ts": `import { pickErrors } from "wirefault"; import { Shop } from "./errors.js";
import close from "@/close.js"; import { operation, route } from "@/kit.js";
export const real = route(pickErrors(Shop), close);
export const impostor = operation(pickErrors(Shop), close);`,
  });
  // These are the declarations of a CommonJS build, whose package.json has no name.
  cpSync(join(project.dir, "node_modules/wirefault/dist"), join(project.dir, "node_modules/faults/cjs"), {
    recursive: true,
  });
  project.write({
    "node_modules/faults/package.json": { name: "wirefault", types: "cjs/index.d.ts" },
    "node_modules/faults/cjs/package.json": { type: "commonjs" },
  });
  expect(summarize(project)).toEqual({ real: "CLOSED" });
});

test("a workspace is followed through its references, and an installed package through its declarations", () => {
  const composite = { ...OPTIONS, composite: true, outDir: "dist", rootDir: "src" };
  const project = createProject({
    "tsconfig.json": { files: [], references: [{ path: "stock" }, { path: "api" }] },
    "stock/package.json": {
      name: "stock",
      type: "module",
      exports: "./dist/index.js",
      dependencies: { wirefault: "*" },
    },
    "stock/tsconfig.json": { compilerOptions: composite },
    "stock/src/index.ts": `${ERRORS}
import { operation, pickErrors } from "wirefault";
export function take() { throw Shop.SOLD_OUT(); }
export const close = operation(pickErrors(Shop, "CLOSED"), take);
export interface Meter { count(): void }
export const metered = operation(pickErrors(Shop), (meter: Meter) => meter.count());`,
    "api/tsconfig.json": { compilerOptions: composite, references: [{ path: "../stock" }] },
    "api/alone.json": { compilerOptions: composite },
    "api/src/index.ts": `import { operation, pickErrors } from "wirefault";
import { close, type Meter, Shop, take } from "stock";
import { parse, string } from "valibot";
export const meter: Meter = { count() { throw Shop.RATE_LIMITED(); } };
export const callsFunction = operation(pickErrors(Shop), () => take());
export const callsOperation = operation(pickErrors(Shop), () => close());
export const callsPackage = operation(pickErrors(Shop), () => parse(string(), 1));`,
  });
  project.link("stock", join(project.dir, "stock"));
  const followed = {
    callsFunction: "SOLD_OUT",
    callsOperation: "CLOSED",
    callsPackage: "",
    close: "SOLD_OUT",
    metered: "RATE_LIMITED",
  };
  expect(summarize(project)).toEqual(followed);
  expect(summarize(project, "-p", "api")).toEqual(followed);

  expect(project.tsc("-p", "stock").stdout).toBe("");
  rmSync(join(project.dir, "node_modules/stock"));
  cpSync(join(project.dir, "stock"), join(project.dir, "node_modules/stock"), { recursive: true });
  expect(summarize(project, "-p", "api/alone.json")).toEqual({
    callsFunction: "?",
    callsOperation: "CLOSED",
    callsPackage: "",
  });
});

test("the last of a hundred handlers is reached, however the table is typed", () => {
  const rows = (code: string) =>
    Array.from(
      { length: 100 },
      (_, i) => `{ name: "${code}${i}", run${code}() { ${i === 99 ? `throw Shop.${code}();` : ""} } }`,
    ).join();
  const project = createProject({
    "orders.ts": `${HEAD}
const inferred = [${rows("CLOSED")}];
const typed: { name: string; runSOLD_OUT(): void }[] = [${rows("SOLD_OUT")}];
const untyped: any[] = [${rows("RATE_LIMITED")}];
export const first = operation(pickErrors(Shop), () => inferred.forEach((each) => each.runCLOSED()));
export const second = operation(pickErrors(Shop), (i: number) => typed[i]?.runSOLD_OUT());
export const third = operation(pickErrors(Shop), (i: number) => untyped[i].runRATE_LIMITED());`,
  });
  expect(summarize(project)).toEqual({ first: "CLOSED", second: "SOLD_OUT", third: "?" });
});

test("a chain of 5,000 functions is shown whole", () => {
  const { status, stdout } = createProject(generateChain(5000)).check();
  expect({ status, calls: stdout.match(/: calls f\d+/g)?.length }).toEqual({ status: 1, calls: 4999 });
});

test("withMessage, relayError, invalidPayload and data in zod", () => {
  const project = createProject({
    "orders.ts": `${HEAD}
import { decodeError, defineErrors, invalidPayload, relayError } from "wirefault";
import { z } from "zod";
const data = z.object({ ids: z.array(z.string()), at: z.object({ row: z.number() }) });
const Files = defineErrors({ TAKEN: { message: "Taken.", data } });
const Closed = pickErrors(Shop, "CLOSED");
export const listed = operation(Closed, () => { throw Shop.CLOSED.withMessage("Not now."); });
export const reworded = operation(Closed, () => { throw Shop.SOLD_OUT.withMessage("None left."); });
export const relayed = operation(Closed, (json: unknown) => { throw relayError(pickErrors(Shop, "CLOSED", "SOLD_OUT"), decodeError(Shop, json)); });
export const passedOn = operation(Closed, () => { throw relayError(Closed, Shop.RATE_LIMITED()); });
export const invalid = operation(Closed, () => { throw invalidPayload([]); });
export const nested = operation(Files, () => { throw Files.TAKEN({ data: { ids: [], at: { row: 1 } } }); });`,
  });
  expect(summarize(project)).toEqual({
    listed: "",
    reworded: "SOLD_OUT",
    relayed: "SOLD_OUT",
    passedOn: "RATE_LIMITED",
    invalid: "",
    nested: "",
  });
});

test("a package that binds functions, pairs errors or is callable is followed as it behaves", () => {
  const project = new Project({
    "packages/kit/package.json": { name: "kit", types: "index.d.ts" },
    "packages/kit/index.d.ts": `
      export function bindAll<T extends Record<string, (input: any) => any>, D>(all: T, given: D):
        { [K in keyof T]: (input: Omit<Parameters<T[K]>[0], keyof D>) => ReturnType<T[K]> };
      export function attempt<T>(promise: Promise<T>): Promise<[T, null] | [null, Error]>;
      export interface Builder { (table: string): Promise<number>; close(): void }`,
    "main.ts": `
      import { attempt, bindAll, type Builder } from "kit";
      import { defineErrors, operation, pickErrors } from "wirefault";
      const E = defineErrors({ A: { message: "A." }, B: { message: "B." } });
      const None = pickErrors(E);
      const mailer = { send() { throw E.B(); } };
      const read = async (_: { id: number }) => 1;
      const write = async (_: { id: number }) => Promise.reject(E.A());
      const notify = ({ deps }: { id: number; deps: { mailer: typeof mailer } }) => deps.mailer.send();
      const store = () => bindAll({ read, write }, {});
      const bound = bindAll({ notify }, { deps: { mailer } });
      export const reads = operation(None, () => store().read({ id: 1 }));
      export const writes = operation(None, () => store().write({ id: 1 }));
      export const notifies = operation(None, () => bound.notify({ id: 1 }));
      export const pairs = operation(None, async () => (await attempt(write({ id: 1 })))[1] === null);
      export const throwsAgain = operation(None, async () => { const [, error] = await attempt(write({ id: 1 })); if (error) throw error; });
      export class Service {
        constructor(private builder: Builder) {}
        async count() { const result = await operation(None, () => this.builder("rows"))(); return result; }
      }`,
  });
  project.link("kit", join(project.dir, "packages/kit"));
  onTestFinished(() => project.remove());
  expect(
    project
      .operations()
      .map(({ name, undeclared, unfollowed }) =>
        [name, ...undeclared, ...unfollowed.map(() => "?")].join(" "),
      ),
  ).toEqual(["reads", "writes A", "notifies B", "pairs", "throwsAgain A", "count"]);
});

test("densely recursive services that share a helper get only their own errors", () => {
  const summary = summarize(createProject(generateRecursiveServices(30)));
  expect(summary).toEqual(
    Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`save${i}`, `CODE_${i}`])),
  );
});

test("a heap that is too small gives a message and exits with 2", () => {
  const { status, stderr } = createProject(generateRecursiveServices(1500)).node(
    "--max-old-space-size=96",
    CLI,
    "check",
  );
  expect({ status, stderr }).toEqual({
    status: 2,
    stderr: expect.stringMatching(/^wirefault: the analysis has used 70% of the heap/),
  });
});
