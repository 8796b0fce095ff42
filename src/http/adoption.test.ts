// Four small services, each with an envelope and an error class of its own. The same tests run before and after
// wirefault replaces the service's error handler.
import "reflect-metadata";
import { createServer } from "node:http";
import { createAdaptorServer } from "@hono/node-server";
import * as nest from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import express from "express";
import fastify from "fastify";
import { Hono } from "hono";
import { describe, expect, test } from "vitest";
import { createDatabaseError, createReportRecorder, SECRET } from "../testing/errors.ts";
import { invalidPayload } from "../index.ts";
import { FRAMEWORKS, serveRoute } from "../testing/frameworks.ts";
import { listen } from "../testing/listen.ts";
import {
  expressErrorHandler,
  type HttpOptions,
  installOnFastify,
  installOnHono,
  sendProblem,
} from "./index.ts";

class TaskError extends Error {
  readonly statusCode: number;
  readonly code: string;
  constructor(statusCode: number, code: string, message: string) {
    super(message);
    this.statusCode = statusCode;
    this.code = code;
  }
}

function findTask(id: string) {
  if (id === "locked") throw new TaskError(423, "task_locked", "Task “locked” is being edited.");
  if (id === "bug") throw createDatabaseError();
  if (id !== "1") throw new TaskError(404, "no_task", `There is no task ${id}.`);
  return { id, title: "Water the plants" };
}

/** Each service's original handler. It leaks the message of an unexpected exception. */
function createLegacyResponse(error: any): [status: 400, body: object] {
  const isTaskError = error instanceof TaskError;
  const body = {
    success: false,
    error: { code: isTaskError ? error.code : "internal", message: error.message },
  };
  return [(isTaskError ? error.statusCode : 500) as 400, body];
}

const createOptions = (onError: HttpOptions["onError"]): HttpOptions => ({
  onError,
  format: ({ code, detail }) => ({ success: false, error: { code: code.toLowerCase(), message: detail } }),
  passThrough: (thrown) => thrown instanceof TaskError,
});

const SERVICES: Record<string, (options?: HttpOptions) => Promise<string>> = {
  async Fastify(options) {
    const app = fastify();
    if (options) installOnFastify(app, options);
    else
      app.setErrorHandler((error, _, reply) =>
        reply.code(createLegacyResponse(error)[0]).send(createLegacyResponse(error)[1]),
      );
    await app
      .get<{ Params: { id: string } }>("/tasks/:id", async ({ params }) => findTask(params.id))
      .ready();
    return listen(app.server);
  },
  Hono(options) {
    const app = new Hono();
    if (options) installOnHono(app, options);
    else app.onError((error, c) => c.json(createLegacyResponse(error)[1], createLegacyResponse(error)[0]));
    app.get("/tasks/:id", (c) => c.json(findTask(c.req.param("id"))));
    return listen(createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }));
  },
  Express(options) {
    const app = express().get(
      "/tasks/:id",
      ({ params }, response) => void response.json(findTask(params.id)),
    );
    const legacyHandler: express.ErrorRequestHandler = (error, _, response, _next) =>
      void response.status(createLegacyResponse(error)[0]).json(createLegacyResponse(error)[1]);
    return listen(createServer(app.use(options ? expressErrorHandler(options) : legacyHandler)));
  },
  async NestJS(options) {
    class Tasks {
      find(id: string) {
        return findTask(id);
      }
    }
    nest.Param("id")(Tasks.prototype, "find", 0);
    nest.Get(":id")(Tasks.prototype, "find", Object.getOwnPropertyDescriptor(Tasks.prototype, "find")!);
    nest.Controller("tasks")(Tasks);
    const app = await NestFactory.create({ module: Tasks, controllers: [Tasks] }, { logger: false });
    app.useGlobalFilters({
      catch(thrown, host) {
        const response = host.switchToHttp().getResponse();
        if (options) sendProblem(response, thrown, options);
        else response.status(createLegacyResponse(thrown)[0]).json(createLegacyResponse(thrown)[1]);
      },
    });
    return listen((await app.init()).getHttpServer());
  },
};

async function fetchJson(url: string) {
  const response = await fetch(url);
  expect(response.headers.get("content-type")).toMatch(/^application\/json/);
  return { status: response.status, body: await response.json() };
}

describe.each(Object.entries(SERVICES))("%s", (_, startService) => {
  test.each(["before", "after"])("the service's own tests pass %s", async (phase) => {
    const { reportedErrors, onError } = createReportRecorder();
    const url = await startService(phase === "after" ? createOptions(onError) : undefined);
    const createErrorBody = (code: string, message: unknown) => ({
      success: false,
      error: { code, message },
    });
    expect(await fetchJson(`${url}/tasks/1`)).toEqual({
      status: 200,
      body: { id: "1", title: "Water the plants" },
    });
    expect(await fetchJson(`${url}/tasks/7`)).toEqual({
      status: 404,
      body: createErrorBody("no_task", "There is no task 7."),
    });
    expect(await fetchJson(`${url}/tasks/locked`)).toEqual({
      status: 423,
      body: createErrorBody("task_locked", "Task “locked” is being edited."),
    });
    expect(reportedErrors).toEqual([]);
    expect(await fetchJson(`${url}/tasks/bug`)).toEqual({
      status: 500,
      body: createErrorBody("internal", expect.any(String)),
    });
  });

  test("the exception that the legacy handler leaks is masked and reported", async () => {
    const { reportedErrors, onError } = createReportRecorder();
    expect((await fetchJson(`${await startService()}/tasks/bug`)).body.error.message).toContain(SECRET);
    expect(
      (await fetchJson(`${await startService(createOptions(onError))}/tasks/bug`)).body.error.message,
    ).toBe("An internal error occurred.");
    expect(reportedErrors.map((error) => error.source())).toEqual([createDatabaseError()]);
  });
});

describe.each(FRAMEWORKS)("a class with its own status member and body, on %s", (framework) => {
  class HttpException extends Error {
    errorCode: number;
    body: object;
    constructor(errorCode: number, body: object) {
      super();
      [this.errorCode, this.body] = [errorCode, body];
    }
  }
  const body = { errors: { email: ["is taken"] } };

  test.each([
    [new HttpException(422, body), 422, body, 0],
    [new HttpException(503, body), 500, { code: "INTERNAL" }, 1],
    [Object.assign(new Error(SECRET), { body }), 500, { code: "INTERNAL" }, 1],
    [invalidPayload([], { httpStatus: 422 }), 422, { code: "INVALID_PAYLOAD" }, 0],
  ])(
    "format gets only a value that passed through (%#)",
    async (thrown, status, expectedBody, reportCount) => {
      const { reportedErrors, onError } = createReportRecorder();
      const url = await serveRoute(framework, () => Promise.reject(thrown), {
        onError,
        passThrough: (value) => value instanceof HttpException && value.errorCode,
        format: ({ code }, passedThrough: any) => passedThrough?.body ?? { code },
      });
      const response = await fetch(url);
      expect([response.status, await response.json(), reportedErrors.length]).toEqual([
        status,
        expectedBody,
        reportCount,
      ]);
    },
  );
});
