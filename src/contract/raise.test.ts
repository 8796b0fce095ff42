import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { decodeError, defineErrors, handleError } from "../index.ts";
import { Chat, createDatabaseError, createReportRecorder, SECRET } from "../testing/errors.ts";

const Board = defineErrors({
  STALE: { message: "Version {version} is stale.", data: v.object({ version: v.number() }) },
  RATE_LIMITED: { message: "Slow down." },
});

test("a plain object with an unknown key is the cause, and still provides data and retryAfterMs", () => {
  for (const base of [{}, Object.create(null)]) {
    const state = Object.assign(base, { retryAfterMs: 1500, remaining: 0, data: { version: 2 } });
    const error = Board.STALE(state);
    expect(error.toJSON()).toMatchObject({ retryAfterMs: 1500, data: { version: 2 } });
    expect(error.source()).toBe(state);
  }
});

test("a public error provides data and retryAfterMs", () => {
  const decoded = decodeError(Board, { code: "STALE", data: { version: 3 }, retryAfterMs: 5 });
  const error = Board.STALE(decoded as any);
  expect({ data: error.data, retryAfterMs: error.retryAfterMs }).toEqual({
    data: { version: 3 },
    retryAfterMs: 5,
  });
});

test("options are not read from any other Error or class instance", () => {
  class Reply {
    status = 500;
  }
  for (const base of [new Error(SECRET), new Reply()]) {
    const thrown = Object.assign(base, { retryAfterMs: 5, data: { version: 4242 } });
    expect(JSON.stringify([Board.STALE(thrown), Board.RATE_LIMITED(thrown)])).not.toMatch(
      /4242|retryAfterMs/,
    );
  }
});

describe("withMessage", () => {
  test("raises the code with a different message, which has no placeholders", () => {
    const error = Chat.ROOM_FULL.withMessage("No seat in {room}.", {
      data: { room: "lobby", limit: 5 },
      retryAfterMs: 9,
    });
    const json = {
      code: "ROOM_FULL",
      message: "No seat in {room}.",
      data: { room: "lobby", limit: 5 },
      retryAfterMs: 9,
    };
    const { reportedErrors, onError } = createReportRecorder();
    expect(handleError(error, { contract: Chat, onError }).toJSON()).toEqual(json);
    expect(decodeError(Chat, json)).toMatchObject({ declared: true, message: json.message });
    expect(reportedErrors).toEqual([]);
  });

  test.each([createDatabaseError(), "", undefined, "a\nb", "a".repeat(1025)])(
    "falls back to the entry's message for an invalid one, and is reported (%#)",
    (invalidMessage) => {
      const { reportedErrors, onError } = createReportRecorder();
      expect(handleError((Chat.BANNED.withMessage as any)(invalidMessage), { onError }).message).toBe(
        "You are banned.",
      );
      expect(reportedErrors.map((error) => String(error.source()))).toEqual([
        expect.stringContaining("BANNED: public message"),
      ]);
    },
  );

  test("as the handler of a rejection, it keeps the rejection as the cause", async () => {
    // oxlint-disable-next-line typescript/unbound-method -- this is the mistake that is tested
    const error: any = await Promise.reject(SECRET).catch(Chat.BANNED.withMessage as any);
    expect([error.message, error.source()]).toEqual(["You are banned.", SECRET]);
  });

  test("a constructor never takes a message, for any arguments", () => {
    expect(
      [SECRET].map(Chat.BANNED as any).concat((Chat.BANNED as any)({ message: SECRET }, SECRET, SECRET)),
    ).toMatchObject([{ message: "You are banned." }, { message: "You are banned." }]);
  });
});
