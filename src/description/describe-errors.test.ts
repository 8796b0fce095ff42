import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { fromConnectError, toConnectError } from "../connect/index.ts";
import { toProblem } from "../http/index.ts";
import {
  assertCompatible,
  decodeError,
  defineErrors,
  describeErrors,
  mergeErrors,
  pickErrors,
} from "../index.ts";
import { fromStatus, toStatus } from "../protobuf/index.ts";
import { getThrown } from "../testing/errors.ts";
import { decodeClose, replyFor } from "../websocket/index.ts";

const define = defineErrors as (entries: object, options?: object) => any;
const DOMAIN = { domain: "shop.example.com" };
const ENTRIES = {
  NO_ORDER: {
    message: "No order {id}.",
    status: "not_found",
    data: v.object({
      id: v.pipe(v.string(), v.uuid(), v.maxLength(36), v.brand("OrderId")),
      prototype: v.optional(v.pipe(v.string(), v.regex(/^a+$/i))),
      kind: v.nullable(v.picklist(["b", "a", 1])),
    }),
    close: { code: 4004, reason: "{id} is gone" },
  },
  DECLINED: { message: "Declined.", httpStatus: 402, description: "Ask for\nanother card." },
};
const Shop = define(ENTRIES, DOMAIN);

/** The output of 0.2.0. Later releases must still read it, so it must never be edited. */
const STORED = readFileSync(
  new URL("../testing/formats/description-1-reformatted.json", import.meta.url),
  "utf8",
);

test("a description is the stored version 1, regardless of declaration order", () => {
  const reordered = mergeErrors(pickErrors(Shop, "DECLINED"), pickErrors(Shop, "NO_ORDER"));
  for (const contract of [Shop, reordered])
    expect(JSON.stringify(describeErrors(contract))).toBe(JSON.stringify(JSON.parse(STORED)));
  expect(describeErrors(Shop)).toStrictEqual(JSON.parse(STORED));
});

const Incompatible = define(
  {
    NO_ORDER: {
      message: "x",
      status: "aborted",
      close: { code: 4004 },
      data: v.object({
        id: v.pipe(v.string(), v.maxLength(99)),
        prototype: v.pipe(v.string(), v.regex(/^a+$/)),
      }),
    },
  },
  { domain: "other" },
);
const BREAKS = [
  "DECLINED was removed",
  "NO_ORDER changed data.kind in a way that old clients cannot read",
  "NO_ORDER changed its HTTP status from 404 to 409",
  "NO_ORDER changed its close",
  "NO_ORDER changed its domain",
  "NO_ORDER changed its status from not_found to aborted",
  "NO_ORDER removed or changed a check of data.id: max_length(36)",
  "NO_ORDER removed or changed a check of data.id: uuid",
  "NO_ORDER removed or changed a check of data.prototype: regex(/^a+$/i)",
].join("\n");

/** A reviver that reverses every object and array, and adds an unknown member to each object but `errors` and `data`. */
function reformatJson(key: string, value: any) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.reverse();
  return {
    ...(key !== "errors" && key !== "data" && { "x-note": 1 }),
    ...Object.fromEntries(Object.entries(value).reverse()),
  };
}

test.each([
  ["the contract", Shop],
  ["its description", JSON.parse(STORED)],
  ["a reformatted one", JSON.parse(STORED.replaceAll("\n", "\r\n\t"), reformatJson)],
])("%s produces the same result, with every breaking change in one error", (_, published) => {
  expect(() => assertCompatible(published, Shop)).not.toThrow();
  expect(getThrown(() => assertCompatible(published, Incompatible))).toEqual(new TypeError(BREAKS));
});

const editDescription = (change: (json: any) => unknown) => {
  const json = JSON.parse(STORED);
  change(json);
  return json;
};

test.each<[unknown, string]>([
  [undefined, "description must be object, received undefined"],
  [null, "description must be object, received null"],
  [STORED, "description must be object, received string"],
  [[], "description must be object, received array"],
  ...[{}, { GONE: {} }, JSON.parse(JSON.stringify(Shop))].map((value): any => [
    value,
    "description.version must be 1 or 2, received undefined",
  ]),
  [
    editDescription((json) => (json.version = 3)),
    "description.version must be 1 or 2, received 3; upgrade wirefault",
  ],
  [editDescription((json) => (json.version = "1")), "description.version must be 1 or 2, received string"],
  [editDescription((json) => (json.errors = [])), "description.errors must be object, received array"],
  [editDescription((json) => (json.errors.gone = {})), "description.errors key 3 must be an error code"],
  [editDescription((json) => (json.errors.DECLINED = null)), "DECLINED must be object, received null"],
  [
    editDescription((json) => (json.errors.DECLINED.status = 402)),
    "description.errors.DECLINED.status must be a status name, received number",
  ],
  [
    editDescription((json) => (json.errors.DECLINED.status = "paid")),
    "DECLINED.status must be a status name",
  ],
  [
    editDescription((json) => delete json.errors.NO_ORDER.data.kind.options),
    "NO_ORDER.data.kind.options must be scalar[], received undefined",
  ],
  [
    editDescription((json) => delete json.errors.NO_ORDER.data.id.checks),
    "NO_ORDER.data.id.checks must be string[], received undefined",
  ],
  [
    editDescription((json) => (json.errors.NO_ORDER.data.id.type = "array")),
    "NO_ORDER.data.id.items must be object, received undefined",
  ],
  [
    editDescription((json) => (json.errors.NO_ORDER.data.id.type = "object")),
    "NO_ORDER.data.id.keys must be object, received undefined",
  ],
  [
    editDescription((json) => (json.errors.NO_ORDER.message = "{other}")),
    "NO_ORDER.message must be a template",
  ],
  [
    editDescription((json) => (json.errors.NO_ORDER.message = "a\nb")),
    "NO_ORDER.message must be a public message",
  ],
  [
    editDescription((json) => delete json.errors.NO_ORDER.close.reason),
    "NO_ORDER.close.reason must be string, received undefined",
  ],
  [JSON.parse(STORED.replace('"prototype"', '"__proto__"')), "NO_ORDER.data key must be a name"],
  [
    editDescription(({ errors }) =>
      Object.assign(errors.NO_ORDER.data.id, { type: "array", items: errors.NO_ORDER.data.id }),
    ),
    "NO_ORDER.data.id.items.items.items.items.items.type must be a type name",
  ],
])(
  "an invalid description throws with the path, the expected type and the received type (%#)",
  (published, message) => {
    expect(() => assertCompatible(published, Shop)).toThrow(message);
  },
);

test("the next version must be a contract", () => {
  expect(() => assertCompatible(Shop, JSON.parse(STORED))).toThrow("expected a contract");
  expect(() => describeErrors({})).toThrow("expected a contract");
});

describe("assertCompatible is sound", () => {
  const VALUES = [
    "",
    "a",
    "1",
    "true",
    "a@example.com",
    "ş".repeat(700),
    0,
    1,
    2,
    1.5,
    true,
    false,
    null,
    undefined,
  ];
  const BASE_SCHEMAS = [
    v.string(),
    v.number(),
    v.boolean(),
    v.literal(true),
    v.literal("1"),
    v.picklist([1, 2]),
    v.picklist(["a", 1]),
    v.literal(1),
    v.literal("true"),
    v.pipe(v.string(), v.email()),
    v.pipe(v.string(), v.minLength(1)),
    v.pipe(v.string(), v.minLength(1), v.maxLength(5)),
    v.pipe(v.number(), v.integer()),
  ];
  const FIELDS = [
    undefined,
    ...BASE_SCHEMAS.flatMap((schema): v.GenericSchema[] => [schema, v.optional(schema), v.nullable(schema)]),
  ];
  const PARTS = {
    a: FIELDS,
    b: FIELDS,
    status: [undefined, "invalid_argument", "aborted"],
    httpStatus: [undefined, 400, 409, 422],
    close: [undefined, { code: 4000 }, { code: 1008 }, { code: 4000, reason: "bye" }],
    domain: ["", "shop"],
    message: ["One.", "Two."],
    code: ["A", "B"],
  };
  const anyPart = (part: keyof typeof PARTS) => fc.constantFrom<unknown>(...PARTS[part]);
  const names = Object.keys(PARTS) as (keyof typeof PARTS)[];
  const anyEntry = fc.record(Object.fromEntries(names.map((part) => [part, anyPart(part)])));
  const anyChange = fc
    .constantFrom(...names, "a", "a", "a", "b", "b")
    .chain((part) => anyPart(part).map((value) => ({ [part]: value })));

  function createContract({ a, b, code, domain, ...rest }: any) {
    const fields = Object.fromEntries(Object.entries({ a, b }).filter(([, schema]) => schema));
    return define({ [code]: { ...rest, data: a || b ? v.object(fields) : undefined } }, { domain });
  }
  const getValidValues = (schema: any) =>
    schema ? VALUES.filter((value) => v.is(schema, value)) : [undefined];

  test("whenever assertCompatible passes, an old client decodes every old code from the new server, in every wire format", async () => {
    const counts = { passed: 0, changedData: 0, rejected: 0 };
    const property = fc.property(
      anyEntry,
      fc.array(anyChange, { minLength: 1, maxLength: 2 }),
      (before: any, changes) => {
        const after = Object.assign({}, before, ...changes);
        const [Old, New] = [createContract(before), createContract(after)];
        try {
          assertCompatible(JSON.parse(JSON.stringify(describeErrors(Old))), New);
        } catch {
          counts.rejected++;
          return;
        }
        counts.passed++;
        if (after.a !== before.a) counts.changedData++;
        const json = (value: unknown) => JSON.parse(JSON.stringify(value));
        for (const data of getValidValues(after.a).flatMap((a) =>
          getValidValues(after.b).map((b) => ({ a, b })),
        )) {
          const error = New[before.code]({ data });
          const reply = json(replyFor(error));
          const decoded = [
            reply.type === "close" ? decodeClose(Old, reply) : decodeError(Old, reply.error),
            decodeError(Old, json(toProblem(error))),
            fromStatus(Old, toStatus(error)),
            fromConnectError(Old, toConnectError(error)),
          ];
          expect(decoded.map(({ declared, code, status }) => [declared, code, status])).toEqual(
            Array(4).fill([true, before.code, error.status]),
          );
          expect(decoded.slice(1).map((decodedError: any) => decodedError.data?.a)).toEqual(
            Array(3).fill(before.a && error.data?.a),
          );
          expect([toProblem(error).status, reply.type === "close"]).toEqual([
            describeErrors(Old).errors[before.code]!.httpStatus,
            !!before.close,
          ]);
        }
      },
    );
    await fc.assert(property, { seed: 14, numRuns: 6000 });
    expect(Math.min(counts.passed, counts.rejected)).toBeGreaterThan(300);
    expect(counts.changedData).toBeGreaterThan(50);
  });
});

test("checks and options are described in a stable order, and include only what the schema declares", () => {
  const describeKey = (schema: v.GenericSchema) =>
    describeErrors(define({ A: { message: "x", data: v.object({ k: schema }) } })).errors["A"]!.data!["k"]!;
  expect(
    describeKey(
      v.pipe(
        v.string(),
        v.values(["b", "a"]),
        v.url(),
        v.regex(/a/i),
        v.nonEmpty(),
        v.email(),
        v.minLength(0),
      ),
    ).checks,
  ).toEqual(["email", "min_length(0)", "non_empty", "regex(/a/i)", "url", 'values(["b","a"])']);
  expect(describeKey(v.pipe(v.string(), v.hash(["md5"]))).checks).toEqual([
    expect.stringMatching(/^hash\(.*32/),
  ]);
  expect(describeKey(v.picklist(["b", 10, "c", 9, "a"])).options).toEqual([10, 9, "a", "b", "c"]);
});

test("a description is version 2 only if it needs to be", () => {
  const getVersion = (data: unknown) => describeErrors(define({ A: { message: "x", data } })).version;
  expect({
    checked: getVersion(
      v.object({
        k: v.pipe(
          v.string(),
          v.check((text) => text !== ""),
        ),
      }),
    ),
    nullish: getVersion(v.object({ k: v.nullish(v.string()) })),
    array: getVersion(v.object({ k: v.array(v.string()) })),
    object: getVersion(v.object({ k: v.object({}) })),
    zod: getVersion(z.object({ k: z.string() })),
  }).toEqual({ checked: 1, nullish: 2, array: 2, object: 2, zod: 2 });
});

test("version 2 has the library, the items of an array and the keys of an object, with only the declared checks", () => {
  const row = z.object({
    n: z.int().min(1).refine(Boolean),
    id: z.uuid().nullish(),
    sku: z.string().startsWith("a"),
  });
  const { library, data } = describeErrors(
    define({ A: { message: "x", data: z.object({ rows: z.array(row).max(3) }) } }),
  ).errors["A"]!;
  const required = { optional: false, nullable: false };
  const keys = {
    id: { type: "string", optional: true, nullable: true, checks: ['format("uuid")'] },
    n: { type: "number", ...required, checks: ["integer", "minimum(1)"] },
    sku: { type: "string", ...required, checks: ['format("starts_with")', 'pattern("^a.*")'] },
  };
  const items = { type: "object", ...required, checks: [], keys };
  expect(JSON.stringify({ library, data })).toBe(
    JSON.stringify({
      library: "zod",
      data: { rows: { type: "array", ...required, checks: ["maxItems(3)"], items } },
    }),
  );
});

const UUID_PATTERN =
  "^([0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[1-8][0-9a-fA-F]{3}-[89abAB][0-9a-fA-F]{3}-[0-9a-fA-F]{12}|00000000-0000-0000-0000-000000000000|ffffffff-ffff-ffff-ffff-ffffffffffff)$";

test.each([
  [z.string().startsWith("a"), ['format("starts_with")', 'pattern("^a.*")']],
  [z.string().includes("c", { position: 2 }), ['format("includes")', 'pattern("^.{2,}c")']],
  [z.string().regex(/a/i).regex(/b/), ['pattern("a")', 'pattern("b")']],
  [z.uuid().regex(/a/), [`pattern("${UUID_PATTERN}")`, 'pattern("a")']],
])("a zod string has the checks that were stored under zod 4.6 (%#)", (schema, checks) => {
  const { errors } = describeErrors(define({ A: { message: "x", data: z.object({ k: schema }) } }));
  expect(errors["A"]!.data!["k"]!.checks).toEqual(checks);
});
