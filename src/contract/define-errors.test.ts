import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import {
  assertForAnyValue,
  Chat,
  createReportRecorder,
  ROOM_FULL_JSON,
  createRoomFullError,
  SECRET,
  getThrown,
} from "../testing/errors.ts";
import { toResponse } from "../http/index.ts";
import { decodeError, defineErrors, handleError, isErrorOf, isPublicMessage } from "../index.ts";
import { getByteLength } from "../testing/samples.ts";
import { replyFor } from "../websocket/index.ts";

const defineUntyped = defineErrors as (entries: object, options?: object) => any;
const defineConstructor = (message: string, entries: v.ObjectEntries) =>
  defineUntyped({ A: { message, data: v.object(entries) } }).A;
const getJsonByteLength = (value: unknown) => getByteLength(JSON.stringify(value));

test("a constructor creates an action error from its entry", () => {
  expect(createRoomFullError()).toMatchObject({
    ...ROOM_FULL_JSON,
    stage: "action",
    status: "resource_exhausted",
    declared: true,
    mayHaveRun: true,
  });
  expect(Chat.TEXT_REQUIRED().status).toBe("invalid_argument");
  expect(defineUntyped({ CANCELED: { message: "x" } }).CANCELED().status).toBe("canceled");
  expect(replyFor(Chat.BANNED())).toEqual({ type: "close", code: 4003, reason: "BANNED" });
  expect([Object.keys(Chat), Object.isFrozen(Chat)]).toEqual([
    ["TEXT_REQUIRED", "ROOM_FULL", "BANNED"],
    true,
  ]);
});

const createEntryWithField = (schema: unknown) => ({ message: "x", data: v.object({ k: schema as any }) });
const createEntryWithKeyLength = (length: number, schema: any) => ({
  message: "x",
  data: v.object({ ["k".repeat(length)]: schema }),
});

test.each<[string, unknown]>([
  ["public message must be a string", undefined],
  ["public message must be at most 1024 bytes", { message: "ş".repeat(513) }],
  ["status must be one of Connect's 16 names", { message: "x", status: "toString" }],
  [
    "an entry has only message, status, httpStatus, data, close, description, deprecated and common",
    { message: "x", staus: "aborted" },
  ],
  ["close code must be an integer", { message: "x", close: { code: 1006 } }],
  [
    "close reason must be at most 123 bytes",
    { message: "x", close: { code: 4000, reason: "a".repeat(124) } },
  ],
  ["close has only code and reason", { message: "x", close: { code: 4000, raeson: "" } }],
  ["a placeholder is not a key of data", { message: "{k}" }],
  ["a placeholder is not a key of data", { ...createEntryWithField(v.string()), message: "{}" }],
  ["the text has an unclosed {", { message: "{{{k" }],
  [
    "data must have keys that are printable strings",
    { message: "x", data: v.object({ constructor: v.string() }) },
  ],
  ["data must have keys that are printable strings", { message: "x", data: v.object({ "a\n": v.string() }) }],
  ["data has too many or too long keys", createEntryWithKeyLength(1018, v.string())],
  ["data has too many or too long keys", createEntryWithKeyLength(995, v.number())],
  ["data has too many or too long keys", createEntryWithKeyLength(1015, v.boolean())],
  ["data has too many or too long keys", createEntryWithKeyLength(1014, v.picklist(["a", "four", "b"]))],
])("at definition: %s (%#)", (expectedMessage, entry) => {
  const thrown = getThrown(() => defineUntyped({ VALID: { message: "x" }, INVALID: entry }));
  expect(thrown).toBeInstanceOf(TypeError);
  expect(thrown.message).toContain(`INVALID: ${expectedMessage}`);
});

test("at definition: the largest data that always fits passes", () => {
  const entries = {
    A: createEntryWithKeyLength(1017, v.string()),
    B: createEntryWithKeyLength(994, v.number()),
    C: createEntryWithKeyLength(1014, v.boolean()),
    D: createEntryWithField(v.picklist(["", 1, 1])),
  };
  expect(Object.keys(defineUntyped(entries, { domain: "d".repeat(253) }))).toHaveLength(4);
});

test("at definition: codes and the domain", () => {
  expect(() => defineUntyped({ A: { message: "x" }, bad: { message: "x" } })).toThrow(
    "entry 2: error code must match",
  );
  expect(() => defineUntyped({ INTERNAL: createEntryWithField(v.string()) })).toThrow(
    "a built-in code cannot have data",
  );
  for (const domain of ["a b", "ş", "d".repeat(254), 1])
    expect(() => defineUntyped({}, { domain })).toThrow("domain must be");
});

describe("raising", () => {
  test("drops keys that the schema does not declare", () => {
    const row = { room: "lobby", limit: 50, password: SECRET };
    expect(Chat.ROOM_FULL({ data: row }).toJSON()).toStrictEqual(ROOM_FULL_JSON);
  });

  test("fills placeholders once, and does not interpret placeholders in values", () => {
    const raise = defineConstructor("{{{a}}} {b} {a} } {c}", {
      a: v.string(),
      b: v.boolean(),
      c: v.exactOptional(v.number()),
    });
    expect(raise({ data: { a: "{b}$&\n", b: false } }).toJSON()).toStrictEqual({
      code: "A",
      message: "{{b}$& } false {b}$&  } …",
      data: { a: "{b}$&\n", b: false },
    });
    expect(defineConstructor("{a}", { a: v.string() })({ data: { a: "" } }).message).toBe(
      "The request failed.",
    );
    expect(defineConstructor("x", { a: v.optional(v.string()) })().data).toEqual({});
  });

  test("truncates long strings, and keeps short ones and the fixed segments", () => {
    const raise = defineConstructor(`{a} ${"x".repeat(500)} {b} {c} end`, {
      a: v.string(),
      b: v.string(),
      c: v.string(),
      d: v.optional(v.string()),
    });
    const error = raise({ data: { a: "a".repeat(5000), b: "short", c: "c".repeat(5000) } });
    expect(error.message).toBe(`${"a".repeat(253)}… ${"x".repeat(500)} short ${"c".repeat(253)}… end`);
    expect(error.data).toStrictEqual({ a: `${"a".repeat(495)}…`, b: "short", c: `${"c".repeat(495)}…` });
  });

  test("does not truncate data of exactly 1024 bytes, including escapes", () => {
    const raise = defineConstructor("x", { a: v.string() });
    for (const [unit, count] of [
      ["a", 1016],
      ['"', 508],
      ["\\", 508],
      ["部", 338],
    ] as const) {
      expect(raise({ data: { a: unit.repeat(count) } }).data.a).toBe(unit.repeat(count));
      const keptCount = Math.floor(1013 / (getJsonByteLength(unit) - 2));
      expect(raise({ data: { a: unit.repeat(count + 1) } }).data.a).toBe(`${unit.repeat(keptCount)}…`);
    }
    expect(raise({ data: { a: `a${'"'.repeat(600)}` } }).data.a).toBe(`a${'"'.repeat(506)}…`);
  });

  test("never truncates a number", () => {
    const raise = defineConstructor(`${"x".repeat(1016)}{n}{m}`, { n: v.number(), m: v.number() });
    expect(raise({ data: { n: 123456789, m: 12 } }).message).toBe(`${"x".repeat(1016)}…12`);
  });

  test.each<[unknown, string]>([
    [{ room: SECRET, limit: SECRET }, "data.limit does not match its schema"],
    [{ room: SECRET, limit: NaN }, "data.limit is not finite"],
    [{ room: SECRET, limit: Infinity }, "data.limit is not finite"],
    [{ room: SECRET, limit: -Infinity }, "data.limit is not finite"],
    [undefined, "data.room does not match its schema"],
    [SECRET, "data is not an object"],
    [Object.defineProperty({}, "room", { get: () => JSON.parse(SECRET) }), "reading data threw"],
  ])("drops all of invalid data, and reports it (%#)", (data, expectedIssue) => {
    const contract = defineUntyped({
      FULL: {
        message: "{room} is full.",
        status: "aborted",
        close: { code: 4001 },
        data: v.object({ room: v.string(), limit: v.number() }),
      },
    });
    const error = contract.FULL({ data, cause: 7 });
    const { reportedErrors, onError } = createReportRecorder();
    expect(toResponse(contract.FULL({ data }), { contract, onError }).status).toBe(409);
    expect(reportedErrors).toHaveLength(1);
    expect(error.toJSON()).toStrictEqual({ code: "FULL", message: "… is full." });
    expect(error.source()).toMatchObject({
      message: `FULL: ${expectedIssue}, so the data was dropped`,
      cause: 7,
    });
    expect(replyFor(error)).toMatchObject({ type: "close", code: 4001 });
    expect([
      error.declared,
      isErrorOf(contract, error),
      decodeError(contract, error.toJSON()).declared,
    ]).toEqual([true, true, false]);
    expect(error.stack).toContain("define-errors.test.ts");
  });

  test("keeps the declared keys of dropped data unchanged, to match its type", () => {
    const row = { room: "lobby", limit: NaN, password: SECRET };
    expect(Chat.ROOM_FULL({ data: row }).data).toStrictEqual({ room: "lobby", limit: NaN });
    expect(Chat.ROOM_FULL({ data: { room: "lobby" } as any }).data).toStrictEqual({ room: "lobby" });
    expect(
      Chat.ROOM_FULL({ data: Object.defineProperty(row, "room", { get: () => JSON.parse("{") }) }).data,
    ).toEqual({});
  });

  test("keeps and reports an exception that is passed instead of the options", async () => {
    const withData = Object.assign(new Error(SECRET), { data: { room: SECRET, limit: 1 }, retryAfterMs: 5 });
    for (const caught of [
      withData,
      runInNewContext("new Error()"),
      SECRET,
      null,
      { code: "23505" },
      { message: "x", violations: [{ field: "", code: "A", message: SECRET }] },
    ]) {
      const { reportedErrors, onError } = createReportRecorder();
      const error = await Promise.reject(caught).catch(Chat.BANNED);
      expect([handleError(error, { onError }).toJSON(), reportedErrors[0]?.source()]).toEqual([
        Chat.BANNED().toJSON(),
        caught,
      ]);
    }
    expect(JSON.stringify(await Promise.reject(withData).catch(Chat.ROOM_FULL))).not.toContain(SECRET);
    expect(Chat.BANNED({}).source()).toBeUndefined();
  });

  test("does not throw when a getter on its options throws", () => {
    const options = Object.defineProperty({}, "cause", { get: () => JSON.parse("{") });
    expect(Chat.BANNED(options).source()).toBeInstanceOf(SyntaxError);
  });

  test("captures a stack for errors with an internal status, and for all with the stacks option", () => {
    const entries = Object.fromEntries(
      ["internal", "unknown", "data_loss", "unavailable"].map((status) => [
        status.toUpperCase(),
        { message: "x", status },
      ]),
    );
    const checkTopFrames = (contract: any) =>
      Object.values<any>(contract).map((raise) => /define-errors\.test/.test(raise().stack.split("\n")[1]));
    expect(checkTopFrames(defineUntyped(entries))).toEqual([true, true, true, false]);
    expect(checkTopFrames(defineUntyped(entries, { stacks: true }))).toEqual([true, true, true, true]);
  });

  test("fills a close reason, and keeps its fixed segments within 123 bytes", () => {
    const Kicks = defineErrors({
      KICKED: {
        message: "x",
        data: v.object({ by: v.string() }),
        close: { code: 4001, reason: "Kicked by {by}. {{Bye}}" },
      },
    });
    const getCloseReason = (by: string) => (replyFor(Kicks.KICKED({ data: { by } })) as any).reason;
    expect(getCloseReason("a\nb")).toBe("Kicked by a b. {Bye}");
    expect(getCloseReason("ş".repeat(500))).toBe(`Kicked by ${"ş".repeat(51)}…. {Bye}`);
  });

  test("reports a cause, and nothing without one", () => {
    const { reportedErrors, onError } = createReportRecorder();
    for (const error of [Chat.BANNED(), createRoomFullError(), Chat.BANNED({ cause: 0 })])
      toResponse(error, { onError });
    expect(reportedErrors.map((error) => error.source())).toEqual([0]);
  });

  test("with any data returns a valid, bounded error that decodes to itself", async () => {
    const contract = defineUntyped({
      A: {
        message: "<{a}|{b}|{n}|{a}>",
        data: v.object({
          a: v.string(),
          b: v.optional(v.string()),
          n: v.number(),
          k: v.optional(v.picklist(["x", 2])),
        }),
      },
    });
    const text = fc.string({
      unit: fc.constantFrom("a", '"', "\\", "ş", "部", "😀", "\n", "\ud800", "\u2028"),
      maxLength: 900,
      size: "max",
    });
    const dataArbitrary = fc.record(
      { a: text, b: text, n: fc.double(), k: fc.constantFrom("x", 2) },
      { requiredKeys: ["a", "n"] },
    );
    await assertForAnyValue((data) => {
      const error = contract.A({ data });
      expect(isPublicMessage(error.message)).toBe(true);
      expect(error.message).toMatch(/^<.*\|.*\|.*\|.*>$/s);
      expect(getJsonByteLength(error.toJSON().data ?? {})).toBeLessThanOrEqual(1024);
      const wire = JSON.stringify(error);
      expect(JSON.stringify(decodeError(contract, JSON.parse(wire)))).toBe(wire);
    }, dataArbitrary);
  });
});
