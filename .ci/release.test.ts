// The real earlier releases, taken from their commits, beside the current code.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import * as v from "valibot";
import { afterAll, expect, test } from "vitest";
import { toConnectError } from "../src/connect/index.ts";
import { toProblem } from "../src/http/index.ts";
import { defineErrors, GuardRejection, handleError, parseValue, violation } from "../src/index.ts";
import { toStatus } from "../src/protobuf/index.ts";
import { ALL_COMPILERS, compile, ROOT } from "../src/testing/compile.ts";
import { createReportRecorder } from "../src/testing/errors.ts";
import { anyUploadData, UPLOAD_ENTRIES } from "../src/testing/data-schemas.ts";
import { serveRoute } from "../src/testing/frameworks.ts";
import { DOMAIN, ENTRIES } from "../src/testing/formats/wire-1/contract.ts";
import { getExamples, getShownDiagnostics } from "../src/testing/manual.ts";
import { replyFor } from "../src/websocket/index.ts";

mkdirSync(join(ROOT, ".scratch"), { recursive: true });
const releasesDirectory = mkdtempSync(join(ROOT, ".scratch", "release-"));
afterAll(() => rmSync(releasesDirectory, { recursive: true }));

async function importRelease(commit: string, ...extraEntryPoints: string[]) {
  const releaseDirectory = mkdtempSync(join(releasesDirectory, commit));
  const input = execFileSync("git", ["archive", commit, "src", "tsconfig.json"], {
    cwd: ROOT,
    maxBuffer: 2 ** 26,
  });
  execFileSync("tar", ["-x", "-C", releaseDirectory], { input });
  const entries = ["", "connect", "protobuf", "websocket", ...extraEntryPoints].map(
    (entryPoint) => import(join(releaseDirectory, "src", entryPoint, "index.ts")),
  );
  return Object.assign({}, ...(await Promise.all(entries)));
}
const old = await importRelease("5c55bab");
const previous = await importRelease("e655af5", "http");
const released = await importRelease("edee938", "http");

const Old = old.defineErrors(ENTRIES, DOMAIN);
const New = defineErrors(
  { ...ENTRIES, TEXT_REQUIRED: { ...ENTRIES.TEXT_REQUIRED, httpStatus: 422 } },
  DOMAIN,
);
const details = { retryAfterMs: 1500, violations: [violation("a", "TAKEN", "In use.")] };

test.each([
  [New.TEXT_REQUIRED(details), true],
  [New.ROOM_FULL({ ...details, data: { room: "ş".repeat(900), limit: 5 } }), true],
  [New.PLAN({ ...details, data: { tier: 2, trial: true } }), true],
  [GuardRejection.error(New.BANNED(details)), true],
  [new Error("a bug"), false],
  [AbortSignal.abort().reason, false],
])(
  "a 0.1.0 client reads error %# of the current release, and ignores the new members",
  (thrown, declared) => {
    const error = handleError(thrown, { ...createReportRecorder(), requestId: "r-1" });
    const { code, message, data, status } = error;
    const cloneJson = (value: unknown) => JSON.parse(JSON.stringify(value));
    for (const decoded of [
      old.decodeError(Old, cloneJson(replyFor(error)).error),
      old.decodeError(Old, cloneJson(toProblem(error))),
      old.fromStatus(Old, toStatus(error)),
      old.fromConnectError(Old, toConnectError(error)),
    ]) {
      expect([decoded.toJSON(), decoded.declared]).toEqual([{ code, message, data }, declared]);
      // A frame has no status, and 0.1.0 does not know that of a newer built-in code.
      expect(code === "INTERRUPTED" ? [status, "unknown"] : [status]).toContain(decoded.status);
    }
  },
);

test("a 0.1.0 client reads the closes of the current release", () => {
  expect([New.BANNED(), New.RESTART()].map((error) => old.decodeClose(Old, replyFor(error)).code)).toEqual([
    "BANNED",
    "RESTART",
  ]);
});

test("an error of a 0.1.0 copy is masked and reported, never misread", () => {
  const { reportedErrors, onError } = createReportRecorder();
  expect([handleError(Old.BANNED(), { onError }).code, reportedErrors.length]).toEqual(["INTERNAL", 1]);
  expect(old.toPublicError(New.BANNED()).code).toBe("INTERNAL");
});

test.each([
  { version: "0.2.0", client: previous, readsViolationData: false },
  { version: "0.3.0", client: released, readsViolationData: true },
])(
  "a $version client reads the errors of a running server of the current release",
  async ({ client, readsViolationData }) => {
    const Previous = client.defineErrors(ENTRIES, DOMAIN);
    const invalid = parseValue(v.object({ name: v.pipe(v.string(), v.minLength(8)) }), { name: "" }) as any;
    const thrown = [
      New.ROOM_FULL({ ...details, data: { room: "ş".repeat(900), limit: 5 } }),
      New.BANNED.withMessage("Not you."),
      invalid.error,
      new Error("a bug"),
    ];
    const options = { ...createReportRecorder(), requestId: "r-1" };
    const url = await serveRoute(
      "Fastify",
      ({ request }) => Promise.reject(thrown[Number(request.url!.slice(1))]),
      options,
    );
    expect(invalid.error.violations[0].data).toEqual({ limit: 8 });
    for (const [i, thrownValue] of thrown.entries()) {
      const sent = handleError(thrownValue, options);
      const plainViolations = sent.violations?.map(({ field, code, message }) => ({ field, code, message }));
      // A protobuf violation has no data.
      for (const [decoded, violations] of [
        [
          await client.fromResponse(Previous, await fetch(`${url}/${i}`)),
          readsViolationData ? sent.violations : plainViolations,
        ],
        [client.fromStatus(Previous, toStatus(sent)), plainViolations],
        [client.fromConnectError(Previous, toConnectError(sent)), plainViolations],
      ]) {
        expect([decoded.toJSON(), decoded.declared]).toEqual([
          { ...sent.toJSON(), violations, truncated: undefined },
          i < 2,
        ]);
      }
    }
  },
);

test.each(ALL_COMPILERS)(
  "the examples of the 0.3.0 manual compile unchanged on TypeScript %s",
  async (compiler) => {
    const runGit = (...args: string[]) => execFileSync("git", args, { cwd: ROOT, encoding: "utf8" });
    const readReleased = (path: string) => runGit("show", `edee938:${path}`);
    const pages = runGit("ls-tree", "--name-only", "edee938", "README.md", "docs/").match(/^.+\.md$/gm)!;
    const examples = getExamples(pages, readReleased);
    const imported = {
      "contract.ts": readReleased("docs/examples/chat/contract.ts"),
      "shop.ts": readReleased("docs/examples/shop/contract.ts"),
      "errors.lock.json": readReleased("docs/examples/shop/errors.lock.json"),
      "chat_pb.ts": readReleased("docs/examples/rpc/chat_pb.ts"),
    };
    const { diagnostics } = await compile(compiler, { ...examples, ...imported }, { types: ["node"] });
    expect(Object.keys(examples).length).toBeGreaterThan(60);
    expect(diagnostics).toEqual(getShownDiagnostics(examples));
  },
);

test("a 0.3.0 client reads all data of this release, on every wire", async () => {
  const [Released, Current] = [released.defineErrors(UPLOAD_ENTRIES), defineErrors(UPLOAD_ENTRIES)];
  const property = fc.property(
    fc.constantFrom("IN_VALIBOT", "IN_ZOD", "IN_ARKTYPE"),
    anyUploadData,
    (code, data) => {
      const error = Current[code]({ data });
      const sent: any = error.toJSON().data;
      // 0.3.0 replaces a control character with a space when it decodes.
      const expected =
        sent &&
        JSON.parse(JSON.stringify(sent), (_, value) =>
          typeof value === "string" ? value.replace(/\p{Cc}/gu, " ") : value,
        );
      for (const decoded of [
        released.decodeError(Released, JSON.parse(JSON.stringify(toProblem(error)))),
        released.fromStatus(Released, toStatus(error)),
        released.fromConnectError(Released, toConnectError(error)),
      ])
        expect([decoded.code, decoded.declared, decoded.data]).toEqual([code, !!sent, expected]);
    },
  );
  await fc.assert(property, { seed: 29, numRuns: 400 });
});
