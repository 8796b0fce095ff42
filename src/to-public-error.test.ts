import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { toProblem, toResponse } from "./http/index.ts";
import { ActionError, defineErrors, GuardRejection, pickErrors, toPublicError } from "./index.ts";
import { replyFor } from "./websocket/index.ts";
import {
  assertForAnyValue,
  Chat,
  INTERNAL_JSON,
  createReportRecorder,
  createRoomFullError,
  SECRET,
} from "./testing/errors.ts";

test("any foreign value is INTERNAL, with the value as its source", async () => {
  await assertForAnyValue((thrown) => {
    const error = toPublicError(thrown, Chat);
    expect(error.toJSON()).toStrictEqual(INTERNAL_JSON);
    expect(error).toMatchObject({ stage: "action", status: "internal", mayHaveRun: true });
    expect(Object.is(error.source(), thrown)).toBe(true);
  });
});

describe("with a contract", () => {
  const Say = pickErrors(Chat, "TEXT_REQUIRED");

  test("declared errors, built-in ones and other stages pass", () => {
    const allowed = [
      Chat.TEXT_REQUIRED(),
      ActionError.rejected("TEXT_REQUIRED", "By hand."),
      ActionError.internal(1),
      GuardRejection.error("NO", "No."),
    ];
    for (const error of allowed) expect(toPublicError(error, Say)).toBe(error);
  });

  test("another action error is masked and reported, whatever its status", () => {
    const slow = defineErrors({ SLOW: { message: "x", status: "deadline_exceeded" } }).SLOW();
    for (const error of [createRoomFullError(), ActionError.rejected("OTHER", "x"), slow]) {
      const { reportedErrors, onError } = createReportRecorder();
      expect(toResponse(error, { contract: Say, onError }).status).toBe(500);
      expect(reportedErrors.map((reported) => reported.source())).toEqual([error]);
      expect(toPublicError(error)).toBe(error);
    }
  });

  test("the same code from another contract, with other data, is masked", () => {
    const Other = defineErrors(
      { TEXT_REQUIRED: { message: "x", data: v.object({ key: v.string() }) } },
      { domain: "chat.example.com" },
    );
    expect(toPublicError(Other.TEXT_REQUIRED({ data: { key: SECRET } }), Say).code).toBe("INTERNAL");
  });

  test("a copy of an entry with another message passes, and one with another status, domain or data is masked", () => {
    const createVariant = (overrides: object, domain = "chat.example.com") =>
      (defineErrors as any)(
        { BANNED: { message: "x", status: "permission_denied", ...overrides } },
        { domain },
      ).BANNED();
    for (const error of [createVariant({}), createVariant({ close: { code: 4000 }, httpStatus: 451 })]) {
      expect(toPublicError(error, Chat)).toBe(error);
    }
    const others = [
      createVariant({ status: "aborted" }),
      createVariant({}, "other"),
      createVariant({ data: v.object({}) }),
      ActionError.rejected("BANNED", "x"),
    ];
    for (const error of others) expect(toPublicError(error, Chat).code).toBe("INTERNAL");
    const Data = defineErrors({ A: { message: "x", data: v.object({ n: v.number() }) } });
    expect(toPublicError(ActionError.rejected("A", "x"), Data).code).toBe("INTERNAL");
  });

  test("masking never removes a close, and adds none", () => {
    expect(replyFor(Chat.BANNED(), { contract: Say })).toEqual({
      type: "close",
      code: 1011,
      reason: "INTERNAL",
    });
    expect(replyFor(createRoomFullError(), { contract: Say }).type).toBe("error");
  });
});

test("a contract is identified by its brand, not by its shape", () => {
  const Say = pickErrors(Chat, "TEXT_REQUIRED");
  const getCodes = (...args: any[]) =>
    args.map((argument) => toProblem(createRoomFullError(), argument).code);
  expect(getCodes({}, Object.freeze({}), { requestId: "1" }, undefined, null)).toEqual(
    Array(5).fill("ROOM_FULL"),
  );
  expect(getCodes(Say, { ...Say }, { contract: Say }, defineErrors({}))).toEqual(Array(4).fill("INTERNAL"));
});
