import { STATUS_CODES } from "node:http";
import { expect, test, vi } from "vitest";
import { ActionError, defineErrors, HandshakeRejection, pickErrors } from "../index.ts";
import {
  Chat,
  createDatabaseError,
  assertForAnyValue,
  createReportRecorder,
  ROOM_FULL_JSON,
  createRoomFullError,
} from "../testing/errors.ts";
import { toProblem, toResponse } from "./index.ts";

const INTERNAL = {
  title: "Internal Server Error",
  status: 500,
  detail: "An internal error occurred.",
  code: "INTERNAL",
};

test("a contract's error is a problem document", async () => {
  const problem = {
    title: "Too Many Requests",
    status: 429,
    detail: ROOM_FULL_JSON.message,
    code: "ROOM_FULL",
    data: ROOM_FULL_JSON.data,
  };
  const response = toResponse(createRoomFullError(), createReportRecorder());
  expect(toProblem(createRoomFullError())).toStrictEqual(problem);
  expect([response.status, [...response.headers], await response.json()]).toEqual([
    429,
    [
      ["cache-control", "no-store"],
      ["content-type", "application/problem+json"],
    ],
    problem,
  ]);
});

test("anything else is a 500, reported once", async () => {
  await assertForAnyValue((thrown) => {
    const { reportedErrors, onError } = createReportRecorder();
    expect(toProblem(thrown)).toStrictEqual(INTERNAL);
    expect([toResponse(thrown, { onError }).status, reportedErrors.length]).toEqual([500, 1]);
  });
});

test("the contract may be passed directly or as an option", () => {
  const Say = pickErrors(Chat, "TEXT_REQUIRED");
  const isMasked = (contract: any) => toProblem(createRoomFullError(), contract).code === "INTERNAL";
  expect(
    [Say, { contract: Say }, defineErrors({}), { ...Say }, Object.freeze({ contract: Say })].map(isMasked),
  ).not.toContain(false);
  expect(
    [Chat, { contract: Chat }, {}, { contract: undefined }, { onError() {} }, undefined, null].map(isMasked),
  ).not.toContain(true);
});

test("each status has its HTTP status", () => {
  const expected = {
    canceled: 499,
    unknown: 500,
    invalid_argument: 400,
    deadline_exceeded: 504,
    not_found: 404,
    already_exists: 409,
    permission_denied: 403,
    resource_exhausted: 429,
    failed_precondition: 400,
    aborted: 409,
    out_of_range: 400,
    unimplemented: 501,
    internal: 500,
    unavailable: 503,
    data_loss: 500,
    unauthenticated: 401,
  };
  const getHttpStatus = (status: any) =>
    toProblem((defineErrors as any)({ A: { message: "x", status } }).A()).status;
  expect(Object.keys(expected).map(getHttpStatus)).toEqual(Object.values(expected));
});

test("the title is the reason phrase", () => {
  const getTitle = (status: number) =>
    toProblem(HandshakeRejection.rejected(status, "NO", "No.", { headers: { "WWW-Authenticate": "Basic" } }))
      .title;
  // Node has older names for 413 and 422, and phrases for three that are not in use.
  const commonStatuses = Object.keys(STATUS_CODES)
    .map(Number)
    .filter((status) => status >= 400 && ![405, 407, 426, 413, 422, 418, 509, 510].includes(status));
  expect(commonStatuses.map(getTitle)).toEqual(commonStatuses.map((status) => STATUS_CODES[status]));
  expect([413, 422, 499, 498, 599].map(getTitle)).toEqual([
    "Content Too Large",
    "Unprocessable Content",
    "Client Closed Request",
    "Client Error",
    "Server Error",
  ]);
});

test("a handshake rejection keeps its status and headers, and every 401 has a challenge", () => {
  const headers = { "www-authenticate": "Basic", "Retry-After": 5, "Set-Cookie": ["a=1", "b=2"] };
  const response = toResponse(
    HandshakeRejection.rejected(401, "NO", "No.", { headers }),
    createReportRecorder(),
  );
  expect([
    response.status,
    response.headers.get("www-authenticate"),
    response.headers.get("retry-after"),
    response.headers.getSetCookie(),
  ]).toEqual([401, "Basic", "5", ["a=1", "b=2"]]);
  expect(
    toResponse(ActionError.rejected("UNAUTHENTICATED", "No."), createReportRecorder()).headers.get(
      "www-authenticate",
    ),
  ).toBe("Bearer");
});

test.each<[string, any]>([
  ["throws", { onError: () => JSON.parse("{") }],
  ["rejects", { onError: () => Promise.reject(createDatabaseError()) }],
  ["is missing", undefined],
])("if onError %s, the response is unaffected and console.error is called", async (_, options) => {
  using consoleError = vi.spyOn(console, "error").mockImplementation(() => {});
  expect(await toResponse(createDatabaseError(), options).json()).toEqual(INTERNAL);
  expect(consoleError.mock.calls).toEqual([
    [
      expect.stringMatching(
        /^wirefault: onError is missing or failed, so the cause of INTERNAL is lost: Error\n +at createDatabaseError /,
      ),
    ],
  ]);
  expect(String(consoleError.mock.calls)).not.toContain("SELECT");
});

test("mutating the error in onError does not change the response", async () => {
  const onError = (error: any) =>
    Object.assign(error, { message: String(error.source()), status: "not_found" });
  expect(await toResponse(createDatabaseError(), { onError }).json()).toEqual(INTERNAL);
});
