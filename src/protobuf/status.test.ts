import { create, toBinary } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import * as fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { Chat, assertForAnyValue, INTERNAL_JSON, createRoomFullError } from "../testing/errors.ts";
import { ActionError, defineErrors, pickErrors } from "../index.ts";
import { ErrorInfoSchema, fromStatus, toStatus } from "./index.ts";

const Typed = defineErrors({
  A: {
    message: "x",
    data: v.object({
      s: v.string(),
      n: v.number(),
      b: v.boolean(),
      p: v.picklist(["a", 2]),
      o: v.optional(v.string()),
    }),
  },
});
const createErrorInfo = (init: object, typeUrl = "type.googleapis.com/google.rpc.ErrorInfo") => ({
  typeUrl,
  value: toBinary(ErrorInfoSchema, create(ErrorInfoSchema, init)),
});
const decodeStatus = (contract: any, ...details: any[]): any =>
  fromStatus(contract, { code: 10, message: "x", details });

test("data keeps its types in a round trip", async () => {
  const data = fc.record({
    s: fc.oneof(fc.string(), fc.constantFrom("1", "true")),
    n: fc.double({ noNaN: true, noDefaultInfinity: true }),
    b: fc.boolean(),
    p: fc.constantFrom("a", 2),
  });
  await fc.assert(
    fc.property(data, (input) => {
      const error = Typed.A({ data: input as any });
      expect(JSON.stringify(fromStatus(Typed, toStatus(error)))).toBe(JSON.stringify(error));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("numbers and booleans are parsed in other languages' formats, and other strings are rejected", () => {
  const decodeMetadata = (overrides: object) =>
    decodeStatus(
      Typed,
      createErrorInfo({ reason: "A", metadata: { s: "", n: "1", b: "false", p: "2", ...overrides } }),
    ).data;
  expect(decodeMetadata({ n: "-12.50E+10", b: "True" })).toStrictEqual({ s: "", n: -12.5e10, b: true, p: 2 });
  expect(decodeMetadata({ n: "1E5" }).n).toBe(100_000);
  for (const overrides of [
    { n: "" },
    { n: " 1" },
    { n: "1 " },
    { n: "0x10" },
    { n: "1e999" },
    { b: "1" },
    { b: "truest" },
    { b: "untrue" },
    { p: "b" },
  ]) {
    expect(decodeMetadata(overrides)).toBeUndefined();
  }
});

test("the 16 statuses have Connect's numbers, in both directions", () => {
  for (let code = 1; code <= 16; code++) {
    const status = Code[code]!.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    expect(toStatus((defineErrors as any)({ A: { message: "x", status } }).A()).code).toBe(code);
    const error = fromStatus(Chat, { code, message: "", details: [] });
    expect([error.status, error.code]).toEqual([
      status,
      { 1: "CANCELED", 4: "DEADLINE_EXCEEDED" }[code] ?? "UNKNOWN",
    ]);
  }
  expect([0, 17].map((code) => fromStatus(Chat, { code, message: "", details: [] }).status)).toEqual([
    "unknown",
    "unknown",
  ]);
});

test("another domain's reason is undeclared", () => {
  for (const domain of ["other.example.com", ""]) {
    expect(decodeStatus(Chat, createErrorInfo({ reason: "BANNED", domain }))).toMatchObject({
      declared: false,
      code: "BANNED",
      status: "aborted",
    });
  }
  const Own = defineErrors({ INTERNAL: { message: "Oops." } }, { domain: "own" });
  expect(
    ["own", "", "other"].map(
      (domain) => decodeStatus(Own, createErrorInfo({ reason: "INTERNAL", domain })).declared,
    ),
  ).toEqual([true, true, false]);
  expect(
    decodeStatus(Chat, createErrorInfo({ reason: "FIRST" }), createErrorInfo({ reason: "SECOND" })).code,
  ).toBe("FIRST");
});

test("an error created by the application takes the domain of the contract that declares its code", () => {
  const error = ActionError.rejected("TEXT_REQUIRED", "By hand.");
  expect([toStatus(error, Chat), toStatus(error)].map((status) => fromStatus(Chat, status).declared)).toEqual(
    [true, false],
  );
  expect(toStatus(error).details[0]!.value).toEqual(createErrorInfo({ reason: "TEXT_REQUIRED" }).value);
});

test("a detail of another type, or over 64 KiB, is skipped", () => {
  expect(decodeStatus(Chat, createErrorInfo({ reason: "A" }, "x/not.google.rpc.ErrorInfo")).code).toBe(
    "UNKNOWN",
  );
  expect(
    [65_529, 65_530].map(
      (size) => decodeStatus(Chat, createErrorInfo({ reason: "A", domain: "d".repeat(size) })).code,
    ),
  ).toEqual(["A", "UNKNOWN"]);
});

test("neither direction throws", async () => {
  expect(toStatus(createRoomFullError(), { contract: pickErrors(Chat, "BANNED") }).code).toBe(13);
  const randomStatuses = fc
    .uint8Array()
    .map((value) => ({ code: 2, message: "", details: [{ typeUrl: "/google.rpc.ErrorInfo", value }] }));
  await assertForAnyValue((value) => {
    expect(fromStatus(Chat, toStatus(value)).toJSON()).toEqual(INTERNAL_JSON);
    expect(fromStatus(Chat, value as any).declared).toBe(false);
  }, randomStatuses);
});
