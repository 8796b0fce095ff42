import * as v from "valibot";
import { expect, test } from "vitest";
import {
  ActionError,
  decodeError,
  defineErrors,
  defineMessages,
  GuardRejection,
  isPublicMessage,
  mergeErrors,
  parseMessages,
  pickErrors,
  violation,
} from "../index.ts";
import { Chat, createDatabaseError, ROOM_FULL_JSON, createRoomFullError, SECRET } from "../testing/errors.ts";
import { decodeClose } from "../websocket/index.ts";

const Join = mergeErrors(
  pickErrors(Chat, "ROOM_FULL", "BANNED"),
  defineErrors({
    MOVED: { message: "Moved.", data: v.object({ to: v.nullable(v.string()) }), close: { code: 4000 } },
    CANCELED: { message: "Stopped." },
  }),
);
const ROWS = {
  ROOM_FULL: "{room} odası {limit} kişiliktir. {{}}",
  BANNED: "Yasaklandınız.",
  MOVED: "Yeni yer: {to}",
  INTERNAL: "İç hata.",
} as const;
const inTurkish = defineMessages(Join, ROWS);

test("translates raised and decoded errors, and built-in ones that have a row", () => {
  const errors = [
    createRoomFullError(),
    decodeError(Join, ROOM_FULL_JSON),
    Chat.BANNED(),
    ActionError.internal(1),
    decodeError(Join, { code: "INTERNAL" }),
  ];
  expect(errors.map(inTurkish)).toEqual([
    ...Array(2).fill("lobby odası 50 kişiliktir. {}"),
    "Yasaklandınız.",
    "İç hata.",
    "İç hata.",
  ]);
  expect(defineMessages(Join, ROWS)(GuardRejection.error("BANNED", "Custom message."))).toBe(
    "Yasaklandınız.",
  );
  const longMessage = inTurkish(Chat.ROOM_FULL({ data: { room: "{limit}\n".repeat(999), limit: 5 } }));
  expect([
    isPublicMessage(longMessage),
    longMessage.startsWith("{limit} {limit}"),
    longMessage.endsWith("… odası 5 kişiliktir. {}"),
  ]).toEqual([true, true, true]);
});

test("an error with no row, without its data, or of another contract keeps its own message", () => {
  const errors = [
    Chat.TEXT_REQUIRED(),
    Join.CANCELED(),
    Join.MOVED({ data: { to: null } }),
    decodeClose(Join, { code: 4000, reason: "MOVED" }),
    decodeError(Join, { code: "ROOM_FULL", message: "Full.", data: {} }),
    defineErrors({ BANNED: { message: "The card is banned." } }).BANNED(),
    decodeClose(Join, { code: 4999, reason: "BANNED" }),
  ];
  expect(errors.map(inTurkish)).toEqual(errors.map((error) => error.message));
  expect(inTurkish(createDatabaseError() as any)).toBe("The request failed.");
});

test("parseMessages accepts parsed JSON, and returns every issue without quoting the input", () => {
  const parsed = parseMessages(Join, JSON.parse(JSON.stringify(ROWS)));
  expect(parsed.ok && parsed.value(Chat.BANNED())).toBe("Yasaklandınız.");
  const invalidTable = {
    ROOM_FULL: `{${SECRET}}`,
    MOVED: 5,
    GONE: "x",
    [SECRET]: "x",
    INTERNAL: "a\nb",
    UNKNOWN: "{",
  };
  expect(parseMessages(Join, invalidTable)).toEqual({
    ok: false,
    issues: [
      {
        code: "ROOM_FULL",
        message: "ROOM_FULL: a placeholder is not a key of data; for a literal brace, write {{",
      },
      { code: "MOVED", message: "MOVED: public message must be a string" },
      { code: "GONE", message: "GONE: the code is not in the contract" },
      { message: "row 4: its key is not an error code" },
      { code: "INTERNAL", message: "INTERNAL: public message has a control character" },
      { code: "UNKNOWN", message: "UNKNOWN: the text has an unclosed {; for a literal brace, write {{" },
      { code: "BANNED", message: "BANNED: the row is missing" },
    ],
  });
  for (const json of [null, [], "{}"])
    expect(parseMessages(Join, json)).toMatchObject({
      ok: false,
      issues: [{ message: expect.stringContaining("must be an object") }],
    });
  expect(() => (defineMessages as any)(Join, invalidTable)).toThrow(
    /^ROOM_FULL: [^]*\nBANNED: the row is missing$/,
  );
});

test("a violation is translated by its code, unless its row needs data", () => {
  const violations = [
    violation("a", "BANNED", "x"),
    violation("a", createRoomFullError()),
    violation("a", "EMAIL", "Invalid."),
  ];
  expect(violations.map(inTurkish)).toEqual(["Yasaklandınız.", ROOM_FULL_JSON.message, "Invalid."]);
});
