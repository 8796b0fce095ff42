import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import { Schema } from "effect";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ENTRY } from "../core/entry.ts";
import { decodeError, defineErrors, handleError } from "../index.ts";
import { DUPLICATES, LIBRARIES, uuid } from "../testing/data-schemas.ts";
import { createReportRecorder, flushPromises, SECRET } from "../testing/errors.ts";
import { getByteLength } from "../testing/samples.ts";

const createContract = (data: unknown) => (defineErrors as any)({ A: { message: "x", data } });
const createArray = <T>(count: number, createItem: (i: number) => T) =>
  Array.from({ length: count }, (_, i) => createItem(i));

/** Returns the serialized data, and the messages that `onError` receives. */
function raiseWithData(schema: unknown, data: unknown) {
  const { reportedErrors, onError } = createReportRecorder();
  const sent: any = handleError(createContract(schema).A({ data }), { onError }).toJSON().data;
  return { sent, reports: reportedErrors.map((error) => (error.source() as Error).message) };
}
const createDroppedResult = (expectedIssue: string) => ({
  sent: undefined,
  reports: [`A: ${expectedIssue}, so the data was dropped`],
});

describe.each(LIBRARIES)("in %s", (library) => {
  const schema = DUPLICATES[library];
  const data = { table: "users", ids: [uuid(1)], rows: [{ sku: "a", left: null, kind: "b" }] };

  test("an undeclared key is not sent, at any depth, and control characters are kept", () => {
    const input = {
      ...data,
      more: SECRET,
      rows: [{ ...data.rows[0], sku: "a\n", more: SECRET, toJSON: () => SECRET }],
      owner: { name: "n", more: { more: SECRET } },
    };
    expect(raiseWithData(schema, input)).toStrictEqual({
      sent: { ...data, rows: [{ sku: "a\n", left: null, kind: "b" }], owner: { name: "n" } },
      reports: [],
    });
  });

  test("a key that is optional and nullable distinguishes null from undefined", () => {
    expect(raiseWithData(schema, { ...data, owner: null }).sent).toStrictEqual({ ...data, owner: null });
    expect(raiseWithData(schema, { ...data, owner: undefined }).sent).toStrictEqual(data);
  });

  test("an array of uuids loses complete items, and a long sibling string is truncated", () => {
    const { sent, reports } = raiseWithData(schema, {
      table: "t".repeat(9000),
      ids: createArray(100_000, uuid),
      rows: [],
    });
    expect({ sent, reports }).toEqual({
      sent: { table: `${"t".repeat(493)}…`, ids: createArray(12, uuid), rows: [] },
      reports: [],
    });
  });

  test.each<[object, string]>([
    [{ ids: [SECRET] }, "data.ids does not match its schema"],
    [{ ids: { 0: uuid(0), length: 1 } }, "data.ids does not match its schema"],
    [{ ids: Array(2 ** 32 - 1) }, "data.ids[] does not match its schema"],
    [{ owner: [] }, "data.owner does not match its schema"],
    [{ rows: [{ sku: "a", left: NaN, kind: "a" }] }, "data.rows[].left is not finite"],
    [{ rows: [{ sku: "a", left: 1, kind: SECRET }] }, "data.rows[].kind does not match its schema"],
    [{ owner: Object.defineProperty({}, "name", { get: () => JSON.parse(SECRET) }) }, "reading data threw"],
  ])("data that does not match its schema is dropped and reported (%#)", (overrides, expectedIssue) => {
    expect(raiseWithData(schema, { ...data, ...overrides })).toEqual(createDroppedResult(expectedIssue));
  });

  test("a cyclic value is copied only to the depth of the schema", () => {
    const owner: any = { name: "n" };
    owner.self = owner;
    const ids: unknown[] = [];
    ids.push(ids);
    expect(raiseWithData(schema, { ...data, owner }).sent.owner).toEqual({ name: "n" });
    expect(raiseWithData(schema, { ...data, ids })).toEqual(
      createDroppedResult("data.ids[] does not match its schema"),
    );
  });

  test("received data that is a megabyte long or 10,000 levels deep is undeclared", () => {
    const deep = JSON.parse(`${"[".repeat(10_000)}${"]".repeat(10_000)}`);
    const isDeclared = (overrides: object) =>
      decodeError(createContract(schema), { code: "A", data: { ...data, ...overrides } }).declared;
    expect({
      plain: isDeclared({}),
      deepButUndeclared: isDeclared({ more: deep }),
      long: isDeclared({ ids: createArray(30_000, uuid) }),
      longItem: isDeclared({ rows: [{ ...data.rows[0], sku: "a".repeat(1e6) }] }),
      deep: isDeclared({ ids: deep }),
    }).toEqual({ plain: true, deepButUndeclared: true, long: false, longItem: false, deep: false });
  });

  test("mutating an array in the input or in error.data does not change what is sent", () => {
    const input = structuredClone(data);
    const error = createContract(schema).A({ data: input });
    for (const copy of [input, error.data, error.toJSON().data]) copy.rows[0].sku = SECRET;
    expect(error.toJSON().data).toEqual(data);
  });
});

test.each<[string, unknown, object]>([
  [
    "an array",
    v.object({ allowed: v.array(v.string()), current: v.string() }),
    { allowed: ["GET"], current: "PUT" },
  ],
  [
    "a nested object",
    v.object({ range: v.object({ start: v.optional(v.number()) }) }),
    { range: { start: 9 } },
  ],
  [
    "a nullish key",
    v.object({ table: v.nullish(v.string()), field: v.nullish(v.string()) }),
    { table: null },
  ],
])("an error class of an existing service that has %s is sent unchanged", (_, schema, data) => {
  expect(raiseWithData(schema, data)).toStrictEqual({ sent: data, reports: [] });
});

describe("truncation", () => {
  const long = "a".repeat(5000);
  const slug = z.string().regex(/^a+$/);

  test("keeps complete items if one fits, and otherwise truncates the first", () => {
    const schema = z.object({ lines: z.array(z.string()) });
    expect(raiseWithData(schema, { lines: createArray(999, () => "abcdefg") }).sent.lines).toEqual(
      createArray(101, () => "abcdefg"),
    );
    expect(raiseWithData(schema, { lines: ["b", long, "c"] }).sent.lines).toEqual(["b"]);
    expect(raiseWithData(schema, { lines: [long, "c"] }).sent.lines).toEqual([`${"a".repeat(1007)}…`]);
  });

  test.each([
    v.object({ lines: v.pipe(v.array(v.string()), v.minLength(3)) }),
    z.object({ lines: z.array(z.string()).min(3) }),
    type({ lines: "string[] >= 3" }),
  ])("keeps the array's minimum item count (%#)", (schema) => {
    expect(raiseWithData(schema, { lines: createArray(9, () => long) }).sent.lines).toEqual(
      createArray(3, () => `${"a".repeat(331)}…`),
    );
  });

  test("keeps a string that truncation would invalidate, if another value can be truncated", () => {
    const key = "a".repeat(900);
    expect(
      raiseWithData(z.object({ key: slug, note: z.string().max(9000) }), { key, note: long }).sent,
    ).toEqual({
      key,
      note: `${"a".repeat(101)}…`,
    });
    const refined = z.object({
      key: z.string().refine((text) => !text.endsWith("…")),
      ids: z.array(z.uuid()),
    });
    expect(raiseWithData(refined, { key, ids: createArray(99, uuid) }).sent).toEqual({
      key,
      ids: createArray(2, uuid),
    });
    expect(raiseWithData(z.object({ keys: z.array(slug) }), { keys: [long] }).sent).toEqual({ keys: [] });
    expect(raiseWithData(z.object({ keys: z.array(slug).min(1) }), { keys: [long] })).toEqual(
      createDroppedResult("data is too long"),
    );
  });

  test("reads a bounded number of items, however the arrays are nested", () => {
    let readCount = 0;
    const item = Object.defineProperty({}, "n", { get: () => ++readCount });
    const arrays = [1, 2, 3].reduce<unknown>((inner) => Array(1e5).fill(inner), item);
    const { sent } = raiseWithData(z.object({ k: z.object({ n: z.number() }).array().array().array() }), {
      k: arrays,
    });
    expect(getByteLength(JSON.stringify(sent))).toBeGreaterThan(1000);
    expect(readCount).toBeLessThan(1100);
  });

  test("an array whose minimum length exceeds the byte limit is rejected at definition", () => {
    expect(() => createContract(z.object({ k: z.array(z.number()).min(39) }))).not.toThrow();
    expect(() => createContract(z.object({ k: z.array(z.number()).min(40) }))).toThrow(
      "to fit in 1024 bytes",
    );
  });
});

describe("a custom check function", () => {
  const isEven = (n: number) => n % 2 === 0;

  test.each([
    v.object({ n: v.pipe(v.number(), v.check(isEven)) }),
    z.object({ n: z.number().refine(isEven) }),
    type({ n: type("number").narrow(isEven) }),
  ])("runs when raising and when decoding (%#)", (schema) => {
    expect(raiseWithData(schema, { n: 2 }).sent).toEqual({ n: 2 });
    expect(raiseWithData(schema, { n: 1 })).toEqual(createDroppedResult("data.n does not match its schema"));
    expect(decodeError(createContract(schema), { code: "A", data: { n: 1 } }).declared).toBe(false);
  });

  test("runs on the object itself, and so does a check of one member of a union", () => {
    const objectSchema = v.pipe(
      v.object({ n: v.number() }),
      v.check(({ n }) => isEven(n)),
    );
    expect(raiseWithData(objectSchema, { n: 1 })).toEqual(
      createDroppedResult("data does not match its schema"),
    );
    const unionSchema = v.object({
      k: v.union([v.pipe(v.string(), v.email()), v.pipe(v.string(), v.uuid())]),
    });
    expect(raiseWithData(unionSchema, { k: uuid(1) }).sent).toEqual({ k: uuid(1) });
    expect(raiseWithData(unionSchema, { k: "a" })).toEqual(
      createDroppedResult("data.k does not match its schema"),
    );
  });

  const throwSyntaxError = (): boolean => JSON.parse(SECRET);
  test.each<[unknown, string]>([
    [v.object({ k: v.pipe(v.string(), v.check(throwSyntaxError)) }), "reading data threw"],
    [type({ k: type("string").narrow(throwSyntaxError) }), "reading data threw"],
    [z.object({ k: z.string().refine(throwSyntaxError) }), "the schema threw or is asynchronous"],
    [z.object({ k: z.string().superRefine(async () => {}) }), "the schema threw or is asynchronous"],
    [type({ k: type("string").pipe(() => "***", type("string")) }), "the schema changed the data"],
    [
      type({ k: "string" }).narrow((data) => !!Object.assign(data, { k: "b" })),
      "the schema changed the data",
    ],
  ])(
    "that throws, is asynchronous or changes the value drops the data and is reported (%#)",
    async (schema, expectedIssue) => {
      expect(raiseWithData(schema, { k: "a" })).toEqual(createDroppedResult(expectedIssue));
      expect(decodeError(createContract(schema), { code: "A", data: { k: "a" } }).declared).toBe(false);
      // An unhandled rejection would fail the run.
      await flushPromises();
    },
  );
});

test("a copy of data excludes inherited properties", () => {
  const inherited = { value: { secret: SECRET }, enumerable: true, configurable: true, writable: true };
  const { A } = createContract(v.object({ owner: v.object({ name: v.string() }) }));
  const error = A({ data: { owner: { name: "n" } } });
  Reflect.defineProperty(Object.prototype, "polluted", inherited);
  try {
    expect(JSON.stringify(error.toJSON().data)).toBe('{"owner":{"name":"n"}}');
  } finally {
    Reflect.deleteProperty(Object.prototype, "polluted");
  }
});

test("a recursive schema is rejected at definition", () => {
  const valibotSchema: v.GenericSchema = v.object({ next: v.optional(v.lazy(() => valibotSchema)) });
  const zodSchema: z.ZodType = z.object({ next: z.lazy(() => zodSchema).optional() });
  for (const schema of [valibotSchema, zodSchema, type.module({ node: { "next?": "node" } }).node])
    expect(() => createContract(schema)).toThrow(/^A: data(\.next)+ cannot be recursive/);
});

test.each([
  ["valibot's wrapper", toStandardJsonSchema(v.object({ k: v.array(v.pipe(v.string(), v.minLength(2))) }))],
  [
    "Effect",
    Schema.toStandardJSONSchemaV1(
      Schema.toStandardSchemaV1(
        Schema.Struct({ k: Schema.Array(Schema.String.check(Schema.isMinLength(2))) }),
      ),
    ),
  ],
])("the Standard JSON Schema of %s works too", (_, schema) => {
  expect(raiseWithData(schema, { k: ["ab"], more: SECRET }).sent).toEqual({ k: ["ab"] });
  expect(raiseWithData(schema, { k: ["a"] })).toEqual(
    createDroppedResult("data.k does not match its schema"),
  );
});

test("flat valibot data has the shape that an installed 0.2 reads and compares", () => {
  const schema = v.object({ z: v.optional(v.pipe(v.string(), v.uuid())), a: v.picklist([2, 1]) });
  const { keys, schemas, textBytes } = createContract(schema).A[ENTRY].data;
  expect({ keys: JSON.stringify(keys), schemas, textBytes }).toEqual({
    keys: '[{"name":"z","type":"string","options":[],"optional":true,"nullable":false,"checks":["uuid"]},{"name":"a","type":"picklist","options":[1,2],"optional":false,"nullable":false,"checks":[]}]',
    schemas: schema.entries,
    textBytes: 1009,
  });
});

test.each([
  z.preprocess(String, z.string()),
  z.string().transform(String).pipe(z.string()),
  z.codec(z.string(), z.string(), { decode: String, encode: String }),
  z.url({ normalize: true }),
  z.string().optional().catch(undefined),
])("a zod transform or fallback that its JSON Schema hides is rejected at definition (%#)", (k) => {
  expect(() => createContract(z.object({ k }))).toThrow("data.k cannot have a transform");
});

test("a string with a minimum length is kept if a sibling can be truncated", () => {
  const id = "a".repeat(600);
  expect(
    raiseWithData(z.object({ id: z.string().min(600), note: z.string() }), { id, note: id.repeat(5) }).sent,
  ).toMatchObject({ id });
});
