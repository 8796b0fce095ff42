import { Hono } from "hono";
import { validator } from "hono/validator";
import { declareErrors, installOnHono } from "wirefault/http";
import { createSoldOutError, formatOptions, plainOptions, Shop } from "./shop.ts";

const root = new Hono<{ Variables: { user: string } }>();
installOnHono(root, plainOptions);
export const app = root
  .use("/admin/*", declareErrors(Shop))
  .post(
    "/orders/:id",
    declareErrors(Shop, "SOLD_OUT", "NO_ORDER", "EXPIRED"),
    validator("json", (body: { count: number }) => body),
    (c) => {
      if (c.req.valid("json").count > 2) throw createSoldOutError();
      c.var.user satisfies string;
      return c.json({ id: c.req.param("id") satisfies string }, 201);
    },
  )
  .get("/health", declareErrors(Shop), (c) => c.json({ isUp: true }, 200));

const formatRoot = new Hono();
installOnHono(formatRoot, formatOptions);
export const formatApp = formatRoot.get("/", declareErrors(formatOptions, "SOLD_OUT"), (c) => {
  if (c.req.method === "GET") throw createSoldOutError();
  return c.json({ id: "1" }, 200);
});

export function misuse() {
  declareErrors(Shop, "SOLD"); //! '"SOLD"' is not assignable
  declareErrors({ onError: console.error }); //! is not assignable
  return declareErrors(Shop, "SOLD_OUT").contract.NO_ORDER; //! Property 'NO_ORDER' does not exist
}
