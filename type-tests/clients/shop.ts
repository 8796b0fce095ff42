import * as v from "valibot";
import { defineErrors } from "wirefault";
import type { HttpOptions } from "wirefault/http";

export const Shop = defineErrors({
  SOLD_OUT: { message: "Only {left} left.", httpStatus: 409, data: v.object({ left: v.number() }) },
  CARD_DECLINED: { message: "The card was declined.", httpStatus: 402 },
  NO_ORDER: { message: "No such order.", status: "not_found" },
  EXPIRED: { message: "The page has expired.", httpStatus: 419 },
  RATE_LIMITED: { message: "Too many requests.", status: "resource_exhausted", common: true },
});

export const createSoldOutError = () => Shop.SOLD_OUT({ data: { left: 2 } });

export const plainOptions = { contract: Shop, onError: console.error };

export const formatOptions = {
  ...plainOptions,
  format: ({ code, detail }) => ({ reason: code, message: detail }),
} satisfies HttpOptions;

createSoldOutError().httpStatus satisfies 409;
Shop.NO_ORDER().httpStatus satisfies 404;
