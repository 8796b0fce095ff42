import { createServer } from "node:http";
import { type } from "arktype";
import ky from "ky";
import * as v from "valibot";
import { expect, test } from "vitest";
import * as z from "zod";
import { Chat, createReportRecorder, getRejection, SECRET } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";
import { createPostInit } from "../testing/requests.ts";
import { serveTrpc } from "../testing/trpc-server.ts";
import { fromTrpcError } from "./index.ts";

async function callWithInput(schema: any, input: unknown) {
  const { reportedErrors, onError } = createReportRecorder();
  const { client } = await serveTrpc((procedure) => ({ run: procedure.input(schema).query(() => 1) }), {
    onError,
  });
  const { httpStatus, violations } = fromTrpcError(Chat, await getRejection(client.run.query(input)));
  return { httpStatus, fields: violations?.map(({ field }) => field), reportCount: reportedErrors.length };
}

const SERVER_DATA = { keys: { [SECRET]: 1 }, port: "a" };

test.each<[string, () => unknown]>([
  ["zod, in a record", () => z.object({ keys: z.record(z.string(), z.string()) }).parse(SERVER_DATA)],
  ["zod, in a field", () => z.object({ port: z.number() }).parse(SERVER_DATA)],
  ["zod, in a check", () => z.object({ port: z.string().min(2) }).parse(SERVER_DATA)],
  ["valibot", () => v.parse(v.object({ apiKey: v.string() }), SERVER_DATA)],
  ["ArkType", () => type({ apiKey: "string" }).assert(SERVER_DATA)],
  [
    "ky",
    async () =>
      ky(await listen(createServer((_, response) => response.end("{}")))).json(
        z.object({ apiKey: z.string() }),
      ),
  ],
])(
  "a failure to parse server data with %s, inside an input schema, is reported and names no field",
  async (_, parse) => {
    const schema = z.object({ id: z.string().transform(parse) });
    expect(await callWithInput(schema, { id: "a" })).toEqual({
      httpStatus: 400,
      fields: undefined,
      reportCount: 1,
    });
  },
);

test.each<[string, unknown]>([
  [
    "zod",
    z.object({
      id: z.string().trim().min(3),
      rows: z.array(z.object({ count: z.coerce.number() })),
      kind: z.enum(["a"]),
    }),
  ],
  [
    "valibot",
    v.object({
      id: v.pipe(v.string(), v.minLength(3)),
      rows: v.array(v.object({ count: v.number() })),
      kind: v.string(),
    }),
  ],
  [
    "valibot's parser",
    v.parser(
      v.object({
        id: v.pipe(v.string(), v.minLength(3)),
        rows: v.array(v.object({ count: v.number() })),
        kind: v.string(),
      }),
    ),
  ],
  ["ArkType", type({ id: "string >= 3", rows: type({ count: "number" }).array(), kind: "string" })],
])("an invalid input under %s has violations, and is not reported", async (_, schema) => {
  const { fields, reportCount } = await callWithInput(schema, { id: "a", rows: [{ count: "x" }] });
  expect([fields?.sort(), reportCount]).toEqual([["id", "kind", "rows[0].count"], 0]);
});

const splitText = (text: string) => text.split(",");
const parseJson = (text: string) => JSON.parse(text);

test.each<[string, unknown, unknown, string]>([
  ["a coerced number", z.object({ page: z.coerce.number() }), {}, "page"],
  ["a coerced date", z.object({ from: z.coerce.date() }), {}, "from"],
  [
    "a split string",
    z.object({
      tags: z
        .string()
        .transform(splitText)
        .pipe(z.array(z.string().min(2))),
    }),
    { tags: "ab,c" },
    "tags[1]",
  ],
  ["a refinement's path", z.object({}).refine(() => false, { path: ["a", "b"] }), {}, "a.b"],
  [
    "JSON in zod",
    z
      .string()
      .transform(parseJson)
      .pipe(z.object({ a: z.string() })),
    '{"a":1}',
    "a",
  ],
  ["JSON in ArkType", type("string.json.parse").to({ a: "string" }), "{}", "a"],
])("an invalid input has violations, and is not reported, with %s", async (_, schema, input, field) => {
  expect(await callWithInput(schema, input)).toEqual({ httpStatus: 400, fields: [field], reportCount: 0 });
});

test("a failure to parse server data is reported if the input is a string that is not JSON", async () => {
  const schema = z.string().transform(() => z.object({ port: z.number() }).parse(SERVER_DATA));
  expect(await callWithInput(schema, "a")).toEqual({ httpStatus: 400, fields: undefined, reportCount: 1 });
});

test("a malformed multipart body is an unreported 400", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const { url } = await serveTrpc((procedure) => ({ run: procedure.input(z.any()).mutation(() => 1) }), {
    onError,
  });
  const response = await fetch(
    `${url}/run`,
    createPostInit("--a\r\nbroken", "multipart/form-data; boundary=a"),
  );
  expect([response.status, reportedErrors]).toEqual([400, []]);
});
