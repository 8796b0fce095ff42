// The contract with which wires.json and ../description-2.json were recorded.
import { type } from "arktype";
import * as v from "valibot";
import * as z from "zod";

export const DOMAIN = { domain: "stock.example.com" } as const;

export const ENTRIES = {
  SOLD_OUT: {
    message: "{total} items are sold out.",
    httpStatus: 409,
    close: { code: 4009, reason: "{total} sold out" },
    data: v.object({
      total: v.pipe(v.number(), v.integer()),
      items: v.array(v.object({ sku: v.pipe(v.string(), v.minLength(1)), left: v.nullable(v.number()) })),
      owner: v.nullish(v.object({ name: v.string(), tags: v.array(v.array(v.picklist(["a", 2]))) })),
    }),
  },
  NOT_UNIQUE: {
    message: "{collection} has duplicates.",
    status: "already_exists",
    description: "One row for each field.",
    data: z.object({
      collection: z.string().startsWith("a").endsWith("s").includes("count"),
      id: z.uuid(),
      contact: z.email().optional(),
      slug: z
        .string()
        .regex(/^[a-z]+$/i)
        .max(40),
      since: z.iso.datetime({ offset: true }).optional(),
      fields: z.array(z.object({ name: z.string().lowercase(), count: z.int().min(2) })).min(1),
    }),
  },
  OVER_QUOTA: {
    message: "Kota aşıldı.",
    status: "resource_exhausted",
    data: type({
      plan: "'free' | 'pro'",
      "ids?": "string.uuid[]",
      usage: { bytes: "number.integer >= 0", hard: "boolean" },
    }),
  },
} as const;
