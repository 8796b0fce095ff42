import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { bundleModule } from "../bench/bundle-size.ts";
import { fromConnectError, toConnectError } from "../connect/index.ts";
import { fromResponse, toResponse } from "../http/index.ts";
import {
  type Contract,
  contractFrom,
  decodeError,
  defineErrors,
  defineMessages,
  describeErrors,
  isErrorOf,
  matchError,
  pickErrors,
} from "../index.ts";
import { fromStatus, toStatus } from "../protobuf/index.ts";
import { ROOT } from "../testing/compile.ts";
import { anyData, anyValueFor, LIBRARIES, type Plan, SCHEMA_BUILDERS } from "../testing/data-schemas.ts";
import { createReportRecorder } from "../testing/errors.ts";
import { decodeClose } from "../websocket/index.ts";

const toStoredDescription = (contract: Contract) => JSON.parse(JSON.stringify(describeErrors(contract)));
const summarizeError = (error: any) => ({
  ...error.toJSON(),
  status: error.status,
  declared: error.declared,
});

const Files = defineErrors({
  NOT_UNIQUE: {
    message: "{table} has duplicates.",
    data: z.object({ table: z.string().min(2), fields: z.array(z.enum(["email", "phone"])) }),
    close: { code: 4009, reason: "duplicates in {table}" },
  },
  GONE: { message: "It is gone.", httpStatus: 410 },
});
const Described = contractFrom<typeof Files>(toStoredDescription(Files));
const data = { table: "users", fields: ["email" as const] };

const anyContract = anyData.chain(([plan, value]) =>
  fc.record({
    plan: fc.constant(plan),
    value: fc.constant(value),
    invalidData: fc.oneof(fc.jsonValue(), anyValueFor(loosenPlan(plan))),
    library: fc.constantFrom(...LIBRARIES),
    domain: fc.constantFrom("", "files.example.com"),
    status: fc.constantFrom({}, { status: "not_found" }, { httpStatus: 423 }),
  }),
);

/** A plan whose values are almost valid: any may be null or absent, and numbers replace options. */
function loosenPlan({ kind, items, keys, ...plan }: Plan): Plan {
  return {
    ...plan,
    kind: kind === "options" ? "number" : kind,
    nullable: true,
    optional: true,
    ...(items && { items: loosenPlan(items) }),
    ...(keys && {
      keys: Object.fromEntries(Object.entries(keys).map(([name, key]) => [name, loosenPlan(key)])),
    }),
  };
}

test("it decodes like the full contract, for any schema and in every wire format", async () => {
  const counts = { declared: 0, undeclared: 0 };
  const property = fc.asyncProperty(
    anyContract,
    async ({ plan, value, library, domain, status, invalidData }) => {
      let full: any;
      try {
        const entry = {
          message: "x",
          ...status,
          close: { code: 4000 },
          data: SCHEMA_BUILDERS[library](plan),
        };
        full = (defineErrors as any)({ A: entry }, { domain });
      } catch (thrown) {
        fc.pre(!String(thrown).includes("to stay within 1024 bytes"));
        throw thrown;
      }
      const error = full.A({ data: value, retryAfterMs: 5 });
      const decodeAll = async (contract: Contract) =>
        [
          decodeError(contract, JSON.parse(JSON.stringify(error))),
          await fromResponse(contract, toResponse(error, createReportRecorder())),
          fromStatus(contract, toStatus(error)),
          fromConnectError(contract, toConnectError(error)),
          decodeClose(contract, { code: 4000, reason: "A" }),
          decodeError(contract, { code: "A", data: invalidData }),
        ].map(summarizeError);

      const expected = await decodeAll(full);
      const actual = await decodeAll(contractFrom(toStoredDescription(full)));
      // A description does not show which strings may be truncated, so it rejects data that would need it.
      if (decodeError(full, { code: "A", data: invalidData }).truncated)
        expected.splice(-1, 1, summarizeError(decodeError(full, { code: "A", data: "invalid" })));
      expect(actual).toStrictEqual(expected);
      for (const { declared } of expected) counts[declared ? "declared" : "undeclared"]++;
    },
  );
  await fc.assert(property, { seed: 22, numRuns: 300 });
  expect(counts.declared).toBeGreaterThan(1400);
  expect(counts.undeclared).toBeGreaterThan(100);
});

test("it checks keys, types and options, and not a schema's other checks", () => {
  const isDeclared = (change: object) =>
    decodeError(Described, { code: "NOT_UNIQUE", data: { ...data, ...change } }).declared;
  expect({
    missing: isDeclared({ table: undefined }),
    type: isDeclared({ table: 1 }),
    option: isDeclared({ fields: ["name"] }),
    tooShort: isDeclared({ table: "u" }),
  }).toEqual({ missing: false, type: false, option: false, tooShort: true });
});

test("matchError, translations, pickErrors and isErrorOf accept it", () => {
  const error = decodeError(pickErrors(Described, "NOT_UNIQUE"), { code: "NOT_UNIQUE", data });
  const inTurkish = defineMessages(Described, { NOT_UNIQUE: "{table} yineleniyor.", GONE: "Yok." });
  expect({
    message: error.message,
    matched: matchError(error, { NOT_UNIQUE: (matched) => matched.data.fields, unknown: () => [] }),
    translated: inTurkish(error),
    raised: isErrorOf(Described, Files.NOT_UNIQUE({ data })),
    closed: decodeClose(Described, { code: 4009, reason: "duplicates in users" }).code,
  }).toEqual({
    message: "users has duplicates.",
    matched: ["email"],
    translated: "users yineleniyor.",
    raised: true,
    closed: "NOT_UNIQUE",
  });
});

test("it has the original contract's description, even if its argument is mutated later", () => {
  const json = toStoredDescription(Files);
  const contract = contractFrom(json);
  json.errors.NOT_UNIQUE.data.fields.items.options.push("name");
  expect(JSON.stringify(describeErrors(contract))).toBe(JSON.stringify(describeErrors(Files)));
});

test("it cannot raise", () => {
  expect(() => (Described as any).GONE()).toThrow(
    new TypeError(
      "GONE: a contract from contractFrom only decodes; to raise an error, import the contract itself",
    ),
  );
});

test.each([
  [JSON.stringify(toStoredDescription(Files)), "description must be object, received string"],
  [Files, "description.version must be 1 or 2, received undefined"],
  [{ version: 3 }, "description.version must be 1 or 2, received 3; upgrade wirefault"],
  [{ version: 1, errors: { A: {} } }, "description.errors.A.domain must be string, received undefined"],
])("an invalid or newer description throws (%#)", (description, message) => {
  expect(() => contractFrom(description)).toThrow(new TypeError(message));
});

test.each([
  ["valibot", 'import * as s from "valibot";'],
  ["zod", 'import { z as s } from "zod";'],
])("a browser bundle has no %s, and no code that defines or raises", async (library, imports) => {
  mkdirSync(join(ROOT, ".scratch"), { recursive: true });
  const directory = mkdtempSync(join(ROOT, ".scratch", "client-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const files = {
    "files.ts": `${imports} import { defineErrors } from "wirefault";
      export const Files = defineErrors({ A: { message: "{table}", data: s.object({ table: s.string() }) } });`,
    "client.ts": `import { contractFrom, decodeError } from "wirefault";
      import description from "./errors.lock.json";
      import type { Files } from "./files.ts";
      export { fromResponse } from "wirefault/http";
      export const error = decodeError(contractFrom<typeof Files>(description), { code: "A", data: { table: "t" } });`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  writeFileSync(
    join(directory, "errors.lock.json"),
    JSON.stringify(toStoredDescription((await import(join(directory, "files.ts"))).Files)),
  );

  const client = bundleModule(`export * from ${JSON.stringify(join(directory, "client.ts"))};`);
  const full = bundleModule(`export * from ${JSON.stringify(join(directory, "files.ts"))};`);
  const markers = [`vendor:"${library}"`, "an entry has only", "so the data was dropped"];
  expect(markers.filter((marker) => full.includes(marker))).toEqual(markers);
  expect(markers.filter((marker) => client.includes(marker))).toEqual([]);

  writeFileSync(join(directory, "bundle.mjs"), client);
  expect((await import(join(directory, "bundle.mjs"))).error).toMatchObject({ declared: true, message: "t" });
});
