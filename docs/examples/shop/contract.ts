// The contract that the shop's server and its clients both import.
import * as v from "valibot";
import { defineErrors } from "wirefault";

export const Shop = defineErrors({
  CARD_DECLINED: { message: "The card was declined.", httpStatus: 402, description: "Ask for another card." },
  RATE_LIMITED: { message: "Too many requests.", status: "resource_exhausted", common: true },
  FORM_INVALID: { message: "Check the form.", httpStatus: 422 },
  OUT_OF_STOCK: {
    message: "Only {left} of {item} are left.",
    httpStatus: 409,
    data: v.object({ item: v.string(), left: v.pipe(v.number(), v.integer(), v.minValue(0)) }),
  },
});
