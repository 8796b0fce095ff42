import { Validator } from "@seriousme/openapi-schema-validator";
import addFormats from "ajv-formats";
import { Ajv2020 } from "ajv/dist/2020.js";
import { type } from "arktype";
import * as fc from "fast-check";
import createError from "http-errors";
import MarkdownIt from "markdown-it";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { toProblem } from "../http/index.ts";
import {
  CodecError,
  ConnectionError,
  deadline,
  defineErrors,
  fitPublicMessage,
  handleError,
  parsePayload,
  violation,
} from "../index.ts";
import { anyData, DUPLICATES, LIBRARIES, SCHEMA_BUILDERS } from "../testing/data-schemas.ts";
import { createReportRecorder, getThrown } from "../testing/errors.ts";
import { toMarkdown, toOpenApiResponses } from "./index.ts";

const define = defineErrors as (entries: object, options?: object) => any;

const Rich = defineErrors({
  NO_ORDER: {
    message: "No order {id}.",
    status: "not_found",
    description: "The order was *deleted*.",
    close: { code: 4004 },
    data: v.strictObject({
      id: v.pipe(v.string(), v.uuid(), v.brand("OrderId")),
      sku: v.pipe(v.string(), v.regex(/^[a-z]+$/i), v.description("The article.")),
      at: v.pipe(v.string(), v.isoDateTime()),
      kind: v.nullable(v.union([v.literal("a"), v.literal(1)])),
      card: v.optional(v.pipe(v.string(), v.creditCard())),
    }),
  },
  INTERNAL: { message: "Our fault." },
});
const data = {
  id: "123e4567-e89b-12d3-a456-426614174000" as any,
  sku: "ABC",
  at: "2027-01-04T09:30",
  kind: null,
};

describe("toOpenApiResponses", () => {
  const statuses = [400, 401, 404, 413, 429, 499, 500, 502, 503, 504];
  const AllStatuses = define(
    Object.fromEntries(statuses.map((httpStatus) => [`E${httpStatus}`, { message: "x", httpStatus }])),
  );
  const ajv = new Ajv2020({ strict: true });
  addFormats.default(ajv);
  const isAccepted = (contract: any, key: string | number, problem: unknown) =>
    ajv.validate(toOpenApiResponses(contract)[key]!.content["application/problem+json"].schema, problem);

  const namedSchema = z.object({ sku: z.string() }).meta({ id: "Row" });
  const Nested = define({
    ...Object.fromEntries(
      LIBRARIES.map((name) => [name.toUpperCase(), { message: "x", data: DUPLICATES[name] }]),
    ),
    NAMED: {
      message: "x",
      data: z.object({ first: namedSchema, all: z.array(namedSchema) }).meta({ id: "Root" }),
    },
  });
  const getCodes = (contract: any, status: number) =>
    (toOpenApiResponses(contract)[status]!.content["application/problem+json"].schema["oneOf"] as any[])
      .map(({ title }) => title)
      .join(" ");

  test.each([Rich, AllStatuses, Nested, define({})])(
    "an OpenAPI 3.1 validator accepts them (%#)",
    async (contract) => {
      const responses = toOpenApiResponses(contract);
      const document = {
        openapi: "3.1.0",
        info: { title: "Shop", version: "1" },
        paths: { "/": { get: { responses } } },
      };
      expect(await new Validator().validate(document)).toEqual({ valid: true });
      expect(JSON.parse(JSON.stringify(responses))).toStrictEqual(responses);
      expect(JSON.stringify(responses)).not.toContain("$ref");
    },
  );

  test("each status lists its declared codes and the built-in ones that can be sent with it", () => {
    expect([400, 401, 404, 502, 503, 504].map((status) => getCodes(AllStatuses, status))).toEqual([
      "E400 INVALID_PAYLOAD INVALID_TIMEOUT",
      "E401 UNAUTHENTICATED",
      "E404 REQUEST_REFUSED",
      "E502 INTERRUPTED",
      "E503 INTERRUPTED PARTIAL_BROADCAST",
      "E504 DEADLINE_EXCEEDED",
    ]);
    expect([getCodes(Rich, 500), Object.keys(toOpenApiResponses(Rich))]).toEqual([
      "INTERNAL OUTPUT_FAILED UNKNOWN",
      ["404", "500", "default"],
    ]);
    expect(
      [401, 429, 404].map((status) => Object.keys(toOpenApiResponses(AllStatuses)[status]!.headers ?? {})),
    ).toEqual([["WWW-Authenticate"], ["Retry-After"], []]);
  });

  test("a built-in code that is declared with an HTTP status uses that status, and keeps a more specific one", () => {
    const Moved = { ...AllStatuses, ...define({ INVALID_PAYLOAD: { message: "x", httpStatus: 422 } }) };
    expect([400, 413, 422].map((status) => getCodes(Moved, status))).toEqual([
      "E400 INVALID_TIMEOUT",
      "E413 INVALID_PAYLOAD",
      "INVALID_PAYLOAD",
    ]);
    const problems = [400, 413].map((status) =>
      toProblem(handleError(createError(status), { ...createReportRecorder(), contract: Moved })),
    );
    expect(problems.map((problem) => [problem.status, isAccepted(Moved, problem.status, problem)])).toEqual([
      [422, true],
      [413, true],
    ]);
  });

  test("a violation may have a numeric limit", () => {
    const createProblem = (limit: unknown) => ({
      ...toProblem(AllStatuses.E400()),
      violations: [{ field: "a", code: "A", message: "a", data: { limit } }],
    });
    expect([8, "8"].map((limit) => isAccepted(AllStatuses, 400, createProblem(limit)))).toEqual([
      true,
      false,
    ]);
  });

  test("Ajv accepts every problem document under its status, and only those with a built-in code under default", () => {
    const thrown = [
      ...statuses.map((status) => createError(status)),
      new Error(),
      AbortSignal.abort().reason,
      deadline({ timeoutMs: 0 }).signal.reason,
      getThrown(() => deadline({ timeoutMs: NaN })),
      CodecError.encode(1),
      ConnectionError.partial({} as any),
      ...[1, 99].map(
        (maxBytes) => (parsePayload(v.object({ a: v.string() }), "{}", { maxBytes }) as any).error,
      ),
      AllStatuses.E429({ retryAfterMs: 5, violations: [violation("a", "A", "a")] }),
    ];
    const problems = thrown.map((value) =>
      toProblem(handleError(value, { ...createReportRecorder(), requestId: "r-1" })),
    );
    expect(problems.filter((problem) => !isAccepted(AllStatuses, problem.status, problem))).toEqual([]);
    expect(problems.filter((problem) => !isAccepted(AllStatuses, "default", problem))).toMatchObject([
      { code: "E429" },
    ]);
  });

  test.each<[any, unknown]>([
    [v.pipe(v.string(), v.isoTimestamp()), "2027-01-04T09:30:00 +01"],
    [v.pipe(v.string(), v.isoDate()), "2027-02-31"],
    [v.pipe(v.string(), v.isoTime()), "09:30"],
    [v.pipe(v.string(), v.rfcEmail()), "a@b"],
    [v.pipe(v.string(), v.url()), "http://ş.example/a b"],
    [v.pipe(v.string(), v.regex(new RegExp("^a\\-b$"))), "a-b"],
    [v.pipe(v.string(), v.regex(/^..$/)), "😀"],
    [v.pipe(v.string(), v.regex(/^[^a]{2}$/)), "😀"],
    [v.pipe(v.string(), v.hexColor()), "#ABCDEF"],
    [v.pipe(v.string(), v.length(2)), "😀"],
    [v.array(v.pipe(v.string(), v.regex(/^a$/i))), ["A"]],
    [z.string().regex(/^a$/i).nullable(), "A"],
    [z.string().regex(/^a/i).regex(/b$/), "Ab"],
    [z.string().regex(new RegExp("^a\\-b$")).startsWith("a"), "a-b"],
    [z.email(), "a@b-.example"],
    [z.url(), "http://ş.example/a b"],
    [z.number().multipleOf(0.1), 0.3],
    [z.base64(), "YQ=="],
    [z.iso.datetime({ local: true }), "2027-01-04T09:30"],
    [type("string.date.iso"), "2027"],
    [type("string.ip"), "::1"],
  ])("Ajv accepts the sent data where JSON Schema interprets a check differently (%#)", (schema, k) => {
    const object: any = { valibot: v.object, zod: z.object, arktype: type }[
      schema["~standard"].vendor as string
    ];
    const contract = define({ A: { message: "x", data: object({ k: schema }) } });
    const problem = toProblem(contract.A({ data: { k } }));
    expect({ data: problem.data, accepted: isAccepted(contract, 400, problem) }).toEqual({
      data: { k },
      accepted: true,
    });
  });

  test.each([
    v.object({ k: v.array(v.pipe(v.string(), v.regex(/^[a-z]+$/), v.maxLength(3))) }),
    z.object({
      k: z.array(
        z
          .string()
          .regex(/^[a-z]+$/)
          .max(3),
      ),
    }),
    type({
      k: type(/^[a-z]+$/)
        .atMostLength(3)
        .array(),
    }),
  ])("a check that JSON Schema interprets identically is kept, also in an array (%#)", (schema) => {
    const contract = define({ A: { message: "x", data: schema } });
    const problem = toProblem(contract.A({ data: { k: [] } }));
    const isItemAccepted = (item: unknown) =>
      isAccepted(contract, 400, { ...problem, data: { k: [item], newer: 1 } });
    expect(["abc", "abcd", "A", 1].filter(isItemAccepted)).toEqual(["abc"]);
  });

  test("Ajv accepts the data sent for any schema, in each library", async () => {
    const property = fc.property(anyData, fc.constantFrom(...LIBRARIES), ([plan, value], library) => {
      const contract = define({ A: { message: "x", data: SCHEMA_BUILDERS[library](plan) } });
      const problem = toProblem(contract.A({ data: value }));
      fc.pre(!!problem.data);
      expect(isAccepted(contract, 400, problem)).toBe(true);
    });
    await fc.assert(property, { seed: 22, numRuns: 60 });
  });

  test("Ajv accepts all data that the checks accept, and a newer key, and rejects invalid data", () => {
    const problem = toProblem(Rich.NO_ORDER({ data }));
    const changes = [{}, { newer: 1 }, { kind: 1 }, { kind: "b" }, { id: "1" }, { sku: undefined }];
    expect(
      changes.map((change) => isAccepted(Rich, 404, { ...problem, data: { ...problem.data, ...change } })),
    ).toEqual([true, true, true, false, false, false]);
  });
});

describe("toMarkdown", () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });

  test("returns a table of the errors, and a section for each", () => {
    expect(toMarkdown(Rich)).toMatchInlineSnapshot(`
      "# Errors

      | Code | HTTP status | Status | Message |
      | --- | --- | --- | --- |
      | [\`INTERNAL\`](#internal) | 500 | \`internal\` | Our fault. |
      | [\`NO_ORDER\`](#no_order) | 404 | \`not_found\` | No order \\{id\\}. |

      ## \`INTERNAL\`

      - Message: Our fault.
      - HTTP status: 500
      - Connect and gRPC status: \`internal\`

      ## \`NO_ORDER\`

      The order was \\*deleted\\*.

      - Message: No order \\{id\\}.
      - HTTP status: 404
      - Connect and gRPC status: \`not_found\`
      - WebSocket close: 4004, with the reason NO_ORDER

      | Key of \`data\` | Type | Always present | Checks |
      | --- | --- | --- | --- |
      | at | string | yes | iso_date_time |
      | card | string | no | credit_card |
      | id | string | yes | uuid |
      | kind | 1 or "a" or null | yes |  |
      | sku | string | yes | regex(/^\\[a-z\\]+\\$/i) |
      "
    `);
  });

  test("has a row for each value inside an array or an object", () => {
    const schema = z.object({ rows: z.array(z.object({ sku: z.string().max(9).nullish() })) });
    const page = markdown.render(toMarkdown(define({ A: { message: "x", data: schema } })));
    expect(Array.from(page.matchAll(/<td>(.*)<\/td>/g), ([, text]) => text).slice(4)).toEqual(
      [
        ["rows", "array", "yes", ""],
        ["rows[]", "object", "yes", ""],
        ["rows[].sku", "string or null", "no", "maxLength(9)"],
      ].flat(),
    );
  });

  /** Returns the token types of the page, and its inline text with hard breaks as line breaks. */
  function renderPage(text: string, key: string) {
    const message = fitPublicMessage(text.replace(/[{}]/g, "$&$&"));
    const fields = v.object({ [key]: v.picklist([key]), checked: v.pipe(v.string(), v.includes(text)) });
    const tokens = markdown.parse(
      toMarkdown(define({ A: { message, description: text, data: fields } })),
      {},
    );
    const inline = tokens.flatMap(({ children }) => (children ? [children] : []));
    return {
      structure: [
        tokens.map(({ type }) => type),
        inline
          .flat()
          .filter(({ type }) => !/^(?:text|hardbreak)$/.test(type))
          .map(({ type }) => type),
      ],
      texts: inline.map((children) =>
        children.map(({ type, content }) => (type === "hardbreak" ? "\n" : content)).join(""),
      ),
      message,
    };
  }

  test("a real renderer shows pipes, backticks, HTML and line breaks in a contract's strings literally", async () => {
    const fragments = [
      "|",
      "`",
      "```",
      "<b>",
      "<script>",
      "<!--",
      "&amp;",
      "\\",
      "\n",
      "\r\n",
      "\n\n",
      "    ",
      "# ",
      "- ",
      "1. ",
      "> ",
      "===",
      "---",
      "*",
      "_",
      "__",
      "~~",
      "[a](b)",
      "![",
      "]: x",
      "{",
      "a",
      " ",
      "a@b.co",
      "http://a.co",
      "ş",
    ];
    const anyText = fc
      .array(fc.constantFrom(...fragments), { minLength: 1, maxLength: 8 })
      .map((parts) => parts.join(""));
    const plain = renderPage("plain", "key");
    const property = fc.property(
      anyText.filter((text) => text.trim() !== ""),
      (text) => {
        const key = fitPublicMessage(text).trim();
        const { structure, texts, message } = renderPage(text, key);
        expect(structure).toEqual(plain.structure);
        const description = text
          .trim()
          .split(/\r?\n/)
          .map((line) => line.trim())
          .join("\n");
        expect(texts).toEqual(
          expect.arrayContaining([description, message.trim(), key, JSON.stringify(key)]),
        );
      },
    );
    await fc.assert(property, { seed: 15, numRuns: 1000 });
  });
});
