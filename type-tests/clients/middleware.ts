// A declaration leaves each framework's own inference unchanged.
import { Router } from "@koa/router";
import express from "express";
import fastify from "fastify";
import { declareErrors } from "wirefault/http";
import { Shop } from "./shop.ts";

express().get("/orders/:id", declareErrors(Shop, "NO_ORDER"), (request, response) => {
  response.json(request.params.id satisfies string);
  response.json(request.params.other); //! Property 'other' does not exist
});

fastify()
  .addHook("onRequest", declareErrors(Shop))
  .get<{ Params: { id: string } }>(
    "/:id",
    { onRequest: declareErrors(Shop, "NO_ORDER") },
    ({ params }) => params.id,
  )
  .get("/", { preHandler: [declareErrors(Shop), async (request) => request.log.info("")] }, () => "");

new Router().get("/orders/:id", declareErrors(Shop, "NO_ORDER"), (ctx) => {
  ctx.body = ctx.params["id"];
});
