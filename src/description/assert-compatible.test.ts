import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { assertCompatible, defineErrors, describeErrors, mergeErrors, pickErrors } from "../index.ts";
import { Chat } from "../testing/errors.ts";

const Billing = defineErrors({ UNPAID: { message: "Pay first." } }, { domain: "billing.example.com" });

describe("assertCompatible, at run time", () => {
  const assertUntyped = assertCompatible as (published: object, next: object) => void;
  const createKeyContract = (k: any): object =>
    (defineErrors as any)({
      A: { message: "x", ...(k && { data: v.object({ first: v.optional(v.string()), k }) }) },
    });
  const [string, optional] = [v.string(), v.optional(v.string())];

  test("the message names each change", () => {
    const createCloseContract = (code: number) =>
      (defineErrors as any)({ A: { message: "x", close: { code } } });
    expect(() => assertUntyped(createCloseContract(4000), createCloseContract(4001))).toThrow(
      "A changed its close",
    );
    expect(() => assertUntyped(Chat, mergeErrors(Chat, Billing))).not.toThrow();
    expect(() => assertUntyped(Chat, pickErrors(Chat, "TEXT_REQUIRED", "BANNED"))).toThrow(
      "ROOM_FULL was removed",
    );
    expect(() =>
      assertUntyped(Billing, defineErrors({ UNPAID: { message: "x", status: "aborted" } })),
    ).toThrow("UNPAID changed its status from invalid_argument to aborted");
    expect(() => assertUntyped(Billing, defineErrors({ UNPAID: { message: "x" } }))).toThrow(
      "UNPAID changed its domain",
    );
  });

  test.each([
    [undefined, string],
    [optional, string],
    [optional, optional],
    [optional, undefined],
    [string, v.picklist(["a"])],
    [v.picklist(["a", 1]), v.picklist([1])],
    [v.union([v.literal(true), v.literal(false)]), v.boolean()],
  ])("old clients can read change %#", (before, after) =>
    expect(() => assertUntyped(createKeyContract(before), createKeyContract(after))).not.toThrow(),
  );

  test.each([
    [string, undefined],
    [string, optional],
    [string, v.number()],
    [string, v.nullable(string)],
    [v.literal(true), v.boolean()],
    [string, v.picklist(["a", 1])],
    [v.picklist(["a"]), string],
    [v.picklist(["a"]), v.picklist(["a", "b"])],
  ])("old clients cannot read change %#", (before, after) =>
    expect(() => assertUntyped(createKeyContract(before), createKeyContract(after))).toThrow(
      "A changed data.k",
    ),
  );
});

describe("inside arrays and objects", () => {
  const createContract = (data: unknown): any => (defineErrors as any)({ A: { message: "x", data } });
  const BASE = {
    sku: z.string().min(1),
    kind: z.enum(["a", "b"]),
    tags: z.array(z.uuid()),
    note: z.string().optional(),
  };
  const createRowsContract = (change: object, createArraySchema = (item: any): any => z.array(item).max(5)) =>
    createContract(
      z.object({ order: z.object({ rows: createArraySchema(z.object({ ...BASE, ...change })) }) }),
    );
  const stored = JSON.parse(JSON.stringify(describeErrors(createRowsContract({}))));
  const formatUnreadable = (path: string) =>
    `A changed data.order.rows${path} in a way that old clients cannot read`;
  const formatRemovedCheck = (path: string, assertUntyped: string) =>
    `A removed or changed a check of data.order.rows${path}: ${assertUntyped}`;

  test.each([
    [createContract(z.object({ order: z.object({}) })), formatUnreadable("")],
    [createRowsContract({}, (item) => z.array(item).max(5).nullable()), formatUnreadable("")],
    [createRowsContract({}, (item) => z.array(item.nullable()).max(5)), formatUnreadable("[]")],
    [createRowsContract({}, (item) => z.array(item.omit({ sku: true })).max(5)), formatUnreadable("[].sku")],
    [createRowsContract({}, (item) => z.array(item).max(6)), formatRemovedCheck("", "maxItems(5)")],
    [createRowsContract({ sku: BASE.sku.optional() }), formatUnreadable("[].sku")],
    [createRowsContract({ sku: z.string() }), formatRemovedCheck("[].sku", "minLength(1)")],
    [createRowsContract({ kind: z.enum(["a", "b", "c"]) }), formatUnreadable("[].kind")],
    [createRowsContract({ note: z.number() }), formatUnreadable("[].note")],
    [createRowsContract({ note: z.array(z.string()) }), formatUnreadable("[].note")],
    [createRowsContract({ note: z.string().nullish() }), formatUnreadable("[].note")],
    [createRowsContract({ tags: z.object({}) }), formatUnreadable("[].tags")],
    [createRowsContract({ tags: z.array(z.email()) }), formatRemovedCheck("[].tags[]", 'format("uuid")')],
  ])("the message names the path of the changed key (%#)", (next, message) => {
    for (const published of [stored, createRowsContract({})])
      expect(() => assertCompatible(published, next)).toThrow(new TypeError(message));
  });

  test.each([
    { more: z.array(z.number()) },
    { note: z.string() },
    { kind: z.literal("a") },
    { sku: BASE.sku.max(9).refine(() => true) },
  ])("old clients can read change %#", (change) =>
    expect(() => assertCompatible(stored, createRowsContract(change))).not.toThrow(),
  );

  test.each([
    [z.iso.datetime(), z.iso.datetime({ offset: true })],
    [z.uuidv4(), z.uuid()],
    [z.string().regex(/a/), z.string().regex(/a/i)],
  ])("a zod format that accepts more values is a breaking change (%#)", (before, after) => {
    expect(() =>
      assertCompatible(createContract(z.object({ k: before })), createContract(z.object({ k: after }))),
    ).toThrow("data.k");
  });

  test("between two libraries, checks are not compared, and types are", () => {
    const old = createContract(v.object({ k: v.pipe(v.string(), v.email()) }));
    expect(() => assertCompatible(old, createContract(z.object({ k: z.string() })))).not.toThrow();
    expect(() => assertCompatible(old, createContract(z.object({ k: z.number() })))).toThrow(
      "A changed data.k",
    );
  });
});
