import { inspect } from "node:util";
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { parsePayload, parseValue, toLoggable } from "../index.ts";
import { SECRET } from "../testing/errors.ts";

const FORMS = {
  valibot: v.object({
    email: v.pipe(v.string(), v.email()),
    password: v.pipe(v.string(), v.minLength(12), v.regex(/[A-Z]/)),
    age: v.number(),
    name: v.string(),
    tags: v.record(v.string(), v.array(v.number())),
    bio: v.string(),
  }),
  zod: z.object({
    email: z.email(),
    password: z.string().min(12).regex(/[A-Z]/),
    age: z.number(),
    name: z.string(),
    tags: z.record(z.string(), z.array(z.number())),
    bio: z.string(),
  }),
  ArkType: type({
    email: "string.email",
    password: "string >= 12 & /[A-Z]/",
    age: "number",
    name: "string",
    tags: { "[string]": "number[]" },
    bio: "string",
  }),
};

const CODES = {
  valibot: { email: "EMAIL", password: "MIN_LENGTH", age: "NUMBER", name: "REQUIRED", "tags.*[1]": "NUMBER" },
  zod: {
    email: "EMAIL",
    password: "TOO_SMALL",
    age: "INVALID_TYPE",
    name: "REQUIRED",
    "tags.*[1]": "INVALID_TYPE",
  },
  ArkType: {
    email: "PATTERN",
    password: "PATTERN",
    age: "DOMAIN",
    name: "REQUIRED",
    "tags.*[1]": "DOMAIN",
  },
};

const INPUT = {
  email: SECRET,
  password: SECRET,
  age: SECRET,
  tags: { [SECRET]: [1, SECRET] },
  bio: SECRET.repeat(9000),
  [`${SECRET}!`]: 1,
};
const getError = (parsed: any) => parsed.error;

describe.each(["valibot", "zod", "ArkType"] as const)("%s", (library) => {
  test.each([
    ["parsePayload", () => parsePayload(FORMS[library], JSON.stringify(INPUT))],
    ["parseValue", () => parseValue(FORMS[library], INPUT)],
  ])("%s returns five violations for five invalid fields, without the input", (_, parse) => {
    const error = getError(parse());
    expect(error.violations).toHaveLength(5);
    expect(Object.fromEntries(error.violations.map(({ field, code }: any) => [field, code]))).toEqual(
      CODES[library],
    );
    expect(error.violations.find(({ field }: any) => field === "name").message).toBe("A value is required.");
    expect(
      inspect([error, error.source(), error.toJSON(), toLoggable(error)], { depth: null, showHidden: true }),
    ).not.toContain(SECRET);
  });

  test("a missing body is REQUIRED at the root path", () => {
    expect(getError(parseValue(FORMS[library], undefined)).violations).toEqual([
      { field: "", code: "REQUIRED", message: "A value is required." },
    ]);
  });
});

test.each<[string, (check: () => boolean) => any]>([
  ["valibot", (check) => v.array(v.custom(check))],
  ["zod", (check) => z.array(z.custom(check))],
])(
  "%s checks one item of a 1 MB invalid array, and up to its issue limit in a short one",
  (library, createArraySchema) => {
    const countChecks = (count: number) => {
      let calls = 0;
      const { violations } = getError(
        parsePayload(
          createArraySchema(() => (calls++, false)),
          JSON.stringify(Array(count).fill(0)),
        ),
      );
      return [calls, violations.length];
    };
    expect([countChecks(500_000), countChecks(1000), countChecks(999), countChecks(3)]).toEqual([
      [1, 1],
      [1, 1],
      [library === "valibot" ? 201 : 1000, 20],
      [4, 3],
    ]);
  },
);

test("a deep payload is not fully revalidated, because nested unions would take exponential time", () => {
  let visits = 0;
  const child = v.lazy(() => (visits++, Tree));
  const Tree: v.GenericSchema = v.union(["a", "b"].map((kind) => v.object({ kind: v.literal(kind), child })));
  const createNested = (depth: number): object =>
    depth ? { kind: "b", child: createNested(depth - 1) } : {};
  getError(parseValue(Tree, createNested(1)));
  visits = 0;
  expect(getError(parseValue(Tree, createNested(25))).code).toBe("INVALID_PAYLOAD");
  expect(visits).toBe(25);
});

test("a check that throws only after an earlier one has failed is still a client error", () => {
  const schema = v.object({
    a: v.string(),
    b: v.pipe(
      v.string(),
      v.transform((text) => new URL(text)),
    ),
  });
  expect(getError(parseValue(schema, { a: 1, b: "x" })).violations).toMatchObject([{ field: "a" }]);
});

test("a check whose name is not a valid code is INVALID, and a value inside a JSON string is not REQUIRED", () => {
  const validate = () => ({ issues: [{ message: SECRET, code: "ş" }] });
  expect(
    getError(parseValue({ "~standard": { version: 1, vendor: "x", validate } }, 1)).violations,
  ).toMatchObject([{ code: "INVALID" }]);
  const parsedJsonSchema = v.pipe(v.string(), v.parseJson(), v.object({ n: v.number() }));
  expect(getError(parseValue(parsedJsonSchema, '{"n":""}')).violations).toMatchObject([
    { field: "n", code: "NUMBER" },
  ]);
});

test("a missing await throws", () => {
  expect(() => parseValue(FORMS.valibot, Promise.resolve({}))).toThrow(
    "the value is a promise; await it first",
  );
});

test("a refinement's path that the schema does not declare is not REQUIRED", () => {
  const range = z.object({ from: z.number() }).refine(() => false, { path: ["range"] });
  expect(getError(parseValue(range, { from: 3 })).violations).toMatchObject([{ field: "*", code: "CUSTOM" }]);
});
