import { type } from "arktype";
import fastify from "fastify";
import * as v from "valibot";
import { expect, test } from "vitest";
import * as z from "zod";
import { installOnFastify } from "../http/index.ts";
import { invalidPayload, parseValue } from "../index.ts";
import { createReportRecorder } from "../testing/errors.ts";

const getViolations = (schema: any, value: unknown, options?: object) =>
  (parseValue(schema, value, options) as any).error.violations;

test.each([
  ["valibot", v.object({ "log.level": v.string(), log: v.object({ level: v.string() }) })],
  ["zod", z.object({ "log.level": z.string(), log: z.object({ level: z.string() }) })],
  ["ArkType", type({ "log.level": "string", log: { level: "string" } })],
])("%s: a key that is no identifier is quoted", (_, schema) => {
  const fields = getViolations(schema, { log: {} }).map(({ field }: any) => field);
  expect(fields.sort()).toEqual(['["log.level"]', "log.level"]);
});

const UNKNOWN_KEY = [{ message: "An unknown key is not allowed." }];
const NAMED_KEY = [{ message: expect.stringContaining("extra") }];

test.each([
  ["valibot", v.strictObject({})],
  ["zod", z.strictObject({})],
  ["ArkType", type({ "+": "reject" })],
])("%s: an unknown key has its own message, and only schemaMessages names it", (_, schema) => {
  expect(getViolations(schema, { extra: 1 })).toMatchObject(UNKNOWN_KEY);
  expect(getViolations(schema, { extra: 1 }, { schemaMessages: true })).toMatchObject(NAMED_KEY);
});

test.each([
  [false, UNKNOWN_KEY],
  [true, NAMED_KEY],
])("Ajv: an unknown key, with schemaMessages: %s", async (schemaMessages, expected) => {
  const app = fastify({ ajv: { customOptions: { removeAdditional: false } } });
  installOnFastify(app, { ...createReportRecorder(), schemaMessages });
  app.post("/", { schema: { body: { type: "object", additionalProperties: false } } }, () => "");
  const response = await app.inject({ method: "POST", url: "/", body: { extra: 1 } });
  expect(response.json().violations).toMatchObject(expected);
});

test.each([
  v.object({ type: v.literal("text"), value: v.string() }),
  v.object({ value: v.string(), type: v.literal("text") }),
])("a valibot union reports the branch whose tag matches (%#)", (text) => {
  const schema = v.object({
    item: v.union([text, v.object({ type: v.literal("count"), value: v.number(), unit: v.string() })]),
  });
  const input = { item: { type: "count", value: 5 } };
  expect(getViolations(schema, input)).toMatchObject([{ field: "item.unit", code: "REQUIRED" }]);
  // Without the schema the branches are unknown, so the union is reported, and no field of the wrong branch.
  expect(invalidPayload(v.safeParse(schema, input).issues!).violations).toMatchObject([{ field: "item" }]);
});
