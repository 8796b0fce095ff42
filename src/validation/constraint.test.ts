// Every validation library produces the same fields, messages and limits for the same form.
import { TypeBoxValidatorCompiler } from "@fastify/type-provider-typebox";
import { type } from "arktype";
import fastify from "fastify";
import { validatorCompiler } from "fastify-type-provider-zod";
import * as v from "valibot";
import { expect, test } from "vitest";
import * as z from "zod";
import { installOnFastify } from "../http/index.ts";
import {
  decodeError,
  defineErrors,
  defineMessages,
  invalidPayload,
  parsePayload,
  parseValue,
} from "../index.ts";
import { fromStatus, toStatus } from "../protobuf/index.ts";
import { createReportRecorder, SECRET } from "../testing/errors.ts";

const stringSchema = (...checks: any[]) => v.pipe(v.string(), ...(checks as []));
const numberSchema = (...checks: any[]) => v.pipe(v.number(), ...(checks as []));
const objectSchema = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
});
const stringArraySchema = { type: "array", items: { type: "string" } };

/** A field in valibot, zod, ArkType and JSON Schema, an invalid value, and the expected message and limit. */
const FIELDS: Record<string, [any, any, any, any, unknown, string, number?]> = {
  minLength: [
    stringSchema(v.minLength(8)),
    z.string().min(8),
    "string >= 8",
    { type: "string", minLength: 8 },
    SECRET,
    "Must be at least 8 characters.",
    8,
  ],
  empty: [
    stringSchema(v.nonEmpty()),
    z.string().nonempty(),
    "string > 0",
    { type: "string", minLength: 1 },
    "",
    "Must be at least 1 character.",
    1,
  ],
  maxLength: [
    stringSchema(v.maxLength(3)),
    z.string().max(3),
    "string <= 3",
    { type: "string", maxLength: 3 },
    SECRET,
    "Must be at most 3 characters.",
    3,
  ],
  minItems: [
    v.pipe(v.array(v.string()), v.minLength(2)),
    z.array(z.string()).min(2),
    "string[] >= 2",
    { ...stringArraySchema, minItems: 2 },
    [SECRET],
    "Must have at least 2 items.",
    2,
  ],
  maxItems: [
    v.pipe(v.array(v.string()), v.maxLength(1)),
    z.array(z.string()).max(1),
    "string[] <= 1",
    { ...stringArraySchema, maxItems: 1 },
    ["a", "b"],
    "Must have at most 1 item.",
    1,
  ],
  minimum: [
    numberSchema(v.minValue(0)),
    z.number().min(0),
    "number >= 0",
    { type: "number", minimum: 0 },
    -77,
    "Must be at least 0.",
    0,
  ],
  maximum: [
    numberSchema(v.maxValue(100)),
    z.number().max(100),
    "number <= 100",
    { type: "number", maximum: 100 },
    777,
    "Must be at most 100.",
    100,
  ],
  exclusiveMinimum: [
    numberSchema(v.gtValue(0)),
    z.number().positive(),
    "number > 0",
    { type: "number", exclusiveMinimum: 0 },
    0,
    "Must be greater than 0.",
    0,
  ],
  exclusiveMaximum: [
    numberSchema(v.ltValue(1.5)),
    z.number().lt(1.5),
    "number < 1.5",
    { type: "number", exclusiveMaximum: 1.5 },
    77,
    "Must be less than 1.5.",
    1.5,
  ],
  multipleOf: [
    numberSchema(v.multipleOf(5)),
    z.number().multipleOf(5),
    "number % 5",
    { type: "number", multipleOf: 5 },
    77,
    "Must be a multiple of 5.",
    5,
  ],
  integer: [
    numberSchema(v.integer()),
    z.int(),
    "number.integer",
    { type: "integer" },
    7.7,
    "Must be a whole number.",
  ],
  email: [
    stringSchema(v.email()),
    z.email(),
    "string.email",
    { type: "string", format: "email" },
    SECRET,
    "Must be a valid email address.",
  ],
  url: [
    stringSchema(v.url()),
    z.url(),
    "string.url",
    { type: "string", format: "uri" },
    SECRET,
    "Must be a valid URL.",
  ],
  id: [
    stringSchema(v.uuid()),
    z.uuid(),
    "string.uuid",
    { type: "string", format: "uuid" },
    SECRET,
    "Must be a valid UUID.",
  ],
  day: [
    stringSchema(v.isoDate()),
    z.iso.date(),
    "string.date.iso",
    { type: "string", format: "date" },
    SECRET,
    "Must be a valid date.",
  ],
  pin: [
    stringSchema(v.regex(/^\d+$/)),
    z.string().regex(/^\d+$/),
    /^\d+$/,
    { type: "string", pattern: "^\\d+$" },
    SECRET,
    "Must be in the expected format.",
  ],
  plan: [
    v.picklist(["a", "b"]),
    z.enum(["a", "b"]),
    "'a' | 'b'",
    { enum: ["a", "b"] },
    SECRET,
    "Must be one of the allowed values.",
  ],
  choice: [
    v.union([v.literal(1), v.literal(2)]),
    z.union([z.literal(1), z.literal(2)]),
    "1 | 2",
    { oneOf: [{ const: 1 }, { const: 2 }] },
    77,
    "Must be one of the allowed values.",
  ],
  name: [v.string(), z.string(), "string", { type: "string" }, {}, "Must be text."],
  age: [v.number(), z.number(), "number", { type: "number" }, SECRET, "Must be a number."],
  flag: [v.boolean(), z.boolean(), "boolean", { type: "boolean" }, SECRET, "Must be true or false."],
  array: [v.array(v.string()), z.array(z.string()), "string[]", stringArraySchema, {}, "Must be a list."],
  home: [
    v.object({ a: v.string() }),
    z.object({ a: z.string() }),
    { a: "string" },
    objectSchema({ a: { type: "string" } }),
    SECRET,
    "Must be an object.",
  ],
  nick: [
    v.nullable(stringSchema(v.minLength(8))),
    z.string().min(8).nullable(),
    "string >= 8 | null",
    { anyOf: [{ type: "string", minLength: 8 }, { type: "null" }] },
    SECRET,
    "Must be at least 8 characters.",
    8,
  ],
  absent: [v.string(), z.string(), "string", { type: "string" }, undefined, "A value is required."],
  "items[1].n": [
    v.array(v.object({ n: numberSchema(v.maxValue(9)) })),
    z.array(z.object({ n: z.number().max(9) })),
    type({ n: "number <= 9" }).array(),
    { type: "array", items: objectSchema({ n: { type: "number", maximum: 9 } }) },
    [{ n: 1 }, { n: 77 }],
    "Must be at most 9.",
    9,
  ],
  "payee.iban": [
    v.union([v.object({ card: v.string() }), v.object({ iban: v.string() })]),
    z.union([z.object({ card: z.string() }), z.object({ iban: z.string() })]),
    [{ card: "string" }, "|", { iban: "string" }],
    { anyOf: [objectSchema({ card: { type: "string" } }), objectSchema({ iban: { type: "string" } })] },
    { iban: {} },
    "Must be text.",
  ],
  "tagged.bic": [
    v.union([
      v.object({ by: v.literal("card"), no: stringSchema(v.length(16)) }),
      v.object({ by: v.literal("bank"), no: v.string(), bic: v.string() }),
    ]),
    z.union([
      z.object({ by: z.literal("card"), no: z.string().length(16) }),
      z.object({ by: z.literal("bank"), no: z.string(), bic: z.string() }),
    ]),
    [{ by: "'card'", no: "string == 16" }, "|", { by: "'bank'", no: "string", bic: "string" }],
    {
      anyOf: [
        objectSchema({ by: { const: "card" }, no: { type: "string", minLength: 16 } }),
        objectSchema({ by: { const: "bank" }, no: { type: "string" }, bic: { type: "string" } }),
      ],
    },
    { by: "bank", no: SECRET },
    "A value is required.",
  ],
  "bank.iban": [
    v.union([
      v.object({ by: v.literal("card"), no: v.string() }),
      v.object({ by: v.literal("bank"), iban: stringSchema(v.minLength(15)) }),
    ]),
    z.union([
      z.object({ by: z.literal("card"), no: z.string() }),
      z.object({ by: z.literal("bank"), iban: z.string().min(15) }),
    ]),
    [{ by: "'card'", no: "string" }, "|", { by: "'bank'", iban: "string >= 15" }],
    {
      anyOf: [
        objectSchema({ by: { const: "card" }, no: { type: "string" } }),
        objectSchema({ by: { const: "bank" }, iban: { type: "string", minLength: 15 } }),
      ],
    },
    { by: "bank", iban: SECRET },
    "Must be at least 15 characters.",
    15,
  ],
};

async function postToFastify(body: unknown, payload: object, compiler?: any, options: object = {}) {
  const app = fastify();
  if (compiler) app.setValidatorCompiler(compiler);
  installOnFastify(app, { ...createReportRecorder(), ...options });
  return (
    await app.post("/", { schema: { body } }, () => "").inject({ method: "POST", url: "/", payload })
  ).json();
}

const getParseError = (schema: any, input: unknown, options?: object): any =>
  (parseValue(schema, input, options) as any).error;
const getInvalidPayloadError = (schema: any, input: unknown) =>
  invalidPayload(schema["~standard"].validate(input).issues);

const LIBRARIES: Record<string, (key: string, field: any[], input: object) => any> = {
  valibot: (key, field, input) => getParseError(v.object({ [key]: field[0] }), input),
  zod: (key, field, input) => getParseError(z.object({ [key]: field[1] }), input),
  ArkType: (key, field, input) => getParseError(type({ [key]: field[2] } as never), input),
  Ajv: (key, field, input) => postToFastify(objectSchema({ [key]: field[3] }), input),
  "Fastify's zod provider": (key, field, input) =>
    postToFastify(z.object({ [key]: field[1] }), input, validatorCompiler),
  "Fastify's TypeBox provider": (key, field, input) =>
    postToFastify(objectSchema({ [key]: field[3] }), input, TypeBoxValidatorCompiler),
  "invalidPayload with valibot": (key, field, input) =>
    getInvalidPayloadError(v.object({ [key]: field[0] }), input),
  "invalidPayload with zod": (key, field, input) =>
    getInvalidPayloadError(z.object({ [key]: field[1] }), input),
  "invalidPayload with ArkType": (key, field, input) =>
    getInvalidPayloadError(type({ [key]: field[2] } as never), input),
};

test.each(Object.entries(LIBRARIES))(
  "%s describes each constraint, without the input",
  async (_, validate) => {
    const [actual, expected]: [string[], string[]] = [[], []];
    for (const [name, field] of Object.entries(FIELDS)) {
      const key = /^\w+/.exec(name)![0];
      const error = await validate(key, field, { [key]: field[4] });
      expect(JSON.stringify(error)).not.toMatch(/hunter2|77/);
      actual.push(
        ...error.violations.map(
          (violation: any) => `${violation.field}: ${violation.message} ${violation.data?.limit}`,
        ),
      );
      expected.push(`${name}: ${field[5]} ${field[6]}`);
    }

    expect(actual).toEqual(expected);
  },
);

test("a limit that is not a number, such as a date, is omitted", () => {
  const since = new Date(5);
  for (const schema of [v.pipe(v.date(), v.minValue(since)), z.date().min(since)])
    expect(getParseError(schema, new Date(0)).violations).toEqual([
      { field: "", code: expect.any(String), message: "The value is invalid." },
    ]);
});

test("a union with two candidate branches has one violation at its own path", () => {
  const union = z.union([z.object({ a: z.number() }), z.object({ b: z.number() })]);
  expect(getParseError(union, { a: "", b: "" }).violations).toMatchObject([
    { field: "", code: "INVALID_UNION" },
  ]);
});

test("schemaMessages sends the schema's message, sanitized, with the limit", async () => {
  const options = { schemaMessages: true };
  const Password = z.object({ password: z.string().min(8, "Use at least\n8 characters") });
  const expected = { field: "password", message: "Use at least 8 characters", data: { limit: 8 } };
  const input = { password: "x" };
  const errors = [
    getParseError(Password, input, options),
    getParseError(Password, { ...input, more: Array(2000).fill(0) }, options),
    getParseError(v.object({ password: stringSchema(v.minLength(8, expected.message)) }), input, options),
    (parsePayload(Password, JSON.stringify(input), options) as any).error,
    invalidPayload(Password.safeParse(input).error!.issues, options),
    await postToFastify(Password, input, validatorCompiler, options),
  ];
  for (const { violations } of errors) expect(violations).toMatchObject([expected]);
  expect(
    (
      await postToFastify(
        objectSchema({ n: { type: "number", maximum: 100 } }),
        { n: 101 },
        undefined,
        options,
      )
    ).violations,
  ).toEqual([{ field: "n", code: "MAXIMUM", message: "must be <= 100", data: { limit: 100 } }]);
  expect(getParseError(Password, input).violations[0].message).toBe("Must be at least 8 characters.");
});

test("a zod refinement's params.code is the violation's code, if it is a valid one", async () => {
  const createRefinement = (code: string) => z.string().refine(() => false, { params: { code } });
  const Form = z.object({
    a: createRefinement("TOO_COMMON"),
    b: createRefinement("RESERVED"),
    c: createRefinement("not valid"),
  });
  const input = { a: "", b: "", c: "" };
  for (const { violations } of [
    getParseError(Form, input),
    getInvalidPayloadError(Form, input),
    await postToFastify(Form, input, validatorCompiler),
  ])
    expect(violations.map(({ code }: any) => code)).toEqual(["TOO_COMMON", "RESERVED", "CUSTOM"]);
});

test("the limit reaches a client in JSON, where a translation may use it, and gRPC carries the message", () => {
  const Fields = defineErrors({
    TOO_SMALL: { message: "At least {limit}.", data: v.object({ limit: v.number() }) },
  });
  const translateToTurkish = defineMessages(Fields, { TOO_SMALL: "En az {limit} olmalı." });
  const error = getParseError(z.number().min(8), 1);
  expect(decodeError(Fields, JSON.parse(JSON.stringify(error))).violations?.map(translateToTurkish)).toEqual([
    "En az 8 olmalı.",
  ]);
  expect(fromStatus(Fields, toStatus(error)).violations?.map(translateToTurkish)).toEqual([
    "Must be at least 8.",
  ]);
});

test("invalidPayload sanitizes path keys, reads a bounded number of issues, and rejects a non-iterable", () => {
  const [{ field }] = invalidPayload([
    { message: SECRET, path: [{ key: "a\nb" }, 2, Symbol(SECRET), "ş".repeat(1e6)] },
  ]).violations as any;
  expect([field.slice(0, 15), Buffer.byteLength(field) <= 128]).toEqual(['["a\\nb"][2].*.ş', true]);
  function* generateIssues() {
    for (let i = 0; ; i++) yield { message: "", path: [i] };
  }
  expect(invalidPayload(generateIssues()).violations).toHaveLength(20);
  expect(invalidPayload(v.safeParse(v.object({ a: v.string() }), {}).issues ?? []).violations).toHaveLength(
    1,
  );
  expect(invalidPayload([]).toJSON()).toEqual({
    code: "INVALID_PAYLOAD",
    message: "The payload does not match its schema.",
  });
  expect(() => invalidPayload(new z.ZodError([]) as any)).toThrow("issues must be iterable");
});
