import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { type } from "arktype";
import * as v from "valibot";
import { expect, test } from "vitest";
import * as z from "zod";
import { parsePayload, parseValue } from "../index.ts";
import { ROOT } from "../testing/compile.ts";

test.each(["valibot", "zod", "arktype"])(
  "with a 128 MB heap, %s rejects invalid payloads of 100 kB and 1 MiB in about linear time",
  async (library) => {
    const args = ["--max-old-space-size=128", "src/testing/payload-workload.ts", library, "29"];
    const results: any[] = JSON.parse(
      (await promisify(execFile)(process.execPath, args, { cwd: ROOT })).stdout,
    );
    const rejected = { code: "INVALID_PAYLOAD" };
    expect(results).toMatchObject(Array.from({ length: 16 }, () => ({ small: rejected, large: rejected })));
    expect(results.filter(({ large }) => large.httpStatus === 413)).toEqual([]);
    // Quadratic growth would be a factor of 100. The constant absorbs pauses of a busy machine.
    const sumMs = (size: string) => results.reduce((sum, result) => sum + result[size].ms, 0);
    expect(sumMs("large")).toBeLessThan(sumMs("small") * 40 + 2000);
  },
);

test.each([
  ["valibot", v.array(v.pipe(v.number(), v.integer(), v.minValue(0)))],
  ["zod", z.array(z.int().min(0))],
  ["ArkType", type("(number.integer >= 0)[]")],
])("%s accepts 250,000 integers", (_, schema) => {
  const integers = Array.from({ length: 250_000 }, (_item, index) => index % 10);
  const result = parsePayload(schema as any, JSON.stringify(integers));
  expect(result.ok && (result.value as number[]).length).toBe(250_000);
});

const STRINGS = Array.from({ length: 5000 }, () => "a");
const RECORD = Object.fromEntries(STRINGS.map((text, index) => [`a${index}`, text]));

test.each<[string, any, unknown]>([
  ["a zod union", z.union([z.array(z.email()), z.array(z.string())]), STRINGS],
  [
    "unions in a zod array",
    z.array(z.union([z.object({ a: z.email() }), z.object({ a: z.string() })])),
    STRINGS.map((a) => ({ a })),
  ],
  ["a zod catch", z.array(z.email()).catch([]), STRINGS],
  [
    "a zod intersection",
    z.record(z.string().startsWith("b"), z.string()).and(z.record(z.string().startsWith("a"), z.string())),
    RECORD,
  ],
  ["a valibot union", v.union([v.array(v.number()), v.array(v.string())]), STRINGS],
  ["an ArkType union", type("number[] | string[]"), STRINGS],
  [
    "an ArkType morph that handles a failure",
    type("string[]").pipe((items) => type("number[]")([...items]) instanceof type.errors),
    STRINGS,
  ],
  [
    "an ArkType morph that validates its input again",
    type("string[]").pipe((items) => type("number[]")(items) instanceof type.errors),
    STRINGS,
  ],
])("issues that %s discards do not reject a valid payload", (_, schema, value) => {
  expect(parseValue(schema, value)).toEqual({ ok: true, value: schema["~standard"].validate(value).value });
});

test.each<[string, any]>([
  ["zod", z.array(z.email())],
  ["ArkType", type("string.email[]")],
])("the limit is not left on a %s schema", (_, schema) => {
  const result = parseValue(schema, STRINGS);
  expect(!result.ok && result.error.violations?.length).toBe(20);
  expect(schema["~standard"].validate(STRINGS).issues).toHaveLength(5000);
});

test("a schema from toStandardJsonSchema stops at the first issue of a large payload only", () => {
  let checkCount = 0;
  const schema = toStandardJsonSchema(v.array(v.custom(() => !++checkCount)));
  parseValue(schema, Array(100_000).fill(0));
  expect(checkCount).toBe(1);
  expect(parseValue(schema, [0, 0, 0])).toMatchObject({ error: { violations: { length: 3 } } });
});
