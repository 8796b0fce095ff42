import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assertForAnyValue, Chat, ROOM_FULL_JSON, createRoomFullError, SECRET } from "../testing/errors.ts";
import { toProblem } from "../http/index.ts";
import { decodeError, isErrorCode, isErrorOf, isPublicMessage, matchError } from "../index.ts";
import { getByteLength } from "../testing/samples.ts";

describe("decodeError", () => {
  test("reads the JSON form and a problem document", () => {
    for (const json of [
      ROOM_FULL_JSON,
      toProblem(createRoomFullError()),
      { ...ROOM_FULL_JSON, status: 500, data: { ...ROOM_FULL_JSON.data, newer: 1 } },
    ]) {
      const error = decodeError(Chat, json);
      expect(error).toMatchObject({ declared: true, status: "resource_exhausted", mayHaveRun: true });
      expect([error.toJSON(), error.source(), isErrorOf(Chat, error)]).toStrictEqual([
        ROOM_FULL_JSON,
        json,
        true,
      ]);
    }
  });

  test("keeps the server's message, and ignores members of the wrong type", () => {
    expect(decodeError(Chat, { code: "BANNED", message: "Yasaklısınız." }).message).toBe("Yasaklısınız.");
    expect(decodeError(Chat, { code: "BANNED", message: 1, detail: null, status: "403" })).toMatchObject({
      declared: true,
      message: "You are banned.",
    });
  });

  test.each<[unknown, object]>([
    [
      { code: "ROOM_ARCHIVED", message: "Gone.", data: { a: 1 } },
      { code: "ROOM_ARCHIVED", message: "Gone.", status: "unknown" },
    ],
    [
      { code: "ROOM_ARCHIVED", status: 404 },
      { code: "ROOM_ARCHIVED", status: "not_found", message: "The request failed for an unknown reason." },
    ],
    [
      { code: "INTERNAL", status: 500 },
      { code: "INTERNAL", status: "internal", message: "An internal error occurred." },
    ],
    [
      { ...ROOM_FULL_JSON, data: { room: 1 } },
      { code: "ROOM_FULL", status: "resource_exhausted" },
    ],
    [
      { title: "Service Unavailable", status: 503, detail: "Back soon." },
      { code: "UNKNOWN", status: "unavailable", httpStatus: 503, message: "Back soon." },
    ],
    [
      { title: "Conflict", status: 409, code: "no code", message: "x" },
      { code: "UNKNOWN", message: "Conflict" },
    ],
    [
      { code: "REQUEST_REFUSED", status: 404 },
      { code: "REQUEST_REFUSED", status: "not_found" },
    ],
    [
      { code: "INVALID_PAYLOAD", status: 413 },
      { status: "invalid_argument", httpStatus: 413 },
    ],
    [{ status: 507 }, { code: "UNKNOWN", status: "unknown" }],
    [{ status: 418 }, { code: "UNKNOWN", status: "invalid_argument" }],
    [{ code: "constructor" }, { code: "UNKNOWN" }],
    [{ code: "A".repeat(65) }, { code: "UNKNOWN" }],
    ["<html>", { code: "UNKNOWN", status: "unknown" }],
  ])("%j is undeclared", (json, expected) => {
    const error = decodeError(Chat, json);
    expect(error).toMatchObject({ ...expected, declared: false, data: undefined });
    expect(isErrorOf(Chat, error)).toBe(false);
  });

  test("an exception is not read as wire fields: its message stays in source()", () => {
    const error = decodeError(Chat, Object.assign(new Error(SECRET), { code: "ECONNREFUSED" }));
    expect(error.toJSON()).toEqual({ code: "UNKNOWN", message: "The request failed for an unknown reason." });
    expect(decodeError(Chat, new DOMException("x", "TimeoutError")).status).toBe("deadline_exceeded");
    expect(decodeError(Chat, createRoomFullError()).toJSON()).toEqual(ROOM_FULL_JSON);
  });

  test("returns a valid, bounded error for any input", async () => {
    const longString = fc.string({ unit: "binary", maxLength: 800, size: "max" });
    const errorLikeJson = fc.record({
      code: fc.constantFrom("ROOM_FULL", "BANNED", "NEW", "__proto__"),
      message: fc.oneof(longString, fc.jsonValue()),
      data: fc.oneof(fc.record({ room: longString, limit: fc.double() }), fc.jsonValue()),
    });
    await assertForAnyValue(
      (json) => {
        const error = decodeError(Chat, json);
        expect([isErrorCode(error.code), isPublicMessage(error.message)]).toEqual([true, true]);
        expect(getByteLength(JSON.stringify(error.data ?? {}))).toBeLessThanOrEqual(1024);
        expect(error.data !== undefined).toBe(error.declared && error.code === "ROOM_FULL");
      },
      errorLikeJson,
      fc.jsonValue(),
    );
  });
});

describe("matchError", () => {
  const describeError = (json: unknown) =>
    matchError(decodeError(Chat, json), {
      TEXT_REQUIRED: () => "empty",
      ROOM_FULL: ({ data }) => data.limit,
      BANNED: () => "banned",
      unknown: ({ code }) => `unknown ${code}`,
    });

  test("calls the arm for the code", () => expect(describeError(ROOM_FULL_JSON)).toBe(50));

  test("a newer code, or invalid data, calls the unknown arm", () => {
    expect(describeError({ code: "ROOM_ARCHIVED" })).toBe("unknown ROOM_ARCHIVED");
    expect(describeError({ code: "ROOM_FULL" })).toBe("unknown ROOM_FULL");
  });

  test("from JavaScript, a missing arm falls back to unknown, which must exist", () => {
    const matchErrorUntyped = matchError as any;
    expect([
      matchErrorUntyped(createRoomFullError(), { unknown: () => 1 }),
      matchErrorUntyped(null, { unknown: () => 2 }),
    ]).toEqual([1, 2]);
    expect(() => matchErrorUntyped(createRoomFullError(), {})).toThrow("matchError needs an unknown arm");
  });
});
