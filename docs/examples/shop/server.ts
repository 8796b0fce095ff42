// A small shop on Fastify. Each route declares its errors and only throws, and one error handler responds for all.
import { randomUUID } from "node:crypto";
import fastify, { type FastifyInstance } from "fastify";
import * as v from "valibot";
import { type LoggableError, parseValue, toLoggable, violation } from "wirefault";
import { declareErrors, installOnFastify } from "wirefault/http";
import { Shop } from "./contract.ts";

const Order = v.object({
  email: v.pipe(v.string(), v.email()),
  card: v.pipe(v.string(), v.digits()),
  count: v.pipe(v.number(), v.integer(), v.minValue(1)),
});

const STOCK_COUNT = 3;
const COUPON_INTERVAL_MS = 30_000;

export function createShopServer(log: (error: LoggableError) => void): FastifyInstance {
  const app = fastify({ genReqId: () => randomUUID() });
  installOnFastify(app, {
    contract: Shop,
    requestId: (request) => request.id,
    onError: (error) => log(toLoggable(error)),
  });

  app.post(
    "/orders",
    { onRequest: declareErrors(Shop, "CARD_DECLINED", "FORM_INVALID", "OUT_OF_STOCK") },
    (request) => {
      const parsed = parseValue(Order, request.body);
      if (!parsed.ok) throw parsed.error;
      const { email, card, count } = parsed.value;
      if (email.endsWith(".invalid")) {
        throw Shop.FORM_INVALID({
          violations: [violation("email", "UNREACHABLE", "We cannot write to that address.")],
        });
      }
      if (count > STOCK_COUNT) throw Shop.OUT_OF_STOCK({ data: { item: "teapot", left: STOCK_COUNT } });
      if (card.endsWith("0002")) throw Shop.CARD_DECLINED();
      return { ordered: count };
    },
  );

  let nextCouponAt = 0;
  app.post("/coupons", { onRequest: declareErrors(Shop) }, () => {
    const remainingMs = Math.ceil(nextCouponAt - performance.now());
    if (remainingMs > 0) throw Shop.RATE_LIMITED({ retryAfterMs: remainingMs });
    nextCouponAt = performance.now() + COUPON_INTERVAL_MS;
    return { coupon: "TEA10" };
  });

  // This route has a bug on purpose.
  app.post("/reports", { onRequest: declareErrors(Shop) }, () => {
    throw new Error("SELECT * FROM sales failed: password hunter2 expired");
  });
  return app;
}
