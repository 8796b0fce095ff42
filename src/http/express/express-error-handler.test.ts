// Tests the errors that Express, Koa and their middleware actually throw.
import { createServer } from "node:http";
import cors from "cors";
import express, { type Request } from "express";
import Koa from "koa";
import multer from "multer";
import { describe, expect, test, vi } from "vitest";
import { ROOT } from "../../testing/compile.ts";
import { createDatabaseError, createReportRecorder, SECRET } from "../../testing/errors.ts";
import { listen } from "../../testing/listen.ts";
import { abortUpload, createPostInit, summarizeResponse } from "../../testing/requests.ts";
import { expressErrorHandler, sendProblem } from "../index.ts";

describe("Express", () => {
  test("invalid JSON, an oversized body and a malformed path are client errors, and keep CORS", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    const app = express().use(cors(), express.json({ limit: 100 }));
    app.get("/u/:name", (_, response) => void response.end());
    app.use(expressErrorHandler({ onError }));
    const url = await listen(createServer(app));
    const responses = [
      fetch(url, createPostInit(`{${SECRET}`)),
      fetch(url, createPostInit(`"${"a".repeat(200)}"`)),
      fetch(`${url}/u/%zz`),
    ];
    expect(
      await Promise.all(
        responses.map((response) => summarizeResponse(response, "access-control-allow-origin")),
      ),
    ).toEqual([400, 413, 400].map((status) => [status, "INVALID_PAYLOAD", "*"]));
    expect(reportedErrors).toEqual([]);
  });

  test("the body parser's error after a client disconnect is CANCELED, not a 400 or a timeout", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    const statuses: number[] = [];
    const handler = expressErrorHandler({ onError });
    const app = express().use(express.json());
    app.use((thrown: unknown, request: Request, response: express.Response, next: unknown) => {
      handler(thrown, request, response, next);
      statuses.push(response.statusCode);
    });
    await abortUpload(await listen(createServer(app)));
    await vi.waitFor(() => expect([statuses, reportedErrors]).toEqual([[499], []]));
  });

  test("multer's errors keep their status, and a client disconnect mid-upload is not reported", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    let errorCount = 0;
    const app = express().use(multer({ limits: { fileSize: 2 } }).single("photo"));
    app.use(expressErrorHandler({ onError, requestId: () => String(++errorCount) }));
    const url = await listen(createServer(app));
    function uploadFile(name: string) {
      const body = new FormData();
      body.set(name, new Blob([SECRET]));
      return summarizeResponse(fetch(url, { method: "POST", body }));
    }
    expect([await uploadFile("photo"), await uploadFile(SECRET)]).toEqual([
      [413, "INVALID_PAYLOAD"],
      [400, "INVALID_PAYLOAD"],
    ]);
    await abortUpload(url, "multipart/form-data; boundary=x");
    await vi.waitFor(() => expect([errorCount, reportedErrors]).toEqual([3, []]));
  });

  test("sendFile's 416 keeps Content-Range, and its 404 and a body with invalid compression are unreported", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    const app = express().use(express.json());
    app.get("/:name", ({ params }, response) => response.sendFile(params.name, { root: ROOT }));
    const url = await listen(createServer(app.use(expressErrorHandler({ onError }))));
    expect(
      await summarizeResponse(
        fetch(`${url}/README.md`, { headers: { range: "bytes=999999-" } }),
        "content-range",
      ),
    ).toEqual([416, "REQUEST_REFUSED", expect.stringMatching(/^bytes \*\/\d+$/)]);
    expect(await summarizeResponse(fetch(`${url}/missing`))).toEqual([404, "REQUEST_REFUSED"]);
    for (const encoding of ["gzip", "deflate", "br", "zstd"]) {
      const headers = { "content-type": "application/json", "content-encoding": encoding };
      expect(await summarizeResponse(fetch(url, { ...createPostInit(SECRET.repeat(9)), headers }))).toEqual([
        400,
        "INVALID_PAYLOAD",
      ]);
    }
    expect(reportedErrors).toEqual([]);
  });

  test("requestId and onError receive the request, and a requestId that throws is reported", async () => {
    const recordedValues: unknown[] = [];
    const app = express().use(() => Promise.reject(createDatabaseError()));
    app.use(
      "/typed",
      expressErrorHandler<Request>({
        onError: (error, request) => recordedValues.push(error.code, request.ip),
        requestId: () => JSON.parse("{"),
      }),
    );
    app.use(
      expressErrorHandler({
        onError: (error, request) => recordedValues.push(error.requestId, request.originalUrl),
        requestId: (request) => request.get("x-id"),
      }),
    );
    const url = await listen(createServer(app));
    expect(await (await fetch(`${url}/a`, { headers: { "x-id": "r-1" } })).json()).toMatchObject({
      requestId: "r-1",
    });
    expect(await summarizeResponse(fetch(`${url}/typed`))).toEqual([500, "INTERNAL"]);
    expect(recordedValues).toEqual(["r-1", "/a", "INTERNAL", "127.0.0.1", "INTERNAL", "127.0.0.1"]);
  });
});

test("Koa's ctx.throw keeps its status through sendProblem", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = new Koa();
  app.use((ctx, next) => next().catch((thrown: unknown) => sendProblem(ctx.res, thrown, { onError })));
  app.use(async (ctx) => ctx.throw(403, SECRET));
  const handle = app.callback();
  const url = await listen(createServer((request, response) => void handle(request, response)));
  expect([await summarizeResponse(fetch(url)), reportedErrors]).toEqual([[403, "REQUEST_REFUSED"], []]);
});
