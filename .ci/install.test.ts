// The package as users install it: installed outside the checkout. Run it with `npm run test:install`.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { ALL_COMPILERS, ROOT, runCompiler } from "../src/testing/compile.ts";
import {
  tempDirectory,
  useTarball,
  getPinnedSpecifier,
  createProject,
  runProgram,
  tarball,
  version,
} from "../src/testing/install.ts";
import { getExamples, getExpectedOutput, readProjectFile } from "../src/testing/manual.ts";

// TypeScript turns the same text into `import` for .mts and `require` for .cts.
const CONSUMER = `
  import * as v from "valibot";
  import { ActionError, deadline, decodeError, defineErrors, mergeErrors, parsePayload, pickErrors, publicMessage, toPublicError } from "wirefault";
  import * as kit from "wirefault";
  import { toMarkdown, toOpenApiResponses } from "wirefault/catalog";
  import { fromConnectError, toConnectError } from "wirefault/connect";
  import { declareErrors, expressErrorHandler, fastifyErrorHandler, fromResponse, honoErrorHandler, toProblem } from "wirefault/http";
  import { fromStatus, toStatus } from "wirefault/protobuf";
  import { declareTrpcErrors, fromTrpcError, trpcErrorFormatter } from "wirefault/trpc";
  import { decodeClose, relayClose, replyFor } from "wirefault/websocket";

  export const Shop = defineErrors({
    SOLD_OUT: { message: "Only {left} left.", status: "aborted", data: v.object({ left: v.number() }) },
    CLOSED: { message: publicMessage("Closed."), close: { code: 4000 } },
  });
  export const All = mergeErrors(pickErrors(Shop, "SOLD_OUT"), defineErrors({ OTHER: { message: "Other." } }));
  export const error = Shop.SOLD_OUT({ data: { left: 2 } });
  export const inferred = {
    text: publicMessage("Hi."), limit: deadline(), oneOff: ActionError.rejected("NO", "No."), masked: toPublicError(1), narrowed: [toPublicError(1)].filter((error) => error.stage !== "guard"), json: error.toJSON(),
    decoded: decodeError(Shop, null), closed: decodeClose(Shop, {}), relayed: relayClose({}), reply: replyFor(error), status: toStatus(error),
    problem: toProblem(error), parsed: parsePayload(v.string(), "1"),
  };
  export const { rejected, closing } = ActionError;
  export const { ack } = kit.GuardRejection;
  export const rejectHandshake = kit.HandshakeRejection.rejected;
  export const Name = kit.defineText("name", { maxBytes: 9 });
  const errorOptions = { onError() {} };
  export const more = {
    name: Name.literal("a"), formatter: trpcErrorFormatter(errorOptions), relay: kit.relayError(Shop, fromTrpcError(Shop, 1)), reword: Shop.CLOSED.withMessage("Shut."), issues: kit.invalidPayload([]), parsedName: Name.parse(1), violation: kit.violation("a", "A", "a"), loggable: kit.toLoggable(error), handled: kit.handleError(1, { onError() {} }),
    sell: kit.operation(Shop, async (count: number) => count > 2 ? error : count), translate: kit.defineMessages(Shop, { SOLD_OUT: "{left} kaldı.", CLOSED: "Kapalı." }), rows: kit.parseMessages(Shop, {}),
    described: kit.describeErrors(Shop), page: toMarkdown(Shop), responses: toOpenApiResponses(Shop), value: kit.parseValue(v.string(), 1), read: fromResponse(Shop, new Response()),
    handlers: [expressErrorHandler(errorOptions), fastifyErrorHandler(errorOptions), honoErrorHandler(errorOptions)] as const, maybe: pickErrors(Shop, error.data.left ? "CLOSED" : "SOLD_OUT"),
  };
  export const declared = [declareErrors(Shop, "SOLD_OUT"), declareTrpcErrors({ ...errorOptions, contract: Shop }, "CLOSED"), toOpenApiResponses(declareErrors(Shop, "CLOSED"))] as const;
  export const defineDomainErrors = <const Entries extends kit.Definitions>(entries: kit.CheckedEntries<Entries>) => defineErrors(entries, { domain: "ours" });
  export const mergeWithShop = <C extends kit.Contract>(contract: C) => mergeErrors(Shop, contract);
  export const explainError = <C extends kit.Contract>(contract: C, arms: kit.Arms<kit.DecodedError<C>, string>): string => kit.matchError(decodeError(contract, null), arms);
  export const narrowOrDecode = <C extends kit.Contract>(contract: C, caught: unknown) => (kit.isErrorOf(contract, caught) ? caught : decodeClose(contract, {}));
  export const matchDecoded = <C extends kit.Contract, Result>(contract: C, arms: kit.Arms<kit.DecodedError<C>, Result>) => kit.matchError(decodeError(contract, null), arms);
  export const createViolation = <C extends string>(code: kit.CheckedErrorCode<C>) => kit.violation<C, "x">("a", code, "x");
  export const bound = [Name.literal, fromResponse.bind(null, Shop), decodeClose.bind(null, Shop)] as const;
  export const wrapOperation = <C extends kit.Contract, Result>(contract: C, work: () => Result) => kit.operation(contract, work);
  const received = [decodeError(All, toProblem(error)), fromStatus(All, toStatus(error)), fromConnectError(All, toConnectError(error))];
  deadline({ timeoutMs: 5 }).run(() => new Promise(() => {})).catch((thrown) => {
    console.log(received.map((error) => error.data?.left).join(), toPublicError(thrown).code, error.stack);
  });`;
const EXPECTED_OUTPUT = "2,2,2 DEADLINE_EXCEEDED PublicError: Only 2 left.\n";
const STRICT = {
  strict: true,
  skipLibCheck: false,
  target: "es2022",
  declaration: true,
  outDir: "out",
  rootDir: ".",
};

function writeTsconfig(projectDirectory: string, files: string[], options: object) {
  writeFileSync(
    join(projectDirectory, "tsconfig.json"),
    JSON.stringify({ files, compilerOptions: { ...STRICT, ...options } }),
  );
  rmSync(join(projectDirectory, "out"), { recursive: true, force: true });
}

useTarball();

test("publint and attw pass", () => {
  expect(runProgram(ROOT, "npx", "publint", "run", tarball, "--strict")).toContain("All good");
  expect(runProgram(ROOT, "npx", "attw", tarball, "--format", "ascii")).toMatch(
    /No problems found[^]*node10/,
  );
});

describe.each([
  ["a tarball", tarball],
  ["a git URL", `git+${pathToFileURL(ROOT).href}`],
])("installed from %s", (name, source) => {
  let projectDirectory: string;
  beforeAll(() => {
    projectDirectory = createProject(
      name.replaceAll(" ", "-"),
      source,
      "valibot",
      getPinnedSpecifier("@connectrpc/connect"),
      getPinnedSpecifier("@types/node"),
    );
    for (const file of ["main.mts", "main.cts"]) writeFileSync(join(projectDirectory, file), CONSUMER);
  }, 600_000);

  test.each(ALL_COMPILERS)(
    "TypeScript %s, nodenext: import and require compile, run and emit portable declarations",
    async (compiler) => {
      writeTsconfig(projectDirectory, ["main.mts", "main.cts"], {
        module: "nodenext",
        lib: ["es2022", "dom"],
        types: [],
      });
      expect((await runCompiler(compiler, projectDirectory)).diagnostics).toEqual([]);
      expect(
        ["out/main.mjs", "out/main.cjs"].map((file) => runProgram(projectDirectory, process.execPath, file)),
      ).toEqual([EXPECTED_OUTPUT, EXPECTED_OUTPUT]);
      expect(readFileSync(join(projectDirectory, "out/main.cjs"), "utf8")).toContain('require("wirefault")');
      expect(readFileSync(join(projectDirectory, "out/main.d.mts"), "utf8")).not.toMatch(
        /node_modules|dist\/|\bany\b/,
      );
    },
  );

  test("TypeScript 5.9, node10: it compiles, and runs where Node cannot require an ES module", async () => {
    writeFileSync(join(projectDirectory, "main.ts"), CONSUMER);
    writeTsconfig(projectDirectory, ["main.ts"], {
      module: "commonjs",
      moduleResolution: "node10",
      lib: ["es2022", "dom"],
      types: [],
    });
    expect((await runCompiler("5.9", projectDirectory)).diagnostics).toEqual([]);
    expect(
      runProgram(projectDirectory, process.execPath, "--no-experimental-require-module", "out/main.js"),
    ).toBe(EXPECTED_OUTPUT);
  });

  test("the CommonJS build and the ES modules recognise each other's errors and contracts", () => {
    writeFileSync(
      join(projectDirectory, "both.cjs"),
      `const cjs = require("wirefault");
      import("wirefault").then((esm) => {
        const codes = [[cjs, esm], [esm, cjs]].map(([a, b]) => {
          const Shop = a.defineErrors({ CLOSED: { message: "Closed." } });
          return Shop.CLOSED() instanceof b.PublicError && b.toPublicError(Shop.CLOSED(), b.pickErrors(Shop, "CLOSED")).code;
        });
        console.log(cjs.defineErrors === esm.defineErrors, codes.join());
      });`,
    );
    expect(runProgram(projectDirectory, process.execPath, "both.cjs")).toBe("false CLOSED,CLOSED\n");
  });

  test.each(ALL_COMPILERS)("TypeScript %s, bundler", async (compiler) => {
    writeTsconfig(projectDirectory, ["main.mts", "main.cts"], {
      module: "preserve",
      moduleResolution: "bundler",
      lib: ["es2022", "dom"],
      types: [],
    });
    expect((await runCompiler(compiler, projectDirectory)).diagnostics).toEqual([]);
  });

  test.each(ALL_COMPILERS)("TypeScript %s, with Node's types and no DOM", async (compiler) => {
    // Connect's own declarations need the DOM's `HeadersInit`, so its entry point is left out.
    writeFileSync(
      join(projectDirectory, "node.mts"),
      ["", "/websocket", "/http", "/protobuf", "/trpc", "/catalog"]
        .map((path, i) => `export * as entry${i} from "wirefault${path}";`)
        .join("\n"),
    );
    writeTsconfig(projectDirectory, ["node.mts"], { module: "nodenext", lib: ["es2022"], types: ["node"] });
    expect((await runCompiler(compiler, projectDirectory)).diagnostics).toEqual([]);
  });
});

describe("two installed copies", () => {
  let projectDirectory: string;
  beforeAll(() => {
    projectDirectory = createProject("copies", tarball);
    // With another version, because the compiler takes two equal packages for one.
    const copy = join(projectDirectory, "node_modules/second");
    cpSync(join(projectDirectory, "node_modules/wirefault"), copy, { recursive: true });
    runProgram(copy, "npm", "pkg", "set", "name=second", "version=9.9.9");
    writeFileSync(
      join(projectDirectory, "main.mts"),
      `import * as a from "wirefault";
      import * as b from "second";
      const Shop = b.defineErrors({ CLOSED: { message: a.publicMessage("Closed."), close: { code: a.closeCode(4000) } } });
      const error: a.PublicError = Shop.CLOSED();
      const values: [a.ErrorCode, a.CloseReason, a.CloseCode, a.Deadline] = [b.errorCode("A"), b.closeReason(""), b.clientCloseCode(1000), b.deadline()];
      console.log(a.toPublicError(error, Shop) === error, a.decodeError(Shop, error.toJSON()).declared, values.length);`,
    );
  });

  test("need no Connect", () =>
    expect(readdirSync(join(projectDirectory, "node_modules"))).not.toContain("@connectrpc"));

  test.each(ALL_COMPILERS)("accept each other's values on TypeScript %s", async (compiler) => {
    writeTsconfig(projectDirectory, ["main.mts"], { module: "nodenext", lib: ["es2022", "dom"], types: [] });
    expect((await runCompiler(compiler, projectDirectory)).diagnostics).toEqual([]);
    expect(runProgram(projectDirectory, process.execPath, "out/main.mjs")).toBe("true true 4\n");
  });
});

test("Jest tests a service with no configuration", { timeout: 600_000 }, () => {
  const projectDirectory = createProject(
    "jest",
    tarball,
    getPinnedSpecifier("zod"),
    "valibot",
    getPinnedSpecifier("jest"),
    getPinnedSpecifier("express"),
    getPinnedSpecifier("@connectrpc/connect"),
  );
  writeFileSync(
    join(projectDirectory, "shop.test.js"),
    `const v = require("valibot");
    const { defineErrors } = require("wirefault");
    const { expressErrorHandler, fromResponse } = require("wirefault/http");
    for (const path of Object.keys(require("wirefault/package.json").exports)) require("wirefault" + path.slice(1));
    test("a declared error arrives, and a bug is masked and reported", async () => {
      const Shop = defineErrors({ SOLD_OUT: { message: "Only {left} left.", httpStatus: 409, data: v.object({ left: v.number() }) } });
      const onError = jest.fn();
      const server = require("express")()
        .get("/sold", () => { throw Shop.SOLD_OUT({ data: { left: 2 } }); })
        .get("/bug", () => require("fs").readFileSync("missing"))
        .use(expressErrorHandler({ contract: Shop, onError }))
        .listen(0, "127.0.0.1");
      await require("events").once(server, "listening");
      const get = async (path) => fromResponse(Shop, await fetch("http://127.0.0.1:" + server.address().port + path));
      const errors = [await get("/sold"), await get("/bug")];
      server.close();
      expect(errors).toMatchObject([{ declared: true, data: { left: 2 } }, { code: "INTERNAL" }]);
      expect(onError.mock.calls.map(([error]) => error.source().code)).toEqual(["ENOENT"]);
    });`,
  );
  expect(JSON.parse(runProgram(projectDirectory, "npx", "jest", "--json"))).toMatchObject({
    success: true,
    numPassedTests: 1,
  });
});

test.each([
  ["bun", "1.5.0", ["run"]],
  ["deno", "2.9.10", ["run", "--allow-env", "--node-modules-dir=manual"]],
])("runs on %s %s", { timeout: 600_000 }, (runtime, release, args) => {
  const projectDirectory = createProject(
    runtime,
    tarball,
    "valibot",
    getPinnedSpecifier("@connectrpc/connect"),
    `${runtime}@${release}`,
  );
  writeFileSync(join(projectDirectory, "main.mts"), CONSUMER);
  expect(
    runProgram(projectDirectory, join(projectDirectory, "node_modules/.bin", runtime), ...args, "main.mts"),
  ).toBe(EXPECTED_OUTPUT);
});

test(
  "on a real Bun server, dropped frames are counted and a peer that never reads is terminated",
  { timeout: 600_000 },
  () => {
    const projectDirectory = createProject("bun-sockets", tarball, "bun@1.5.0");
    cpSync(join(ROOT, "src/testing/bun-sockets.ts"), join(projectDirectory, "main.ts"));
    const results = JSON.parse(
      runProgram(projectDirectory, join(projectDirectory, "node_modules/.bin/bun"), "run", "main.ts"),
    );
    for (const { sent, backpressured, delivered } of [results.byDefault, results.withoutLimit]) {
      expect([sent + backpressured, backpressured > 50, delivered]).toEqual([200, true, sent]);
    }
    expect(results.byDefault.sent).toBeLessThan(results.withoutLimit.sent);
    expect(results.failures).toEqual({ reports: ["OUTPUT_FAILED"], open: false });
  },
);

test("the getting-started page works from an empty directory", { timeout: 600_000 }, async () => {
  const page = "docs/getting-started.md";
  const projectDirectory = join(tempDirectory, "getting-started");
  mkdirSync(projectDirectory);
  const [installCommands, checkCommands] = Array.from(
    readProjectFile(page).matchAll(/^```sh\n(.*?)^```/gms),
    ([, commands]) => commands!,
  );
  const files = getExamples([page]);
  runProgram(
    projectDirectory,
    "bash",
    "-ec",
    installCommands!.replace(`/path/to/wirefault-${version}.tgz`, tarball),
  );
  for (const [name, code] of Object.entries(files)) writeFileSync(join(projectDirectory, name), code);
  runProgram(projectDirectory, "bash", "-ec", checkCommands!);

  const server = spawn(process.execPath, ["server.ts"], {
    cwd: projectDirectory,
    env: { ...process.env, PORT: "0" },
  });
  onTestFinished(() => void server.kill());
  const PORT = /:(\d+)/.exec(String(await once(server.stdout, "data")))![1];
  const output = execFileSync(process.execPath, ["client.ts"], {
    cwd: projectDirectory,
    env: { ...process.env, PORT },
    encoding: "utf8",
  });
  expect(output.trim().split("\n")).toEqual(getExpectedOutput(files["client.ts"]!));
  expect(String(await once(server.stderr, "data"))).toMatch(/password has expired[^]*server\.ts/);
});
