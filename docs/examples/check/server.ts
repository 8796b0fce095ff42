import { Hono } from "hono";
import { toLoggable } from "wirefault";
import { declareErrors, installOnHono } from "wirefault/http";
import { Shop } from "./contract.ts";
import { reserveItems } from "./stock.ts";

const root = new Hono();
installOnHono(root, { contract: Shop, onError: (error) => console.error(toLoggable(error)) });

export const app = root.post("/orders/:count", declareErrors(Shop, "SOLD_OUT"), (c) => {
  reserveItems(Number(c.req.param("count")));
  return c.body(null, 204);
});
