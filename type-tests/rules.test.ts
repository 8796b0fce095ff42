// Each entry rule exists as a type and as a function. Both check the same source here, and must agree wherever
// types can detect the error.
import { type } from "arktype";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import * as kit from "wirefault";
import { z } from "zod";
import * as mini from "zod/mini";
import { compile, COMPILERS } from "../src/testing/compile.ts";

/** An expression and its expected error message. `compiler` overrides the message for compile time. */
type Row = [source: string, message?: string, compiler?: { message: string | undefined }];

/** Marks an error that types cannot detect, so that only `defineErrors` rejects it, at run time. */
const markRuntimeOnly = ([source, message]: Row): Row => [source, message!, { message: undefined }];
/** Sets a different expected message for compile time. */
const withCompilerMessage = ([source, message]: Row, compiler: string): Row => [
  source,
  message!,
  { message: compiler },
];

const createEntryRow = (fields: string, message?: string): Row => [
  `kit.defineErrors({ A: { message: "x", ${fields} } })`,
  message!,
];
const createValibotRow = (schema: string, message?: string) =>
  createEntryRow(`data: v.object({ k: ${schema} })`, message && `data.k ${message}`);
const createZodRow = (schema: string, message?: string) =>
  createEntryRow(`data: z.object({ k: ${schema} })`, message && `data.k ${message}`);
const createArkTypeRow = (schema: string, message?: string) =>
  createEntryRow(`data: type({ k: ${schema} })`, message && `data.k ${message}`);
const createReasonRow = (text: string, message?: string) =>
  createEntryRow(`data: v.object({ k: v.string() }), close: { code: 4000, reason: "${text}" }`, message);
const createDomainRow = (text: string, message?: string): Row => [
  `kit.defineErrors({}, { domain: "${text}" })`,
  message!,
];
const createRetryAfterRow = (value: unknown, message?: string): Row => [
  `kit.HandshakeRejection.rejected(429, "A", "a", { headers: { "Retry-After": ${JSON.stringify(value)} } })`,
  message!,
];

const HAS_TRANSFORM = "cannot have a transform, default or fallback";
const UNSUPPORTED_TYPE = "must be one of string, number, boolean, literals, array and object";
const INVALID_OPTIONS = "must have options that are printable strings";
const IS_RECORD = "cannot be a record; use an array of objects";
const IS_DATE = "cannot be a Date; use an ISO timestamp in a string";
const IS_BIGINT = "cannot be a bigint; use its digits in a string";
const TOO_DEEP = "cannot be recursive, or more than 5 arrays and objects deep";
const REQUIRED_UNDEFINED = "can be undefined only as an optional key";
const NOT_AN_OBJECT = "data must be the schema of an object, in valibot or with Standard JSON Schema";

const ROWS: Row[] = [
  ...[400, 401, 402, 404, 406, 408, 425, 427, 499, 500, 599].map((status) =>
    createEntryRow(`httpStatus: ${status}`),
  ),
  ...[200, 399, 405, 407, 426, 600, 402.5, -402, '"402"', null].map((status) =>
    createEntryRow(`httpStatus: ${status}`, "in 400-599, except 405, 407 and 426"),
  ),
  createEntryRow('description: "Two\\nlines."'),
  createEntryRow("description: 1", "description must be a string"),
  createEntryRow("status: null", "status must be"),
  createEntryRow(
    "retryAfterMs: 1",
    "an entry has only message, status, httpStatus, data, close, description, deprecated and common",
  ),

  ...[
    "v.string()",
    "v.literal('a')",
    "v.literal('')",
    "v.literal(true)",
    "v.literal(-1.5)",
    "v.enum({ A: 'a', B: 2 })",
    "v.picklist(['a', 1])",
  ].map((schema) => createValibotRow(schema)),
  createValibotRow(
    "v.union([v.literal('a'), v.picklist([1, 2]), v.union([v.literal(false)]), v.pipe(v.literal(3), v.title('t'))])",
  ),
  createValibotRow(
    "v.nullable(v.pipe(v.string(), v.uuid(), v.readonly(), v.brand('Id'), v.description('d'), v.flavor('f')))",
  ),
  createValibotRow("v.pipe(v.pipe(v.number(), v.integer()), v.minValue(1), v.metadata({ a: 1 }))"),
  createValibotRow("v.pipe(v.optional(v.pipe(v.string(), v.regex(/a/i), v.url())), v.title('t'))"),
  createValibotRow("v.exactOptional(v.optional(v.boolean()))"),
  ...[
    "v.nullish(v.string())",
    "v.optional(v.nullable(v.string()))",
    "v.nullable(v.exactOptional(v.string()))",
    "v.nonNullish(v.nullish(v.string()))",
    "v.pipe(v.string(), v.check(() => true))",
    "v.pipe(v.string(), v.rawCheck(() => {}))",
    "v.union([v.literal('a'), v.null()])",
    "v.union([v.pipe(v.string(), v.email()), v.pipe(v.string(), v.url())])",
    "v.pipe(v.array(v.pipe(v.string(), v.uuid(), v.brand('Id'))), v.everyItem(() => true), v.readonly())",
    "v.array(v.array(v.array(v.array(v.array(v.nullable(v.number()))))))",
    "v.strictObject({})",
    "v.required(v.object({ a: v.optional(v.string()) }))",
    "v.optional(v.array(v.looseObject({ a: v.picklist(['a']), b: v.optional(v.array(v.boolean())) })))",
  ].map((schema) => createValibotRow(schema)),
  ...[
    "z.string().nullish()",
    "z.literal(['a', 1, null])",
    "z.uuid().brand('Id').refine(() => true)",
    "z.array(z.looseObject({ a: z.int(), b: z.enum(['a']).optional() })).readonly()",
    "z.object({ a: z.string() }).meta({ id: 'a/b' }).nullable()",
    "z.object({ a: z.string() }).and(z.object({ b: z.number() }))",
  ].map((schema) => createZodRow(schema)),
  ...[
    "'string.ip | null'",
    "'string.uuid#Id'",
    "'boolean | null'",
    "type('string').narrow(() => true)",
    "type({ a: 'number.integer > 0', 'b?': \"'a' | 1\" }).array()",
  ].map((schema) => createArkTypeRow(schema)),

  ...[
    "v.pipe(v.string(), v.transform(Number))",
    "v.optional(v.string(), '')",
    "v.nullable(v.string(), '')",
  ].map((schema) => createValibotRow(schema, HAS_TRANSFORM)),
  ...[
    "v.pipe(v.string(), v.trim())",
    "v.pipe(v.string(), v.picklist(['a']))",
    "v.fallback(v.string(), '')",
    "v.optional(v.fallback(v.number(), 1))",
    "v.union([v.pipe(v.literal('a'), v.transform(String))])",
  ].map((schema) => markRuntimeOnly(createValibotRow(schema, HAS_TRANSFORM))),
  ...[
    "z.string().default('a')",
    "z.string().prefault('a')",
    "z.string().transform(Number)",
    "z.coerce.number()",
    "z.stringbool()",
  ].map((schema) => createZodRow(schema, HAS_TRANSFORM)),
  ...[
    "z.string().trim()",
    "z.string().toLowerCase().nullish()",
    "z.string().catch('a')",
    "z.string().transform(String)",
  ].map((schema) => markRuntimeOnly(createZodRow(schema, HAS_TRANSFORM))),
  ...["\"string = 'a'\"", "'string.numeric.parse'"].map((schema) => createArkTypeRow(schema, HAS_TRANSFORM)),
  ...["'string.trim'", "type('string').pipe(String)"].map((schema) =>
    markRuntimeOnly(createArkTypeRow(schema, HAS_TRANSFORM)),
  ),
  createEntryRow(
    "data: v.object({ k: v.array(v.object({ n: v.optional(v.number(), 1) })) })",
    `data.k[].n ${HAS_TRANSFORM}`,
  ),
  createEntryRow(
    "data: z.object({ k: z.array(z.object({ n: z.number().default(1) })) })",
    `data.k[].n ${HAS_TRANSFORM}`,
  ),

  ...[
    createValibotRow("v.optional(v.date())", UNSUPPORTED_TYPE),
    createZodRow("z.date()", UNSUPPORTED_TYPE),
    createArkTypeRow("'Date'", UNSUPPORTED_TYPE),
  ].map((row) => withCompilerMessage(row, `data.k ${IS_DATE}`)),
  ...[
    createValibotRow("v.bigint()", UNSUPPORTED_TYPE),
    createZodRow("z.bigint()", UNSUPPORTED_TYPE),
    createArkTypeRow("'bigint'", UNSUPPORTED_TYPE),
  ].map((row) => withCompilerMessage(row, `data.k ${IS_BIGINT}`)),
  ...["v.unknown()", "v.set(v.string())", "v.map(v.string(), v.string())", "v.symbol()", "v.function()"].map(
    (schema) => createValibotRow(schema, UNSUPPORTED_TYPE),
  ),
  createZodRow("z.unknown()", UNSUPPORTED_TYPE),
  createArkTypeRow("'unknown'", UNSUPPORTED_TYPE),
  ...[
    createValibotRow("v.any()", UNSUPPORTED_TYPE),
    createValibotRow("v.null()", UNSUPPORTED_TYPE),
    createValibotRow("v.tuple([v.string()])", UNSUPPORTED_TYPE),
    createValibotRow("v.union([v.number(), v.string()])", UNSUPPORTED_TYPE),
    createValibotRow(
      "v.variant('t', [v.object({ t: v.literal(1) }), v.object({ t: v.literal(2) })])",
      UNSUPPORTED_TYPE,
    ),
    createZodRow("z.any()", UNSUPPORTED_TYPE),
    createZodRow("z.json()", IS_RECORD),
    createZodRow("z.tuple([z.string()])", UNSUPPORTED_TYPE),
    createZodRow("z.union([z.object({ a: z.string() }), z.object({ b: z.string() })])", UNSUPPORTED_TYPE),
    createArkTypeRow("'string | number'", UNSUPPORTED_TYPE),
    createValibotRow("v.record(v.string(), v.string())", IS_RECORD),
    createValibotRow("v.objectWithRest({ a: v.string() }, v.string())", IS_RECORD),
    createZodRow("z.record(z.enum(['a']), z.string())", IS_RECORD),
    createZodRow("z.object({ a: z.string() }).catchall(z.string())", IS_RECORD),
    createArkTypeRow("'Record<string, number>'", IS_RECORD),
    createValibotRow("v.undefinedable(v.string())", REQUIRED_UNDEFINED),
    createArkTypeRow("'string | undefined'", REQUIRED_UNDEFINED),
    createEntryRow(
      "data: v.object({ k: v.array(v.optional(v.string())) })",
      `data.k[] ${REQUIRED_UNDEFINED}`,
    ),
    createValibotRow("v.lazy(() => v.string())", TOO_DEEP),
    createEntryRow(
      `data: z.object({ k: z.string()${".array()".repeat(6)} })`,
      `data.k[][][][][] ${TOO_DEEP}`,
    ),
    createZodRow("z.string().refine(async () => true)", "cannot be asynchronous"),
    ...["[1, '1']", "['ok', 'a\\n']", "[1e999]"].map((options) =>
      createValibotRow(`v.picklist(${options})`, INVALID_OPTIONS),
    ),
    createValibotRow("v.union([v.literal(true), v.literal('true')])", INVALID_OPTIONS),
    createZodRow("z.literal([1, '1'])", INVALID_OPTIONS),
    ...["__proto__", "toString", "", "a\\n"].map((key) =>
      createValibotRow(`v.object({ ["${key}"]: v.string() })`, "must have keys that are printable strings"),
    ),
    createEntryRow("data: v.fallback(v.object({}), {})", `data ${HAS_TRANSFORM}`),
  ].map(markRuntimeOnly),
  withCompilerMessage(createValibotRow("v.picklist([1n])", INVALID_OPTIONS), `data.k ${IS_BIGINT}`),
  createZodRow("z.record(z.string(), z.unknown())", IS_RECORD),
  createEntryRow(`data: z.object({ k: z.date()${".array()".repeat(6)} })`, `data.k[][][][][] ${TOO_DEEP}`),

  ...[
    "v.strictObject({})",
    "v.looseObject({ a: v.string() })",
    "v.pipe(v.object({}), v.description('d'), v.readonly())",
    "v.pipe(v.object({ a: v.string() }), v.check(() => true), v.brand('B'))",
    "v.partial(v.object({ a: v.string() }))",
    "v.pick(v.object({ a: v.string(), b: v.date() }), ['a'])",
    "v.object({ 1: v.string(), prototype: v.string() })",
    "z.object({})",
    "z.looseObject({ a: z.string() }).refine(() => true).meta({ id: 'Root' })",
    "type({})",
  ].map((schema) => createEntryRow(`data: ${schema}`)),
  ...[
    "v.string()",
    "v.optional(v.object({}))",
    "z.array(z.string())",
    "z.object({}).nullable()",
    "type('string')",
    "mini.object({})",
    "null",
    "'x'",
    "{}",
  ].map((schema) => createEntryRow(`data: ${schema}`, NOT_AN_OBJECT)),
  createEntryRow("data: v.objectAsync({})", "data cannot be asynchronous"),
  ...["v.record(v.string(), v.string())", "z.record(z.string(), z.number())"].map((schema) =>
    createEntryRow(`data: ${schema}`, `data ${IS_RECORD}`),
  ),

  ...[
    "v.object({ k: v.array(v.string()) })",
    "z.object({ k: z.object({}).optional() })",
    "type({ k: 'string[] | null' })",
  ].map((schema) =>
    createEntryRow(
      `data: ${schema}, close: { code: 4000, reason: "{k}" }`,
      "placeholder {k} cannot name an array or an object",
    ),
  ),
  ...[
    "v.looseObject({ j: v.string() })",
    "z.looseObject({ j: z.string() })",
    "type({ j: 'string' })",
  ].flatMap((schema) => [
    createEntryRow(`data: ${schema}, close: { code: 4000, reason: "{j}" }`),
    createEntryRow(`data: ${schema}, close: { code: 4000, reason: "{k}" }`, "is not a key of data"),
  ]),
  createEntryRow(
    `data: v.object({ 1: v.string(), k: v.array(v.string()) }), close: { code: 4000, reason: "{1}" }`,
  ),
  [
    `kit.defineMessages(${createValibotRow("v.array(v.string())")[0]}, { A: "{k}" })`,
    "placeholder {k} cannot name an array or an object",
  ],

  ...["by {k}", "{{k}", "{{{k}}}", "}{k}{k}}", "{{}}{{"].map((text) => createReasonRow(text)),
  ...["{j}", "{}", "{{{j}", "{a{k}"].map((text) =>
    createReasonRow(text, "is not a key of data; for a literal brace, write {{"),
  ),
  ...["{", "{k}{", "{{{", "{{}{k"].map((text) => createReasonRow(text, "the text has an unclosed {")),
  createReasonRow(`${"a".repeat(120)}{k}`),
  createReasonRow(`${"a".repeat(121)}{k}`, "123"),

  ...["", "chat.example.com/~v1", "d".repeat(253)].map((text) => createDomainRow(text)),
  ...["a b", "ş", "a\\n", "d".repeat(254)].map((text) =>
    createDomainRow(text, "domain must be at most 253 characters of printable ASCII"),
  ),

  ...[0, 120, "0120", "Mon, 04 Jan 2027 09:30:00 GMT"].map((value) => createRetryAfterRow(value)),
  ...[
    -1,
    "soon",
    "1.5",
    " 1",
    "Mon, 4 Jan 2027 09:30:00 GMT",
    "Mon, 04 Jan 27 09:30:00 GMT",
    "Mon, 04 jan 2027 09:30:00 GMT",
    "Mon, 04 Jan 2027 09:30:00 UTC",
  ].map((value) => createRetryAfterRow(value, "must be integer seconds or an HTTP date")),
  createRetryAfterRow(" ".repeat(20), "must be 1 to 4096 characters of printable ASCII"),
];

// Every pair of these entries is passed to assertCompatible.
const VERSIONS = [
  "",
  "httpStatus: 400",
  "httpStatus: 422",
  "status: 'aborted'",
  "httpStatus: 409",
  "description: 'd'",
  ...["{ code: 4000 }", "{ code: 4000, reason: 'A' }", "{ code: 4000, reason: 'b' }", "{ code: 4001 }"].map(
    (close) => `close: ${close}`,
  ),
  "data: v.object({})",
  ...[
    "v.string()",
    "v.optional(v.string())",
    "v.nullable(v.string())",
    "v.number()",
    "v.boolean()",
    "v.literal(true)",
    "v.literal('1')",
    "v.picklist([1, 2])",
    "v.enum({ A: 1 })",
    "v.union([v.literal(true), v.literal(false)])",
    "v.pipe(v.string(), v.brand('B'))",
    "v.pipe(v.string(), v.minLength(1))",
    "v.pipe(v.string(), v.minLength(2))",
    "v.optional(v.pipe(v.string(), v.email(), v.minLength(1)))",
    "v.pipe(v.string(), v.check(() => true))",
    "v.nullish(v.string())",
    "v.array(v.string())",
    "v.array(v.picklist(['a']))",
    "v.array(v.nullable(v.string()))",
    "v.object({ a: v.string() })",
    "v.looseObject({ a: v.optional(v.string()) })",
    "v.array(v.object({ a: v.string(), b: v.number() }))",
    "v.array(v.object({ a: v.string() }))",
  ].map((schema) => `data: v.object({ k: ${schema} })`),
  "data: z.object({ k: z.string().brand('B') })",
  "data: z.object({ k: z.array(z.object({ a: z.string() })) })",
  "data: type({ k: 'string#B' })",
  "data: type({ 'k?': { a: 'string' } })",
].map((fields) => createEntryRow(fields)[0]);
VERSIONS.push(
  ...["a", "b"].map((name) => `kit.defineErrors({ A: { message: "y" } }, { domain: "${name}" })`),
  "kit.defineErrors({})",
);

const IMPORTS = `import * as v from "valibot"; import * as kit from "wirefault"; import { z } from "zod"; import * as mini from "zod/mini"; import { type } from "arktype";`;

/** The message of the TypeError that an expression throws, if it throws. */
function getRuntimeError(source: string): string | undefined {
  try {
    // oxlint-disable-next-line typescript/no-implied-eval -- the same source must go to the compiler and the run time
    new Function("v", "kit", "z", "mini", "type", source)(v, kit, z, mini, type);
    return undefined;
  } catch (thrown) {
    return thrown instanceof TypeError ? thrown.message : "not a TypeError";
  }
}

/** Returns the rows whose error does not contain the expected message, each with the actual error. */
const findMismatches = (rows: Row[], errors: (string | undefined)[]) =>
  rows.flatMap(([source, message], i) =>
    (message ? errors[i]?.includes(message) : !errors[i])
      ? []
      : { source, expected: message, actual: errors[i] },
  );

test("the run-time check returns the expected result for each row", () => {
  expect(
    findMismatches(
      ROWS,
      ROWS.map(([source]) => getRuntimeError(source)),
    ),
  ).toEqual([]);
});

describe.concurrent.each(COMPILERS)("TypeScript %s", (compiler) => {
  async function getDiagnostics(prelude: string, lines: string[]) {
    const { diagnostics } = await compile(compiler, [IMPORTS + prelude, ...lines].join(";\n"));
    expect(diagnostics.filter(({ line, text }) => line < 2 || !text.includes("Invalid<"))).toEqual([]);
    return lines.map((_, i) => diagnostics.find(({ line }) => line === i + 2)?.text);
  }

  test("reports the expected diagnostic for each row", async () => {
    const rows = ROWS.map(([source, message, override]): Row => [
      source,
      (override ? override.message : message)!,
    ]);
    expect(
      findMismatches(
        rows,
        await getDiagnostics(
          "",
          rows.map(([source]) => source),
        ),
      ),
    ).toEqual([]);
  });

  test("agrees with the run time about every pair of contracts", async () => {
    const pairs = VERSIONS.flatMap((_, a) => VERSIONS.map((_other, b) => [a, b] as const));
    const prelude = VERSIONS.map((source, i) => `const c${i} = ${source};`).join(" ");
    const diagnostics = await getDiagnostics(
      prelude,
      pairs.map(([a, b]) => `kit.assertCompatible(c${a}, c${b})`),
    );
    const calls = pairs.map(([a, b]) => `kit.assertCompatible(${VERSIONS[a]}, ${VERSIONS[b]})`);
    expect(calls.filter((call, i) => !getRuntimeError(call) !== !diagnostics[i])).toEqual([]);
    expect(diagnostics.filter((diagnostic) => !diagnostic).length).toBeGreaterThan(100);
  });

  test("maps each httpStatus to the same status as the run time", async () => {
    const statuses = Array.from({ length: 200 }, (_, i) => 400 + i).filter(
      (status) => ![405, 407, 426].includes(status),
    );
    const lines = statuses.map((httpStatus) => {
      const { status } = (kit.defineErrors as any)({ A: { message: "x", httpStatus } }).A();
      return `const s${httpStatus}: "${status}" = ${createEntryRow(`httpStatus: ${httpStatus}`)[0]}.A().status`;
    });
    expect((await getDiagnostics("", lines)).filter(Boolean)).toEqual([]);
  });
});
