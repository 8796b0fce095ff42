import "reflect-metadata";
import { runInNewContext } from "node:vm";
import fastifyError from "@fastify/error";
import Boom from "@hapi/boom";
import * as nest from "@nestjs/common";
import * as h3 from "h3";
import { HTTPException } from "hono/http-exception";
import createError from "http-errors";
import * as v from "valibot";
import { expect, test, vi } from "vitest";
import { toResponse } from "../http/index.ts";
import {
  Chat,
  createDatabaseError,
  assertForAnyValue,
  createReportRecorder,
  SECRET,
} from "../testing/errors.ts";
import { FRAMEWORKS, serveRoute } from "../testing/frameworks.ts";

class LegacyError extends Error {
  readonly status: number;
  readonly code: unknown;
  constructor(status: number, message: string, code?: unknown, options?: ErrorOptions) {
    super(message, options);
    this.status = status;
    this.code = code;
  }
}

async function getOutcome(thrown: unknown, options: object = {}) {
  const { reportedErrors, onError } = createReportRecorder();
  const passThrough = vi.fn<() => boolean>(() => true);
  const response = toResponse(thrown, { contract: Chat, onError, passThrough, ...options });
  const text = await response.text();
  expect(text).not.toContain(SECRET);
  const { code, detail } = JSON.parse(text);
  return {
    summary: `${response.status} ${code}: ${detail}`,
    reports: reportedErrors.length,
    callCount: passThrough.mock.calls.length,
    response,
  };
}

const MASKED = "500 INTERNAL: An internal error occurred.";
const createConnectionError = () =>
  Object.assign(new Error(`connect ECONNREFUSED ${SECRET}`), { code: "ECONNREFUSED" });

test.each<[string, unknown, string]>([
  ["NestJS", new nest.ConflictException("That email is taken."), "409 REQUEST_REFUSED: That email is taken."],
  ["http-errors", createError(404, "No task", { code: "no_task" }), "404 NO_TASK: No task"],
  [
    "http-errors, with expose: false",
    createError(404, SECRET, { expose: false }),
    "404 REQUEST_REFUSED: The request was refused.",
  ],
  ["@fastify/error", new (fastifyError("APP_NO_TASK", "No task", 404))(), "404 APP_NO_TASK: No task"],
  [
    "NestJS, with an array of messages",
    new nest.BadRequestException(["a is short", "b is long"]),
    "400 INVALID_PAYLOAD: a is short; b is long",
  ],
  [
    "one with an errorCode",
    Object.assign(new LegacyError(404, "No."), { errorCode: "NO_TASK" }),
    "404 NO_TASK: No.",
  ],
  ["Boom", Boom.forbidden("Not yours."), "403 REQUEST_REFUSED: Not yours."],
  [
    "h3",
    h3.createError({ statusCode: 410, statusMessage: "Gone for good" }),
    "410 REQUEST_REFUSED: Gone for good",
  ],
  [
    "h3, with options",
    new h3.HTTPError({ status: 404, message: "No task." }),
    "404 REQUEST_REFUSED: No task.",
  ],
  ["h3, with a message", new h3.HTTPError("No task.", { status: 404 }), "404 REQUEST_REFUSED: No task."],
  [
    "a class that has the name of a global",
    new (class QuotaExceededError extends Error {
      status = 429;
      statusCode = 429;
      expose = true;
    })("Over quota."),
    "429 REQUEST_REFUSED: Over quota.",
  ],
  ["Hono", new HTTPException(401, { message: "Sign in." }), "401 UNAUTHENTICATED: Sign in."],
  ["a custom class", new LegacyError(422, "Line\none.", "bad_date"), "422 BAD_DATE: Line one."],
  ["one whose code is not valid", new LegacyError(400, "No.", "bad-date"), "400 INVALID_PAYLOAD: No."],
  [
    "one whose status is a string",
    Object.assign(new Error("No."), { status: "fail", statusCode: 404 }),
    "404 REQUEST_REFUSED: No.",
  ],
  [
    "one that imitates http-errors",
    Object.assign(new LegacyError(404, "No."), { statusCode: 404, expose: true }),
    "404 REQUEST_REFUSED: No.",
  ],
  ["a plain object", { statusCode: 402, message: "Pay first.", code: "UNPAID" }, "402 UNPAID: Pay first."],
])(
  "an error of %s keeps its status, message and code, passes the contract, and is unreported",
  async (_, thrown, summary) => {
    expect(await getOutcome(thrown)).toMatchObject({ summary, reports: 0 });
  },
);

test("it keeps the headers that explain its status, and no other", async () => {
  const headers = { "retry-after": "7", "x-upstream": SECRET };
  expect([
    ...(await getOutcome(createError(429, "Slow down.", { headers }))).response.headers.keys(),
  ]).toEqual(["cache-control", "content-type", "retry-after"]);
  expect(
    (await getOutcome(Boom.unauthorized("No.", "Basic"))).response.headers.get("www-authenticate"),
  ).toMatch(/^Basic/);
});

test.each<[string, unknown]>([
  ["a custom class", new LegacyError(500, SECRET)],
  ["NestJS", new nest.InternalServerErrorException(SECRET)],
  ["Boom", Boom.badImplementation(SECRET)],
  ["h3", h3.createError({ message: SECRET })],
  ["one with a 4xx beside it", Object.assign(new LegacyError(500, SECRET), { statusCode: 400 })],
  ["one with no status", createDatabaseError()],
  ["a string", SECRET],
])("a 5xx never passes through: %s", async (_, thrown) => {
  expect(await getOutcome(thrown)).toMatchObject({ summary: MASKED, reports: 1 });
});

test.each<[string, unknown]>([
  [
    "a cause",
    new LegacyError(400, `Failed: ${createDatabaseError().message}`, "X", { cause: createDatabaseError() }),
  ],
  [
    "another member",
    Object.assign(new LegacyError(400, createDatabaseError().message), { original: createDatabaseError() }),
  ],
  ["NestJS's response", new nest.BadRequestException(createDatabaseError())],
  [
    "a member of NestJS's response",
    new nest.BadRequestException({ message: createDatabaseError().message, error: createDatabaseError() }),
  ],
  [
    "an array",
    Object.assign(new LegacyError(400, createDatabaseError().message), {
      details: { errors: [createDatabaseError()] },
    }),
  ],
  [
    "a cause's cause",
    new LegacyError(400, createDatabaseError().message, "X", {
      cause: new Error("Outer.", { cause: createDatabaseError() }),
    }),
  ],
  ["a cause that is a string", new LegacyError(400, `Failed: ${SECRET}`, "X", { cause: SECRET })],
  [
    "an upstream response as the cause",
    new LegacyError(400, SECRET, "X", { cause: { status: 401, message: SECRET } }),
  ],
  [
    "a member after a long array",
    Object.assign(new LegacyError(400, SECRET), {
      rows: Array.from({ length: 300 }, () => ({})),
      details: { error: new Error(SECRET) },
    }),
  ],
  ["a cause that is a plain object", new LegacyError(400, SECRET, "X", { cause: { message: SECRET } })],
  ["h3", h3.createError(Object.assign(createDatabaseError(), { statusCode: 400 }))],
  ["http-errors", createError(400, createDatabaseError())],
  ["h3's cause", new h3.HTTPError({ status: 400, cause: createDatabaseError() })],
  [
    "http-errors, around another realm's error",
    Object.assign(runInNewContext("new TypeError('x')"), { status: 400, statusCode: 400, expose: true }),
  ],
  ["http-errors, around a DOMException", createError(400, new DOMException(SECRET, "DataError"))],
  ["a connection failure", createError(400, createConnectionError())],
  ["a public error", Chat.BANNED()],
])(
  "passThrough is not called for a public error, or one that repeats an exception: %s",
  async (_, thrown) => {
    expect((await getOutcome(thrown)).callCount).toBe(0);
  },
);

test("an error with a cause keeps its own message, and is reported as a declared one would be", async () => {
  expect(
    await getOutcome(new LegacyError(404, "No task.", "NO_TASK", { cause: createConnectionError() })),
  ).toMatchObject({
    summary: "404 NO_TASK: No task.",
    reports: 1,
  });
});

test.each(["tags.not_found", "NotInDBError", 4041])(
  "format can keep the code %j as it was written, and nothing else sends it",
  async (code) => {
    const getResponseText = (passes: boolean, options: object) =>
      toResponse(new LegacyError(404, "No.", code), {
        ...createReportRecorder(),
        requestId: "r-1",
        passThrough: () => passes,
        ...options,
      }).text();
    const format = ({ ownCode, code: publicCode }: any) => ownCode ?? publicCode;
    expect([await getResponseText(true, { format }), await getResponseText(false, { format })]).toEqual([
      JSON.stringify(code),
      '"INTERNAL"',
    ]);
    expect(
      (await getResponseText(true, {})) +
        (await getResponseText(true, { format: (problem: object) => problem })),
    ).not.toContain(code);
  },
);

test("one that holds an exception in any member is reported, and one that holds only a validation error is not", async () => {
  const getOutcomeWithNested = (original: unknown) =>
    getOutcome(Object.assign(new LegacyError(400, "No."), { details: [{ original }] }));
  expect(await getOutcomeWithNested(createDatabaseError())).toMatchObject({
    summary: "400 INVALID_PAYLOAD: No.",
    reports: 1,
  });
  expect(await getOutcomeWithNested(new Error())).toMatchObject({
    summary: "400 INVALID_PAYLOAD: No.",
    reports: 1,
  });
  expect(await getOutcomeWithNested(new v.ValiError(v.safeParse(v.string(), 1).issues!))).toMatchObject({
    reports: 0,
  });
});

test("a cause that is a plain object with a 4xx status is reported like any other", async () => {
  expect(await getOutcome(new LegacyError(400, "No.", "X", { cause: { status: 401 } }))).toMatchObject({
    summary: "400 X: No.",
    reports: 1,
  });
});

test("mapError is called first", async () => {
  expect(await getOutcome(new LegacyError(404, SECRET), { mapError: () => Chat.BANNED() })).toMatchObject({
    summary: "403 BANNED: You are banned.",
    callCount: 0,
  });
});

test.each<[string, () => unknown, number]>([
  ["returns false", () => false, 1],
  ["returns a truthy value other than true", () => "yes", 1],
  ["throws", () => JSON.parse(SECRET), 2],
  ["is asynchronous", () => Promise.reject(createDatabaseError()), 2],
])("if passThrough %s, the error is masked", async (_, passThrough, reports) => {
  expect(await getOutcome(new LegacyError(404, SECRET), { passThrough })).toMatchObject({
    summary: MASKED,
    reports,
  });
});

test("no value makes it throw", async () => {
  const { onError } = createReportRecorder();
  await assertForAnyValue((value) =>
    expect(toResponse(value, { onError, passThrough: () => true }).status).toBeGreaterThanOrEqual(400),
  );
});

test.each(FRAMEWORKS)("%s accepts passThrough", async (framework) => {
  const { reportedErrors, onError } = createReportRecorder();
  const passThrough = (thrown: unknown) => thrown instanceof LegacyError;
  const url = await serveRoute(framework, () => Promise.reject(new LegacyError(409, "Taken.", "taken")), {
    contract: Chat,
    onError,
    passThrough,
    requestId: "r-1",
  });
  expect(await (await fetch(url)).json()).toMatchObject({
    status: 409,
    code: "TAKEN",
    detail: "Taken.",
    requestId: "r-1",
  });
  expect(reportedErrors).toEqual([]);
});

class Holder {
  readonly value: unknown;
  constructor(value: unknown) {
    this.value = value;
  }
}

class PrivateHolder {
  readonly #value: unknown;
  constructor(value: unknown) {
    this.#value = value;
  }
  get value() {
    return this.#value;
  }
}

test.each<[string, (error: Error) => unknown]>([
  ["the 201st item of an array", (error) => [...Array(200).fill({}), error]],
  ["an array past the search's bound", (error) => [...Array(20_000).fill(0), error]],
  ["a Map", (error) => new Map([["key", error]])],
  ["a Set", (error) => new Set([error])],
  ["a class instance", (error) => new Holder(error)],
  ["a private field with a getter", (error) => new PrivateHolder(error)],
  ["a WeakRef, which cannot be opened", (error) => new WeakRef(error)],
])("an error that repeats an exception in %s is masked and reported", async (_, wrap) => {
  const nested = createDatabaseError();
  const thrown = Object.assign(new Error(nested.message), { status: 400, details: wrap(nested) });
  const { reportedErrors, onError } = createReportRecorder();
  const response = toResponse(thrown, { onError, passThrough: () => true });
  expect([(await response.json()).code, reportedErrors.length]).toEqual(["INTERNAL", 1]);
});

test("ordinary details pass through unreported", () => {
  const details = [
    new Date(),
    new URL("https://example.com"),
    Buffer.alloc(50_000),
    new Holder(1),
    new Map([[1, 2]]),
    Array(500).fill({}),
  ];
  const { reportedErrors, onError } = createReportRecorder();
  const response = toResponse(Object.assign(new Error("No."), { status: 409, details }), {
    onError,
    passThrough: () => true,
  });
  expect([response.status, reportedErrors]).toEqual([409, []]);
});
