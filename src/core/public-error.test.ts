import { execFileSync } from "node:child_process";
import { inspect } from "node:util";
import pino from "pino";
import { describe, expect, test } from "vitest";
import * as secondCopy from "wirefault";
import {
  ActionError,
  CodecError,
  ConnectionError,
  isErrorOf,
  isPublicError,
  LifecycleError,
  parsePayload,
  PublicError,
  toPublicError,
} from "../index.ts";
import {
  createEdgeCaseValues,
  Chat,
  createDatabaseError,
  ROOM_FULL_JSON,
  createRoomFullError,
  SECRET,
} from "../testing/errors.ts";
import * as v from "valibot";
import { createWithoutStack } from "./stack.ts";

function getLogOutput(error: Error) {
  const lines: string[] = [];
  const log = pino(
    { serializers: { withCause: pino.stdSerializers.errWithCause } },
    { write: (line) => lines.push(line) },
  );
  log.error(error);
  log.error({ err: error, withCause: error, nested: { error } }, "failed");
  return lines.join("");
}

const inspectDeep = (value: unknown) => inspect(value, { showHidden: true, depth: null, getters: true });

describe.each<[string, (source: any) => PublicError]>([
  ["toPublicError", (source) => toPublicError(source)],
  ["ActionError.internal", ActionError.internal],
  ["LifecycleError.connected", LifecycleError.connected],
  ["LifecycleError.disconnected", LifecycleError.disconnected],
  ["CodecError.decode", CodecError.decode],
  ["CodecError.encode", CodecError.encode],
  ["ConnectionError.partial", ConnectionError.partial],
  ["a contract's cause", (cause) => Chat.TEXT_REQUIRED({ cause })],
])("the source of %s", (_, createError) => {
  test("is reachable through source() alone", () => {
    const source = createDatabaseError();
    const error = createError(source);
    const views = [
      error.message,
      error.stack,
      String(error),
      JSON.stringify(error),
      inspect(error),
      inspectDeep(error),
      inspectDeep(structuredClone(error)),
      inspectDeep(Object.entries(error)),
      getLogOutput(error),
    ];
    expect(views.filter((view) => view?.includes(SECRET))).toEqual([]);
    expect(getLogOutput(error)).toContain(error.code);
    expect(error.source()).toBe(source);
  });
});

test("those views do show an ordinary cause", () => {
  const error = new Error("outer", { cause: createDatabaseError() });
  for (const view of [inspect(error), inspectDeep(structuredClone(error)), getLogOutput(error)])
    expect(view).toContain(SECRET);
});

test("a rejected payload is in no view of its error", () => {
  for (const payload of [`{"pin":"${SECRET}"}`, `{${SECRET}`, SECRET]) {
    const { error } = parsePayload(v.object({ pin: v.number() }), payload) as any;
    expect(inspectDeep(error) + getLogOutput(error)).not.toContain(SECRET);
  }
});

test("a public error is a native, unfrozen Error", () => {
  const error = createRoomFullError();
  expect(error).toBeInstanceOf(Error);
  expect(error).toBeInstanceOf(PublicError);
  expect(Object.prototype.toString.call(error)).toBe("[object Error]");
  expect(Object.isFrozen(error)).toBe(false);
  expect(Object.keys(error)).toEqual([
    "stage",
    "code",
    "status",
    "data",
    "declared",
    "mayHaveRun",
    "httpStatus",
  ]);
  expect(Object.assign(createRoomFullError(), { name: "Renamed" }).name).toBe("Renamed");
  expect(Chat.BANNED().toJSON()).toStrictEqual({ code: "BANNED", message: "You are banned." });
});

test("mutating an error does not change its JSON", () => {
  const error = createRoomFullError();
  error.data.room = SECRET;
  error.toJSON().data!.room = SECRET;
  Object.assign(error, { message: SECRET, code: SECRET, extra: SECRET });
  expect(error.toJSON()).toStrictEqual(ROOM_FULL_JSON);
});

describe("stack traces", () => {
  test("createWithoutStack captures none", () => {
    let captured: unknown = "not run";
    createWithoutStack(() => ((captured = new Error("x").stack), new Error("y")));
    expect(captured).toBeUndefined();
  });

  test("a rejection has none, and other errors keep theirs", () => {
    const limit = Error.stackTraceLimit;
    expect(Chat.BANNED().stack).toBe("PublicError: You are banned.");
    expect(Error.stackTraceLimit).toBe(limit);
    expect((toPublicError(new Error("x")).source() as Error).stack).toContain("public-error.test.ts");
  });

  test.each([
    ["read-only", "Object.freeze(Error)", "10"],
    ["absent", "delete Error.stackTraceLimit", "absent"],
  ])("Error.stackTraceLimit may be %s", (_, setupCode, expectedLimit) => {
    const script = `const { ActionError } = await import("wirefault"); ${setupCode};
      console.log(ActionError.rejected("A", "b").stack, "stackTraceLimit" in Error ? Error.stackTraceLimit : "absent")`;
    const output = execFileSync(process.execPath, ["--input-type=module", "-e", script], {
      encoding: "utf8",
      env: {},
    });
    expect(output).toBe(`PublicError: b ${expectedLimit}\n`);
  });
});

describe("isPublicError", () => {
  test("never matches by shape", () => {
    const lookalike = Object.assign(new Error("x"), createRoomFullError(), {
      name: "PublicError",
      source() {},
      toJSON() {},
    });
    for (const value of [
      lookalike,
      createDatabaseError(),
      structuredClone(createRoomFullError()),
      null,
      "INTERNAL",
      ...createEdgeCaseValues(),
    ]) {
      expect([isPublicError(value), value instanceof PublicError]).toEqual([false, false]);
    }
  });

  test("recognises a second copy's errors, which are not masked", () => {
    expect(secondCopy.toPublicError).not.toBe(toPublicError);
    const OtherContract = secondCopy.defineErrors(
      { TEXT_REQUIRED: { message: "Text must not be empty." } },
      { domain: "chat.example.com" },
    );
    const error = OtherContract.TEXT_REQUIRED();
    expect([isPublicError(error), error instanceof PublicError, isErrorOf(Chat, error)]).toEqual([
      true,
      true,
      true,
    ]);
    expect(toPublicError(error, Chat)).toBe(error);
    expect(secondCopy.toPublicError(createRoomFullError(), Chat).toJSON()).toEqual(ROOM_FULL_JSON);
  });
});
