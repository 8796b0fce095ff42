import * as v from "valibot";
import { defineErrors } from "wirefault";

export const Shop = defineErrors({
  SOLD_OUT: { message: "Only {left} left.", httpStatus: 409, data: v.object({ left: v.number() }) },
  CARD_DECLINED: { message: "The card was declined.", httpStatus: 402 },
});
