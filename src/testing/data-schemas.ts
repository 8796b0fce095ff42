// The same data in valibot, zod and ArkType, and seeded generators of such schemas and of values for them.
import { type } from "arktype";
import * as fc from "fast-check";
import * as v from "valibot";
import { z } from "zod";
import { SECRET } from "./errors.ts";

/** One schema in each library. Its keys are out of order on purpose, because ArkType sorts them. */
export const DUPLICATES = {
  valibot: v.object({
    table: v.string(),
    ids: v.array(v.pipe(v.string(), v.uuid())),
    rows: v.array(
      v.looseObject({ sku: v.string(), left: v.nullable(v.number()), kind: v.picklist(["b", "a"]) }),
    ),
    owner: v.nullish(v.object({ name: v.string(), admin: v.optional(v.boolean()) })),
  }),
  zod: z.object({
    table: z.string(),
    ids: z.array(z.uuid()),
    rows: z.array(z.looseObject({ sku: z.string(), left: z.number().nullable(), kind: z.enum(["b", "a"]) })),
    owner: z.object({ name: z.string(), admin: z.boolean().optional() }).nullish(),
  }),
  arktype: type({
    table: "string",
    ids: "string.uuid[]",
    rows: type({ sku: "string", left: "number | null", kind: "'b' | 'a'" }).array(),
    "owner?": type({ name: "string", "admin?": "boolean" }).or("null"),
  }),
};

export type Library = keyof typeof DUPLICATES;
export const LIBRARIES = Object.keys(DUPLICATES) as Library[];

export const uuid = (i: number) => `123e4567-e89b-42d3-a456-${String(i).padStart(12, "0")}`;

/** A library-independent schema. */
export interface Plan {
  kind: "string" | "uuid" | "number" | "boolean" | "options" | "array" | "object";
  nullable?: boolean;
  optional?: boolean;
  /** The minimum length of an array. */
  min?: number;
  items?: Plan;
  keys?: Record<string, Plan>;
}

function anyValuePlan(depth: number): fc.Arbitrary<Plan> {
  const scalar = fc.record({ kind: fc.constantFrom("string", "uuid", "number", "boolean", "options") });
  const base: fc.Arbitrary<Plan> =
    depth === 0
      ? scalar
      : fc.oneof(
          scalar,
          fc.record({
            kind: fc.constant("array"),
            min: fc.constantFrom(0, 0, 1, 2),
            items: anyValuePlan(depth - 1),
          }),
          anyPlan(depth - 1),
        );
  return fc.tuple(base, fc.nat(3)).map(([plan, n]) => ({ ...plan, nullable: n === 0 }));
}

/** The plan of an object, with arrays and objects up to `depth` levels inside it. */
function anyPlan(depth: number): fc.Arbitrary<Plan> {
  const key = fc.tuple(anyValuePlan(depth), fc.nat(3)).map(([plan, n]) => ({ ...plan, optional: n === 0 }));
  const keys = fc.dictionary(fc.constantFrom("z", "a", "ş", "10", "9"), key, { minKeys: 1, maxKeys: 3 });
  return keys.map((keyPlans) => ({ kind: "object", keys: keyPlans }));
}

const mapKeys = <T>(plan: Plan, mapEntry: (name: string, inner: Plan) => [string, T]) =>
  Object.fromEntries(Object.entries(plan.keys!).map(([name, inner]) => mapEntry(name, inner)));

/** Every object is loose, so that the library itself would keep an undeclared key. */
export const SCHEMA_BUILDERS: Record<Library, (plan: Plan) => any> = {
  valibot(plan) {
    const base = {
      string: () => v.string(),
      uuid: () => v.pipe(v.string(), v.uuid()),
      number: () => v.number(),
      boolean: () => v.boolean(),
      options: () => v.picklist(["x", 2]),
      array: () => v.pipe(v.array(SCHEMA_BUILDERS.valibot(plan.items!)), v.minLength(plan.min!)),
      object: () => v.looseObject(mapKeys(plan, (name, inner) => [name, SCHEMA_BUILDERS.valibot(inner)])),
    }[plan.kind]();
    const schema = plan.nullable ? v.nullable(base) : base;
    return plan.optional ? v.optional(schema) : schema;
  },
  zod(plan) {
    const base = {
      string: () => z.string(),
      uuid: () => z.uuid(),
      number: () => z.number(),
      boolean: () => z.boolean(),
      options: () => z.literal(["x", 2]),
      array: () => z.array(SCHEMA_BUILDERS.zod(plan.items!)).min(plan.min!),
      object: () => z.looseObject(mapKeys(plan, (name, inner) => [name, SCHEMA_BUILDERS.zod(inner)])),
    }[plan.kind]();
    const schema = plan.nullable ? base.nullable() : base;
    return plan.optional ? schema.optional() : schema;
  },
  arktype(plan) {
    const base = type.raw(
      {
        string: () => "string",
        uuid: () => "string.uuid",
        number: () => "number",
        boolean: () => "boolean",
        options: () => "'x' | 2",
        array: () => SCHEMA_BUILDERS.arktype(plan.items!).array().atLeastLength(plan.min),
        object: () =>
          mapKeys(plan, (name, inner) => [
            inner.optional ? `${name}?` : name,
            SCHEMA_BUILDERS.arktype(inner),
          ]),
      }[plan.kind](),
    );
    return plan.nullable ? base.or("null") : base;
  },
};

const anyText = fc
  .tuple(
    fc.string({ unit: fc.constantFrom("a", "%", '"', "\\", "部", "😀", "\n", "\ud800") }),
    fc.constantFrom(1, 1, 30, 3000),
  )
  .map(([text, repeatCount]) => text.repeat(repeatCount));

/** A value that passes the plan's schema. It is often far too long, and each object has an undeclared key. */
export function anyValueFor(plan: Plan): fc.Arbitrary<any> {
  const base: fc.Arbitrary<unknown> = {
    string: () => anyText,
    uuid: () => fc.nat().map(uuid),
    number: () => fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0),
    boolean: () => fc.boolean(),
    options: () => fc.constantFrom("x", 2),
    array: () =>
      fc
        .tuple(
          fc.array(anyValueFor(plan.items!), { minLength: plan.min!, maxLength: 3 }),
          fc.constantFrom(1, 1, 500),
        )
        .map(([items, repeatCount]) => Array(repeatCount).fill(items).flat()),
    object: () => {
      const requiredKeys = Object.keys(plan.keys!).filter((name) => !plan.keys![name]!.optional);
      const members = mapKeys(plan, (name, inner) => [name, anyValueFor(inner)]);
      return fc.record(members, { requiredKeys }).map((value) => ({ ...value, undeclared: SECRET }));
    },
  }[plan.kind]();
  return plan.nullable ? fc.option(base) : base;
}

/** A plan with a value for it. */
export const anyData = anyPlan(3).chain((plan) => fc.tuple(fc.constant(plan), anyValueFor(plan)));

/** The same entry in each library: a string that may be truncated, one that may not, and an array. */
export const UPLOAD_ENTRIES = {
  IN_VALIBOT: {
    message: "{name} failed.",
    data: v.object({
      name: v.string(),
      path: v.pipe(v.string(), v.startsWith("/")),
      tags: v.array(v.string()),
    }),
  },
  IN_ZOD: {
    message: "{name} failed.",
    data: z.object({ name: z.string(), path: z.string().startsWith("/"), tags: z.array(z.string()) }),
  },
  IN_ARKTYPE: { message: "{name} failed.", data: type({ name: "string", path: /^\//, tags: "string[]" }) },
} as const;

const anyUploadText = fc
  .tuple(
    fc.string({ unit: fc.constantFrom("a", "ş", "😀", "\t", "\n", "\0", '"', "\\", "u", "…", "\x85") }),
    fc.constantFrom(1, 1, 1, 30, 200),
  )
  .map(([text, count]) => text.repeat(count));

export const anyUploadData = fc.record({
  name: fc.oneof({ arbitrary: anyUploadText, weight: 9 }, { arbitrary: fc.constant("a\ud800"), weight: 1 }),
  path: anyUploadText.map((text) => `/${text}`),
  tags: fc.array(anyUploadText, { maxLength: 3 }),
});
