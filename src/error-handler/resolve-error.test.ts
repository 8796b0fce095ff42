import fastify from "fastify";
import createError from "http-errors";
import { expect, test } from "vitest";
import { declareErrors, installOnFastify, toProblem } from "../http/index.ts";
import { handleError, type PublicError, toLoggable } from "../index.ts";
import { Chat, createReportRecorder } from "../testing/errors.ts";
import { reportSecondaryError } from "./resolve-error.ts";

test("a timeout that was reported is not reported again when it is rethrown", () => {
  const { reportedErrors, onError } = createReportRecorder();
  const error = handleError(new DOMException("Timed out.", "TimeoutError"), { onError });
  expect([handleError(error, { onError }).code, reportedErrors.length]).toEqual(["DEADLINE_EXCEEDED", 1]);
});

test("an error that was reported is not reported again when it cannot be delivered", () => {
  const { reportedErrors, onError } = createReportRecorder();
  reportSecondaryError({ onError }, handleError(new Error("A bug."), { onError }));
  expect(reportedErrors).toHaveLength(1);
});

test("a framework's 503 keeps its status around a connection failure, and a 400 does not", () => {
  const cause = Object.assign(new Error("connect ECONNREFUSED"), {
    code: "ECONNREFUSED",
    syscall: "connect",
  });
  const { reportedErrors, onError } = createReportRecorder();
  const statuses = [503, 400].map(
    (status) => toProblem(handleError(createError(status, "Failed.", { cause }), { onError })).status,
  );
  expect([statuses, reportedErrors.length]).toEqual([[503, 500], 2]);
});

test("an exception from requestId is reported, and the response is still sent", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const failure = new Error("No id.");
  const app = fastify();
  installOnFastify(app, {
    onError,
    requestId() {
      throw failure;
    },
  });
  app.get("/", () => Promise.reject(Chat.BANNED()));
  expect((await app.inject("/")).json().code).toBe("BANNED");
  expect(reportedErrors.map((error) => error.source())).toEqual([failure]);
});

test("a failure is observed once, also through an adapter that has no onFailure", () => {
  const codes: string[] = [];
  const observing = { onError() {}, onFailure: (error: PublicError) => codes.push(error.code) };
  const inner = handleError(Chat.BANNED(), observing);
  handleError(handleError(inner, { onError() {}, requestId: "r-1" }), observing);
  expect(codes).toEqual(["BANNED"]);
});

test("a declared error with a cause is reported with its route", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = fastify();
  installOnFastify(app, { onError });
  app.get("/rooms", { onRequest: declareErrors(Chat, "BANNED") }, () =>
    Promise.reject(Chat.BANNED({ cause: new Error("The lookup failed.") })),
  );
  await app.inject("/rooms");
  expect(reportedErrors.map((error) => toLoggable(error).route)).toEqual(["GET /rooms"]);
});

test("onFailure sees a failure as reported if an inner adapter reported it", () => {
  const details: unknown[] = [];
  const inner = handleError(new Error("A bug."), { onError() {} });
  handleError(inner, { onError() {}, onFailure: (_, detail) => details.push(detail) });
  expect(details).toEqual([{ reported: true }]);
});
