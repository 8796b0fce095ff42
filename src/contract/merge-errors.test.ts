import { expect, test } from "vitest";
import { ActionError, defineErrors, GuardRejection, isErrorOf, mergeErrors, pickErrors } from "../index.ts";
import { Chat, createDatabaseError, createRoomFullError } from "../testing/errors.ts";

const Billing = defineErrors({ UNPAID: { message: "Pay first." } }, { domain: "billing.example.com" });

test("pickErrors keeps the named constructors", () => {
  expect(pickErrors(Chat, "BANNED")).toEqual({ BANNED: Chat.BANNED });
  expect(() => pickErrors(Chat, "GONE" as never)).toThrow("GONE is not in the contract");
  expect(() => pickErrors(Chat, "toString" as never)).toThrow("codes must be valid error codes");
});

test("mergeErrors merges contracts, and rejects a duplicate code", () => {
  expect(mergeErrors(Chat, Billing)).toEqual({ ...Chat, ...Billing });
  expect(mergeErrors(Chat, Billing, pickErrors(Chat, "BANNED")).BANNED).toBe(Chat.BANNED);
  const [message, domain] = ["Pay first.", "billing.example.com"];
  for (const [entry, options] of [
    [{ message: "Other message." }, { domain }],
    [{ message, httpStatus: 422 }, { domain }],
    [{ message, close: { code: 4000 } }, { domain }],
    [{ message }, {}],
  ]) {
    const other = (defineErrors as any)({ UNPAID: entry }, options);
    expect(() => (mergeErrors as any)(Billing, other)).toThrow("UNPAID is declared twice");
  }
  expect(() => mergeErrors(Billing, { A: () => Chat.BANNED() })).toThrow("expected a contract");
});

test("isErrorOf is true only for the contract's errors", () => {
  const OtherDomain = defineErrors({ UNPAID: { message: "Pay first." } });
  const All = mergeErrors(Chat, Billing);
  expect([createRoomFullError(), Billing.UNPAID()].map((error) => isErrorOf(All, error))).toEqual([
    true,
    true,
  ]);
  const others = [
    OtherDomain.UNPAID(),
    ActionError.rejected("UNPAID", "x"),
    GuardRejection.error(Billing.UNPAID()),
    createDatabaseError(),
    null,
  ];
  expect(others.filter((error) => isErrorOf(All, error))).toEqual([]);
  expect(isErrorOf(Billing, createRoomFullError())).toBe(false);
});

test("a description or an explicit default causes no conflict at compile time or run time", () => {
  const options = { domain: "billing.example.com" } as const;
  const Equivalent = defineErrors(
    { UNPAID: { message: "Pay first.", status: "invalid_argument", description: "Pay." } },
    options,
  );
  expect(mergeErrors(Billing, Equivalent).UNPAID().status).toBe("invalid_argument");
});
