// The contract with which wires.json and ../description-1.json were recorded.
import * as v from "valibot";

export const DOMAIN = { domain: "shop.example.com" } as const;

export const ENTRIES = {
  FORM_INVALID: { message: "Check the form.", httpStatus: 422, description: "See the violations." },
  RATE_LIMITED: { message: "Çok fazla istek.", status: "resource_exhausted" },
  ORDER_LOCKED: {
    message: "Order {id} is {state}.",
    httpStatus: 423,
    close: { code: 4023, reason: "{id} is locked" },
    data: v.strictObject({
      id: v.pipe(v.string(), v.uuid(), v.brand("OrderId")),
      state: v.picklist(["packed", "shipped"]),
      by: v.nullable(v.pipe(v.string(), v.minLength(2), v.regex(/^[a-z]+$/i))),
      tries: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
      urgent: v.boolean(),
      tier: v.union([v.literal(2), v.literal("free"), v.literal(false)]),
    }),
  },
} as const;
