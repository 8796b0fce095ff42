import { createServer } from "node:http";
import fastifyMultipart from "@fastify/multipart";
import express from "express";
import { expressjwt } from "express-jwt";
import fastify from "fastify";
import multer from "multer";
import { ofetch } from "ofetch";
import { describe, expect, test } from "vitest";
import { expressErrorHandler, installOnFastify } from "../http/index.ts";
import { handleError } from "../index.ts";
import { createDatabaseError, createReportRecorder, getRejection } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";
import { createPostInit, summarizeResponse } from "../testing/requests.ts";

const FILE_HEADER = '--a\r\nContent-Disposition: form-data; name="a"; filename="a"\r\n\r\n';

describe.each<[string, (options: any) => Promise<string>]>([
  ["multer", (options) => listen(createServer(express().use(multer().any(), expressErrorHandler(options))))],
  [
    "@fastify/multipart",
    async (options) => {
      const app = fastify();
      installOnFastify(app, options);
      await app.register(fastifyMultipart);
      await app.post("/", async (request) => (await request.file())?.toBuffer()).ready();
      return listen(app.server);
    },
  ],
])("%s", (_, serve) => {
  test.each([
    ["no boundary", "a", "multipart/form-data"],
    ["a truncated part", `${FILE_HEADER}a`, "multipart/form-data; boundary=a"],
    ["no part", "a", "multipart/form-data; boundary=a"],
  ])("a body with %s is an unreported 400", async (_name, body, contentType) => {
    const { reportedErrors, onError } = createReportRecorder();
    const response = fetch(await serve({ onError }), createPostInit(body, contentType));
    expect([await summarizeResponse(response), reportedErrors]).toEqual([[400, "INVALID_PAYLOAD"], []]);
  });
});

test("the same message is reported for a request that has no multipart body", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = express().use(() => Promise.reject(new Error("Unexpected end of form")));
  const url = await listen(createServer(app.use(expressErrorHandler({ onError }))));
  expect([await summarizeResponse(fetch(url)), reportedErrors.length]).toEqual([[500, "INTERNAL"], 1]);
});

const TOKEN = `${[{ alg: "HS256", typ: "JWT" }, { sub: "a" }].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".")}.AAAA`;

test.each<[string, string | undefined, any, number, number]>([
  ["no token", undefined, "key", 401, 0],
  ["another scheme", "Basic a", "key", 401, 0],
  ["a malformed token", "Bearer a", "key", 401, 0],
  ["a wrong signature", `Bearer ${TOKEN}`, "key", 401, 0],
  ["a server that has no key", `Bearer ${TOKEN}`, () => "", 401, 1],
  ["a failed key lookup", `Bearer ${TOKEN}`, () => Promise.reject(createDatabaseError()), 500, 1],
])("express-jwt with %s", async (_, authorization, secret, status, reportCount) => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = express().use(expressjwt({ secret, algorithms: ["HS256"] }), expressErrorHandler({ onError }));
  const response = await fetch(await listen(createServer(app)), {
    headers: authorization ? { authorization } : {},
  });
  expect([response.status, reportedErrors.length]).toEqual([status, reportCount]);
});

test.each([undefined, "Client connection prematurely closed.", new Error("Disconnected.")])(
  "ofetch's error for the request's own abort is an unreported CANCELED (%#)",
  async (reason) => {
    const controller = new AbortController();
    const url = await listen(createServer(() => controller.abort(reason)));
    const thrown = await getRejection(ofetch(url, { signal: controller.signal, retry: 0 }));
    const { reportedErrors, onError } = createReportRecorder();
    expect([handleError(thrown, { onError, signal: controller.signal }).code, reportedErrors]).toEqual([
      "CANCELED",
      [],
    ]);
  },
);
