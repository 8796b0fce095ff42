import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  ActionError,
  CodecError,
  decodeError,
  GuardRejection,
  handleError,
  LifecycleError,
  pickErrors,
  toLoggable,
  violation,
} from "./index.ts";
import { ROOT } from "./testing/compile.ts";
import {
  Chat,
  createDatabaseError,
  assertForAnyValue,
  INTERNAL_JSON,
  createReportRecorder,
  createRoomFullError,
  SECRET,
} from "./testing/errors.ts";

test("never throws, and reports any foreign value once", async () => {
  await assertForAnyValue((thrown) => {
    const { reportedErrors, onError } = createReportRecorder();
    expect(handleError(thrown, { onError, signal: AbortSignal.abort("gone") }).toJSON()).toEqual(
      INTERNAL_JSON,
    );
    expect([reportedErrors.length, toLoggable(reportedErrors[0]!).code]).toEqual([1, "INTERNAL"]);
  });
});

test("the request id is sent and is visible to onError, and a shared error is not changed", () => {
  const shared = Chat.BANNED({ cause: 1 });
  const { reportedErrors, onError } = createReportRecorder();
  const sentIds = ["a", "b", undefined].map(
    (requestId) => handleError(shared, { onError, requestId }).toJSON().requestId,
  );
  expect([sentIds, reportedErrors.map((error) => error.requestId)]).toEqual([
    ["a", "b", undefined],
    ["a", "b", undefined],
  ]);
  expect([reportedErrors[0]!.source(), reportedErrors[2] === shared, "requestId" in shared]).toEqual([
    1,
    true,
    false,
  ]);
});

test.each(["", "a".repeat(129), "a\r\nSet-Cookie: x", "ş", "a\n", ["a"], null, 7 as any])(
  "the invalid id %j is omitted",
  (requestId) => {
    expect(handleError(SECRET, { ...createReportRecorder(), requestId }).toJSON()).toStrictEqual(
      INTERNAL_JSON,
    );
  },
);

test("a masked error keeps only the request id, and a guard's ack not even that", () => {
  const options = {
    ...createReportRecorder(),
    requestId: "~ ".repeat(64),
    contract: pickErrors(Chat, "ROOM_FULL"),
  };
  const details = { retryAfterMs: 5, violations: [violation("a", "B", "c")] };
  const upstream = decodeError(Chat, { code: "BANNED", status: 402, requestId: "theirs", ...details });
  for (const thrown of [Chat.BANNED(details), upstream]) {
    const error = handleError(thrown, options);
    expect([error.toJSON(), error.httpStatus]).toStrictEqual([
      { ...INTERNAL_JSON, requestId: options.requestId },
      undefined,
    ]);
  }
  expect(handleError(GuardRejection.ack(Chat.BANNED(details)), options).toJSON()).toStrictEqual(
    Chat.BANNED().toJSON(),
  );
});

test("an error that has been handled is not reported again when it is rethrown", () => {
  for (const thrown of [createDatabaseError(), ActionError.internal(1)]) {
    const { reportedErrors, onError } = createReportRecorder();
    handleError(handleError(thrown, { onError }), { onError, requestId: "1" });
    expect(reportedErrors).toHaveLength(1);
  }
});

test("an error that needs no report and no id is returned unchanged, and so is a value that mapError returns", () => {
  const { reportedErrors, onError } = createReportRecorder();
  const error = createRoomFullError();
  expect(handleError(error, { onError })).toBe(error);
  expect([handleError(SECRET, { onError, mapError: ((value: unknown) => value) as any })]).toEqual(
    reportedErrors,
  );
  expect(handleError(SECRET, { onError })).toBe(reportedErrors[1]);
});

test("a mapped error keeps the exception for the log, unless it has a cause of its own", () => {
  const thrown = createDatabaseError();
  const getMappedSource = (mapError: any) =>
    handleError(thrown, { ...createReportRecorder(), mapError }).source();
  expect([
    getMappedSource(createRoomFullError),
    getMappedSource(() => Chat.BANNED({ cause: 1 })),
    getMappedSource((value: unknown) => value),
  ]).toEqual([thrown, 1, thrown]);
  const { reportedErrors, onError } = createReportRecorder();
  handleError(thrown, { onError, requestId: "1", mapError: (() => new Error(SECRET)) as any });
  expect(reportedErrors.map((error) => [error.requestId, String(error.source())])).toEqual([
    ["1", "TypeError: mapError must return a public error or undefined"],
    ["1", String(thrown)],
  ]);
});

test.each([ActionError.internal, LifecycleError.connected, LifecycleError.disconnected, CodecError.encode])(
  "an error with an internal status has stack frames, but not its source's message (%#)",
  (createError) => {
    for (const error of [
      createError(createDatabaseError()),
      handleError(createError(createDatabaseError()), { ...createReportRecorder(), requestId: "1" }),
    ]) {
      expect(error.stack).toContain("handle-error.test.ts");
      expect(inspect(error)).not.toContain(SECRET);
    }
  },
);

test("the fallback log line omits the message, even one that resembles stack frames", () => {
  using consoleError = vi.spyOn(console, "error").mockImplementation(() => {});
  const lookalike = new RangeError(`first\n    at ${SECRET} (a.js:1:1)\n${SECRET}@b.js:1`);
  for (const thrown of [
    ActionError.internal(lookalike),
    Object.assign(new Error(), { name: `${SECRET} x` }),
    SECRET,
  ])
    handleError(thrown, {} as any);
  expect(consoleError.mock.calls[0]![0]).toMatch(/is lost: RangeError\n +at .*handle-error\.test\.ts/);
  expect(consoleError).toHaveBeenCalledTimes(3);
  expect(String(consoleError.mock.calls)).not.toContain(SECRET);
});

test("under Jest, whose realm is not Node's, exceptions and promises are still recognised", async () => {
  mkdirSync(join(ROOT, ".scratch"), { recursive: true });
  const directory = mkdtempSync(join(ROOT, ".scratch", "jest-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  buildSync({
    entryPoints: [join(ROOT, "src/index.ts")],
    bundle: true,
    format: "cjs",
    target: "es2022",
    outfile: join(directory, "kit.cjs"),
  });
  writeFileSync(join(directory, "package.json"), '{ "jest": { "transform": {} } }');
  writeFileSync(
    join(directory, "realm.test.js"),
    `const fs = require("node:fs");
    const { decodeError, defineErrors, handleError } = require("./kit.cjs");
    test("an fs error is not decoded as a wire error", async () => {
      const caught = await fs.promises.readFile("missing-file").catch((error) => error);
      expect(caught instanceof Error).toBe(false);
      expect(decodeError(defineErrors({}), caught).toJSON()).toEqual({ code: "UNKNOWN", message: "The request failed for an unknown reason." });
    });
    test("a rejection from onError is only logged", async () => {
      const logLine = new Promise((resolve) => jest.spyOn(console, "error").mockImplementation(resolve));
      expect(handleError(new Error("x"), { onError: () => fs.promises.readFile("missing-file") }).code).toBe("INTERNAL");
      expect(await logLine).toContain("onError is missing or failed");
    });`,
  );
  const { stderr } = await promisify(execFile)(
    process.execPath,
    [join(ROOT, "node_modules/jest/bin/jest.js"), "-i", "--no-watchman", "--no-colors"],
    { cwd: directory },
  );
  expect(stderr).toContain("2 passed, 2 total");
});
