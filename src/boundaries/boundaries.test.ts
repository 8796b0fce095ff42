import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { toResponse } from "../http/index.ts";
import {
  ActionError,
  authorizedSubject,
  CodecError,
  ConnectionError,
  decodeError,
  GuardRejection,
  HandshakeRejection,
  isPublicMessage,
  LifecycleError,
  ProtocolError,
  type PublicError,
} from "../index.ts";
import { replyFor } from "../websocket/index.ts";
import { BUILT_IN } from "../core/built-in.ts";
import {
  Chat,
  createReportRecorder,
  ROOM_FULL_JSON,
  createRoomFullError,
  SECRET,
  getThrown,
} from "../testing/errors.ts";

const receipt = { targeted: 2, sent: 1, closed: 1, backpressured: 0, failed: 0 };
const close = { code: 4000 } as const;

test.each<[PublicError, string]>([
  [
    HandshakeRejection.rejected(403, "NO", "No."),
    "handshake NO permission_denied unstarted close:1008 unreported",
  ],
  [HandshakeRejection.rejected(500, "NO", "No."), "handshake NO unknown unstarted close:1011 reported"],
  [ProtocolError.rejected("NO", "No."), "protocol NO invalid_argument unstarted error unreported"],
  [ProtocolError.closing("NO", "No.", close), "protocol NO invalid_argument unstarted close:4000 unreported"],
  [ActionError.rejected("NO", "No."), "action NO invalid_argument started error unreported"],
  [ActionError.closing("NO", "No.", close), "action NO invalid_argument started close:4000 unreported"],
  [ActionError.internal(1), "action INTERNAL internal started error reported"],
  [GuardRejection.error("NO", "No."), "guard NO permission_denied unstarted error unreported"],
  [GuardRejection.ack("NO", "No."), "guard NO permission_denied unstarted ack unreported"],
  [GuardRejection.close("NO", "No.", close), "guard NO permission_denied unstarted close:4000 unreported"],
  [
    GuardRejection.error("UNAUTHENTICATED", "No."),
    "guard UNAUTHENTICATED unauthenticated unstarted error unreported",
  ],
  [LifecycleError.connected(1), "lifecycle INTERNAL internal started close:1011 reported"],
  [LifecycleError.disconnected(1), "lifecycle INTERNAL internal started none reported"],
  [CodecError.decode(1), "codec INVALID_PAYLOAD invalid_argument unstarted error unreported"],
  [CodecError.encode(1), "codec OUTPUT_FAILED internal started error reported"],
  [ConnectionError.partial(receipt), "fan-out PARTIAL_BROADCAST unavailable started error reported"],
])("boundary %#: %2$s", (error, expected) => {
  const { reportedErrors, onError } = createReportRecorder();
  toResponse(error, { onError });
  const reply = replyFor(error, { ackId: "1" });
  const fields = [
    error.stage,
    error.code,
    error.status,
    error.mayHaveRun ? "started" : "unstarted",
    reply.type === "close" ? `close:${reply.code}` : reply.type,
    reportedErrors.length === 1 ? "reported" : "unreported",
  ];
  expect(fields.join(" ")).toBe(expected);
  expect(Object.keys(error.toJSON())).toEqual(["code", "message"]);
});

test("each built-in code has its status and a valid message", () => {
  const decoded = Object.keys(BUILT_IN).map((code) => decodeError(Chat, { code }));
  expect(Object.fromEntries(decoded.map(({ code, status }) => [code, status]))).toEqual({
    INTERNAL: "internal",
    OUTPUT_FAILED: "internal",
    INTERRUPTED: "unavailable",
    REQUEST_REFUSED: "invalid_argument",
    DEADLINE_EXCEEDED: "deadline_exceeded",
    CANCELED: "canceled",
    UNKNOWN: "unknown",
    INVALID_PAYLOAD: "invalid_argument",
    INVALID_TIMEOUT: "invalid_argument",
    UNAUTHENTICATED: "unauthenticated",
    PARTIAL_BROADCAST: "unavailable",
  });
  expect(Object.values(BUILT_IN).filter(([, message]) => !isPublicMessage(message))).toEqual([]);
});

describe("a contract's error in place of a code and a message", () => {
  test("supplies code, message, status, data and cause", () => {
    const error = GuardRejection.error(Chat.ROOM_FULL({ data: { room: "lobby", limit: 50 }, cause: SECRET }));
    expect(error).toMatchObject({ stage: "guard", status: "resource_exhausted", mayHaveRun: false });
    expect([error.toJSON(), error.source()]).toEqual([ROOM_FULL_JSON, SECRET]);
    expect(HandshakeRejection.rejected(429, createRoomFullError()).httpStatus).toBe(429);
  });

  test("leaves error, ack or close to the constructor", () => {
    expect(replyFor(ProtocolError.rejected(Chat.BANNED())).type).toBe("error");
    expect(replyFor(ActionError.closing(createRoomFullError(), close))).toEqual({
      type: "close",
      code: 4000,
      reason: "ROOM_FULL",
    });
    expect(replyFor(GuardRejection.close(Chat.BANNED(), { code: 1008, reason: "" }))).toEqual({
      type: "close",
      code: 1008,
      reason: "",
    });
  });
});

describe("from JavaScript", () => {
  const { ack, error: guard } = GuardRejection as any;
  const { closing } = ActionError as any;
  const rejectHandshake = (status: unknown, headers?: unknown) =>
    (HandshakeRejection as any).rejected(status, "NO", "No.", { headers });

  test("a guard's ack drops data", () => {
    for (const error of [
      ack(createRoomFullError()),
      ack("ROOM_FULL", ROOM_FULL_JSON.message, { data: { retry: 1 } }),
    ]) {
      expect(replyFor(error, { ackId: "1" })).toStrictEqual({
        type: "ack",
        ackId: "1",
        error: { code: "ROOM_FULL", message: ROOM_FULL_JSON.message },
      });
      expect(error.declared).toBe(false);
    }
  });

  test.each<[string, () => unknown]>([
    ["error code must match", () => guard(SECRET, "No.")],
    ["public message has a control character", () => guard("NO", `${SECRET}\n`)],
    ["close code must be an integer", () => closing("NO", "No.", { code: 1005 })],
    ["close code must be an integer", () => closing("NO", "No.")],
    [
      "close reason must be at most 123 bytes",
      () => closing("NO", "No.", { code: 4000, reason: "a".repeat(124) }),
    ],
    ["a lifecycle error cannot move", () => ack(LifecycleError.connected(SECRET))],
    ["a 401 needs a WWW-Authenticate header", () => rejectHandshake(401)],
    [
      "a 401 needs a WWW-Authenticate header",
      () => rejectHandshake(401, { "Retry-After": 1, "WWW-Authenticate": undefined }),
    ],
    ...[399, 405, 407, 426, 600, 400.5, "403"].map((status): [string, () => unknown] => [
      "HTTP status must be",
      () => rejectHandshake(status),
    ]),
    ["headers may contain only", () => rejectHandshake(403, { [SECRET]: "x" })],
    ["headers must be a plain object", () => rejectHandshake(403, new Headers({ "Retry-After": "1" }))],
    ...[`${SECRET}\r\nX: y`, "\na", "a\n", "ş", "", "  ", "a".repeat(4097), 1.5, {}].map(
      (value): [string, () => unknown] => [
        "header Set-Cookie must be 1 to 4096 characters of printable ASCII",
        () => rejectHandshake(403, { "set-cookie": value }),
      ],
    ),
  ])("%s (%#)", (expectedMessage, createError) => {
    const thrown = getThrown(createError);
    expect(thrown).toBeInstanceOf(TypeError);
    expect(thrown.message).toContain(expectedMessage);
    expect(thrown.message).not.toContain(SECRET);
  });

  test("boundary values of a handshake's status and headers are accepted", () => {
    expect([
      rejectHandshake(400, { "Cache-Control": "a".repeat(4096) }).httpStatus,
      rejectHandshake(599).httpStatus,
    ]).toEqual([400, 599]);
  });
});

describe("authorizedSubject", () => {
  test.each([null, undefined, false, ""])("rejects %o", (identity) => {
    expect(getThrown(() => authorizedSubject(identity))).toMatchObject({
      stage: "guard",
      code: "UNAUTHENTICATED",
      status: "unauthenticated",
      mayHaveRun: false,
    });
  });

  test.each([0, "ada", { id: 1 }])("returns %o", (identity) =>
    expect(authorizedSubject(identity)).toBe(identity),
  );

  test("a promise throws a TypeError, and its rejection is not left unhandled", async () => {
    // oxlint-disable-next-line unicorn/no-thenable -- a query builder is one
    for (const promise of [Promise.resolve("ada"), Promise.reject(new Error(SECRET)), { then() {} }]) {
      const thrown = getThrown(() => authorizedSubject(promise as unknown));
      expect([thrown.name, thrown.message]).toEqual([
        "TypeError",
        "the identity is a promise; await it first",
      ]);
      expect(inspect(thrown, { showHidden: true, depth: null })).not.toMatch(/hunter2|'ada'/);
    }
    await new Promise((resolve) => setTimeout(resolve));
  });
});

test("a received error may have run, and stays masked, at any boundary", () => {
  const moved = GuardRejection.error(decodeError(Chat, ROOM_FULL_JSON));
  expect([moved.mayHaveRun, toResponse(moved, createReportRecorder()).status]).toEqual([true, 500]);
});

test("a failed setup closes with its code as the reason", () => {
  expect(replyFor(LifecycleError.connected(1))).toEqual({ type: "close", code: 1011, reason: "INTERNAL" });
});
