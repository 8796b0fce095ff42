import { execFileSync } from "node:child_process";
import { inspect } from "node:util";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { toResponse } from "../http/index.ts";
import { parsePayload } from "../index.ts";
import { createReportRecorder, flushPromises, SECRET } from "../testing/errors.ts";

const Pin = v.object({ pin: v.number() });
const getParseError = (schema: any, payload: any, options?: any) =>
  (parsePayload(schema, payload, options) as any).error;
const getInvalidField = (schema: any, json: unknown) =>
  /"(.*)"/.exec(getParseError(schema, JSON.stringify(json)).message)?.[1];

test("accepts strings, bytes, views and fragments, with or without a byte order mark", () => {
  for (const text of ['{"a":"ş😀"}', '\ufeff{\r\n\t"a" : "ş😀"\r\n}\r\n']) {
    const bytes = new TextEncoder().encode(text);
    const padded = Buffer.concat([Buffer.from("xx"), bytes]);
    const fragments = Array.from(bytes, (byte) => Uint8Array.of(byte));
    for (const payload of [
      text,
      bytes,
      bytes.buffer,
      new DataView(bytes.buffer),
      padded.subarray(2),
      fragments,
    ]) {
      expect(parsePayload(v.object({ a: v.string() }), payload)).toEqual({ ok: true, value: { a: "ş😀" } });
    }
  }
});

test.each<[unknown, string]>([
  [`{"pin":"${SECRET}"}`, 'The field "pin" is missing or invalid.'],
  ["{}", 'The field "pin" is missing or invalid.'],
  [`"${SECRET}"`, "The payload does not match its schema."],
  [`{${SECRET}`, "The payload is not valid JSON."],
  ["", "The payload is not valid JSON."],
  [Uint8Array.of(0x22, 0xff, 0x22), "The payload is not valid UTF-8."],
  [[Uint8Array.of(0x31), Uint8Array.of(0xc5)], "The payload is not valid UTF-8."],
])("rejects %o", (payload, message) => {
  const error = getParseError(Pin, payload);
  expect(parsePayload(Pin, payload as string).ok).toBe(false);
  expect(error).toMatchObject({ stage: "codec", code: "INVALID_PAYLOAD", mayHaveRun: false, message });
  expect(inspect(error.source(), { depth: null })).not.toContain(SECRET);
});

test("the limit is in bytes, and 1 MiB by default", () => {
  const createJsonString = (bytes: number) => `"${"ş".repeat(5000)}${"a".repeat(bytes - 10_002)}"`;
  for (const encodePayload of [
    String,
    (text: string) => Buffer.from(text),
    (text: string) => [Buffer.from(text.slice(0, 9)), Buffer.from(text.slice(9))],
  ]) {
    expect(parsePayload(v.string(), encodePayload(createJsonString(2 ** 20))).ok).toBe(true);
    expect(getParseError(v.string(), encodePayload(createJsonString(2 ** 20 + 1))).message).toBe(
      "The payload is over the limit of 1048576 bytes.",
    );
  }
  expect(getParseError(v.string(), '"şş"', { maxBytes: 5 }).message).toContain("limit of 5 bytes");
  expect(getParseError(v.number(), "1", { maxBytes: 0 }).message).toContain("limit of 0 bytes");
});

describe("a key that came from the input is never named", () => {
  const Tree: v.GenericSchema = v.object({
    child: v.optional(v.lazy(() => Tree)),
    leaf: v.optional(v.number()),
  });
  const createNested = (depth: number): object =>
    depth === 0 ? { leaf: "x" } : { child: createNested(depth - 1) };

  test.each([
    [
      "valibot",
      v.strictObject({
        items: v.array(v.object({ pin: v.number() })),
        tags: v.record(v.string(), v.object({ n: v.number() })),
      }),
    ],
    [
      "zod",
      z.strictObject({
        items: z.array(z.object({ pin: z.number() })),
        tags: z.record(z.string(), z.object({ n: z.number() })),
      }),
    ],
    [
      "ArkType",
      type({
        "+": "reject",
        items: type({ pin: "number" }).array(),
        tags: { "[string]": { n: type.number.narrow(() => true) } },
      }),
    ],
  ])("%s", (_, schema) => {
    expect(getInvalidField(schema, { items: [{ pin: 1 }, { pin: SECRET }], tags: {} })).toBe("items[1].pin");
    expect(getInvalidField(schema, { items: [], tags: { [SECRET]: { n: "" } } })).toBe("tags.*.n");
    expect(getInvalidField(schema, { items: [], tags: { 4242: { n: "" } } })).toBe("tags.*.n");
    expect(getParseError(schema, JSON.stringify({ items: [], tags: {}, [SECRET]: 1 })).message).not.toContain(
      SECRET,
    );
  });

  test("a schema from an unknown vendor names the keys that it requires of an empty object", () => {
    const validate = (value: any) => ({ issues: [{ path: [Object.keys(value)[0] ?? "pin"] }] });
    const schema = { "~standard": { version: 1, vendor: "other", validate } };
    expect([getInvalidField(schema, { pin: 1 }), getInvalidField(schema, { [SECRET]: 1 })]).toEqual([
      "pin",
      "*",
    ]);
  });

  test("a lazy schema's keys are found, and a long path is truncated", () => {
    expect(getInvalidField(v.object({ a: v.lazy(() => Pin) }), { a: {} })).toBe("a.pin");
    expect(getInvalidField(Tree, createNested(7))).toBe(`${"child.".repeat(7)}leaf`);
    expect(getInvalidField(Tree, createNested(8))).toBe(`${"child.".repeat(7)}child…`);
    const createInfiniteSchema = (): v.GenericSchema =>
      v.object({ next: v.lazy(() => createInfiniteSchema()) });
    expect(getInvalidField(createInfiniteSchema(), {})).toBe("next");
  });
});

test("a payload over its limit has status 413, and a Blob is rejected", () => {
  expect(toResponse(getParseError(Pin, "{}", { maxBytes: 1 }), createReportRecorder()).status).toBe(413);
  expect(getParseError(Pin, new Blob(["{}"]))).toMatchObject({ code: "INVALID_PAYLOAD", mayHaveRun: false });
});

test("deep nesting is a client error, and a throwing schema is reported", () => {
  const NestedArray: v.GenericSchema = v.array(v.lazy(() => NestedArray));
  const throwing = v.pipe(
    v.string(),
    v.transform((text) => new URL(text)),
  );
  const errors = [
    getParseError(NestedArray, "[".repeat(100_000) + "]".repeat(100_000)),
    getParseError(throwing, `"${SECRET}"`),
  ];
  const { reportedErrors, onError } = createReportRecorder();
  for (const error of errors) toResponse(error, { onError });
  expect(errors.map((error) => error.message)).toEqual([
    "The payload is nested too deeply.",
    "An internal error occurred.",
  ]);
  expect(errors.map((error) => error.mayHaveRun)).toEqual([false, false]);
  expect(errors[1].source().stack).toMatch(/^Error: The schema threw TypeError\.[^]*parse-payload\.test\.ts/);
  expect(inspect(errors[1].source())).not.toContain(SECRET);
  expect(reportedErrors).toEqual([errors[1]]);
});

test("an invalid argument throws", () => {
  expect(() => getParseError(v.objectAsync({}), "{}")).toThrow("parsePayload needs a synchronous schema");
  for (const payload of [undefined, { pin: 1 }, [1]])
    expect(() => getParseError(Pin, payload)).toThrow("the payload must be a string");
  for (const maxBytes of [NaN, -1, "5"])
    expect(() => getParseError(Pin, "{}", { maxBytes })).toThrow("maxBytes must be a number");
});

test("zod: a schema that throws or overflows returns an error, and few issues are kept", () => {
  const throwing = z.string().transform((text) => new URL(text));
  expect(getParseError(throwing, '"x"')).toMatchObject({ code: "INTERNAL" });
  expect(getParseError(z.json(), "[".repeat(100_000) + "]".repeat(100_000)).message).toBe(
    "The payload is nested too deeply.",
  );
  expect(
    getParseError(z.array(z.string()), JSON.stringify(Array(99).fill(0))).source().length,
  ).toBeLessThanOrEqual(20);
  expect(parsePayload(z.string().trim(), '" a "')).toEqual({ ok: true, value: "a" });
});

test("a schema whose getters create new schemas infinitely still names its field", () => {
  const createTreeSchema = (): z.ZodType =>
    z.object({
      value: z.string(),
      get children() {
        return z.array(createTreeSchema());
      },
    });
  expect(getInvalidField(createTreeSchema(), { value: 1, children: [] })).toBe("value");
});

test("a number is shown only as an array's index", () => {
  const createRejectingSchema = (path: unknown[]) => ({
    "~standard": {
      version: 1,
      vendor: "other",
      validate: (value: any) => (value.a ? { issues: [{ path }] } : { value }),
    },
  });
  expect([
    getInvalidField(createRejectingSchema(["a", 4242]), { a: {} }),
    getInvalidField(createRejectingSchema(["a", SECRET]), { a: [] }),
    getInvalidField(createRejectingSchema(["b", "c", 1]), { a: 1 }),
  ]).toEqual(["*.*", "*.*", "*.*.*"]);
});

test("keys are found in a schema that JSON Schema cannot express, and never in a default value", () => {
  expect(
    getInvalidField(z.object({ at: z.date().optional(), a: z.object({ pin: z.number() }).optional() }), {
      a: {},
    }),
  ).toBe("a.pin");
  expect(getInvalidField(type({ "at?": "Date", "a?": { pin: "number" } }), { a: {} })).toBe("a.pin");
  const withDefault = v.object({
    a: v.optional(v.record(v.string(), v.any()), { entries: { [SECRET]: 1 } }),
    b: v.record(v.string(), v.number()),
  });
  expect(getInvalidField(withDefault, { b: { [SECRET]: "" } })).toBe("b.*");
});

test("at most 20 issues are kept, for any library", () => {
  const validate = () => ({ issues: Array.from({ length: 21 }, (_, i) => ({ path: [i] })) });
  expect(
    getParseError({ "~standard": { version: 1, vendor: "other", validate }, safeParse: null }, "[]").source(),
  ).toHaveLength(20);
});

test("an async zod schema, which its type does not reveal, is rejected and reported", () => {
  const { reportedErrors, onError } = createReportRecorder();
  toResponse(
    getParseError(
      z.string().refine(async () => true),
      '""',
    ),
    { onError },
  );
  expect(reportedErrors.map((error) => [error.message, String(error.source())])).toEqual([
    ["An internal error occurred.", expect.stringContaining("synchronous")],
  ]);
});

test("a schema that recurses infinitely on a flat payload is an internal error", () => {
  const recurse = (): unknown => [recurse()];
  expect(getParseError(v.pipe(v.any(), v.transform(recurse)), '{"a":[1]}').code).toBe("INTERNAL");
});

test("a valibot schema inside the Standard JSON Schema wrapper works", () => {
  const wrapped = toStandardJsonSchema(Pin);
  expect(parsePayload(wrapped, '{"pin":1}')).toEqual({ ok: true, value: { pin: 1 } });
  expect(getInvalidField(wrapped, {})).toBe("pin");
});

test.each([
  ["valibot", "v.array(v.object({ a: v.string(), b: v.number() }))"],
  ["zod", "z.array(z.object({ a: z.string(), b: z.number() }))"],
  ["ArkType", 'type({ a: "string", b: "number" }).array()'],
])("%s rejects a megabyte of empty objects within a heap of 128 MB", (_, schema) => {
  const script = `import * as v from "valibot"; import * as z from "zod"; import { type } from "arktype"; import { parsePayload } from "wirefault";
    console.log(parsePayload(${schema}, JSON.stringify(Array(349_000).fill({}))).error.code);`;
  const args = ["--max-old-space-size=128", "--input-type=module", "-e", script];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toBe("INVALID_PAYLOAD\n");
});

test("zod rejects a megabyte whose every value fails a check within a heap of 128 MB", () => {
  const script = `import * as z from "zod"; import { parsePayload } from "wirefault";
    const schema = z.array(z.email().min(3));
    for (const count of [199_000, 340_000]) console.log(parsePayload(schema, JSON.stringify(Array(count).fill(""))).error.message);`;
  const args = ["--max-old-space-size=128", "--input-type=module", "-e", script];
  expect(execFileSync(process.execPath, args, { encoding: "utf8" })).toBe(
    'The field "[0]" is missing or invalid.\n'.repeat(2),
  );
  const ones = JSON.stringify(Array(500_000).fill(1));
  expect(parsePayload(z.array(z.number()), ones).ok).toBe(true);
  expect(parsePayload(z.array(z.number().positive()), ones).ok).toBe(true);
});

test.each([
  z.object({ a: z.string().refine(() => Promise.reject(new Error("down"))) }),
  z.object({ a: z.string().superRefine(() => Promise.reject(new Error("down"))) }),
  z.object({ a: z.string().transform(() => Promise.reject(new Error("down"))) }),
])(
  "an asynchronous zod check that rejects is an internal error, and does not terminate the process (%#)",
  async (schema) => {
    expect(getParseError(schema, '{"a":""}').code).toBe("INTERNAL");
    // vitest fails the run if a rejection goes unhandled.
    await flushPromises();
  },
);

test("a long payload that is deep, but has few values, is not over zod's limit of values", () => {
  const payload = `{"tree":${"[".repeat(70)}${"]".repeat(70)},"text":"${"x".repeat(500_000)}"}`;
  expect(parsePayload(z.object({ tree: z.any(), text: z.string().min(1) }), payload).ok).toBe(true);
});
