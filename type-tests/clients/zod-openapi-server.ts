import { createRoute, OpenAPIHono, z } from "@hono/zod-openapi";
import { createMiddleware } from "hono/factory";
import { toOpenApiResponses } from "wirefault/catalog";
import { declareErrors, installOnHono } from "wirefault/http";
import { addErrorResponses } from "wirefault/zod-openapi";
import { createSoldOutError, formatOptions, plainOptions, Shop } from "./shop.ts";

const toJson = <Schema>(schema: Schema) => ({ description: "", content: { "application/json": { schema } } });
const responses = { 200: toJson(z.object({ id: z.string() })) };
const signIn = createMiddleware<{ Variables: { user: string } }>((c, next) => (c.set("user", "7"), next()));

const placeOrder = createRoute(
  addErrorResponses(declareErrors(Shop, "SOLD_OUT", "NO_ORDER"), {
    method: "post",
    path: "/orders/{id}",
    tags: ["orders"],
    security: [{ bearer: [] }],
    middleware: [signIn],
    request: {
      params: z.object({ id: z.string() }),
      body: toJson(z.object({ count: z.number() })),
    },
    responses: { ...responses, 404: toJson(z.object({ code: z.literal("OWN") })) },
  }),
);
const spread = createRoute({
  method: "get",
  path: "/spread",
  responses: { ...responses, ...toOpenApiResponses(Shop) },
});

const root = new OpenAPIHono();
installOnHono(root, plainOptions);
export const app = root
  .openapi(placeOrder, (c) => {
    if (c.req.valid("json").count > 2) throw createSoldOutError();
    return c.json({ id: c.var.user satisfies string }, 200);
  })
  .openapi(spread, () => Promise.reject(Shop.NO_ORDER()));

const formatRoot = new OpenAPIHono();
installOnHono(formatRoot, formatOptions);
export const formatApp = formatRoot.openapi(
  createRoute(
    addErrorResponses(declareErrors(formatOptions, "SOLD_OUT"), { method: "get", path: "/", responses }),
  ),
  () => Promise.reject(createSoldOutError()),
);
