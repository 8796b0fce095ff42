import fastify from "fastify";
import { expect, test } from "vitest";
import { createReportRecorder, SECRET } from "../../testing/errors.ts";
import { listen } from "../../testing/listen.ts";
import { summarizeResponse } from "../../testing/requests.ts";
import { installOnFastify } from "../index.ts";

test("a malformed or too long path is not quoted", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = fastify();
  installOnFastify(app, { onError });
  await app.get("/:name", () => "").ready();
  const url = await listen(app.server);
  expect([
    await summarizeResponse(fetch(`${url}/${SECRET}%E0%A4%A`)),
    await summarizeResponse(fetch(`${url}/${SECRET.repeat(99)}`)),
    reportedErrors,
  ]).toEqual([[400, "INVALID_PAYLOAD"], [414, "REQUEST_REFUSED"], []]);
});

test("an app's own frameworkErrors is kept", async () => {
  const app = fastify({ frameworkErrors: (_error, _request, reply: any) => void reply.code(418).send() });
  installOnFastify(app, createReportRecorder());
  await app.get("/:name", () => "").ready();
  expect((await fetch(`${await listen(app.server)}/%E0%A4%A`)).status).toBe(418);
});
