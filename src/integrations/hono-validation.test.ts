import { type } from "arktype";
import { Hono } from "hono";
import { defineHandler } from "hono/handler";
import * as v from "valibot";
import { expect, test } from "vitest";
import * as z from "zod";
import { installOnHono } from "../http/index.ts";
import { createReportRecorder, SECRET } from "../testing/errors.ts";
import { createPostInit, summarizeResponse } from "../testing/requests.ts";

test.each([
  ["valibot", v.object({ age: v.number() })],
  ["zod", z.object({ age: z.number() })],
  ["ArkType", type({ age: "number" })],
])(
  "defineHandler with %s returns unreported violations for an invalid request, and reports an invalid response",
  async (_, schema: any) => {
    const { reportedErrors, onError } = createReportRecorder();
    const app = new Hono();
    installOnHono(app, { onError });
    app.post(
      "/",
      defineHandler({ json: schema, response: schema })(() => ({ age: SECRET })),
    );
    const response = await app.request("/", createPostInit(JSON.stringify({ age: SECRET })));
    expect([response.status, (await response.json()).violations, reportedErrors]).toEqual([
      400,
      [{ field: "age", code: expect.any(String), message: "Must be a number." }],
      [],
    ]);
    expect([await summarizeResponse(app.request("/", createPostInit("{"))), reportedErrors]).toEqual([
      [400, "INVALID_PAYLOAD"],
      [],
    ]);
    expect([
      await summarizeResponse(app.request("/", createPostInit('{"age":1}'))),
      reportedErrors.length,
    ]).toEqual([[500, "INTERNAL"], 1]);
  },
);
