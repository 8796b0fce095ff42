// What a client of the chat server receives, boundary by boundary.
import { once } from "node:events";
import { json } from "node:stream/consumers";
import { describe, expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import { startTestServer } from "../../../src/testing/chat-server.ts";
import { createDatabaseError, INTERNAL_JSON } from "../../../src/testing/errors.ts";
import { waitForClose, waitForFrame } from "../../../src/testing/sockets.ts";
import { createChatClient } from "./client.ts";

async function connectClient(url: string, token: string) {
  const socket = new WebSocket(`${url}?token=${token}`);
  await once(socket, "open");
  const sendRequest = (action: string, text?: unknown) => {
    socket.send(JSON.stringify({ id: "1", action, text }));
    return waitForFrame(socket);
  };
  return { socket, sendRequest };
}

const createErrorFrame = (code: string, message: string) => ({
  type: "error",
  ackId: "1",
  error: { code, message },
});

describe("handshake", () => {
  test.each([
    [
      "",
      { title: "Unauthorized", status: 401, detail: "Sign in first.", code: "UNAUTHENTICATED" },
      'Bearer realm="chat"',
      0,
    ],
    [
      "lookup-fails",
      { title: "Internal Server Error", status: 500, detail: INTERNAL_JSON.message, code: "INTERNAL" },
      undefined,
      1,
    ],
  ])("token %j", async (token, problem, challenge, expectedReportCount) => {
    const { url, reportedErrors } = await startTestServer();
    const [, response] = await once(new WebSocket(`${url}?token=${token}`), "unexpected-response");
    expect([
      response.statusCode,
      response.headers["content-type"],
      response.headers["www-authenticate"],
    ]).toEqual([problem.status, "application/problem+json", challenge]);
    expect(await json(response)).toEqual(problem);
    expect(reportedErrors).toHaveLength(expectedReportCount);
  });
});

test("protocol: an error reply, then a close", async () => {
  const { socket, sendRequest } = await connectClient((await startTestServer()).url, "ada");
  expect(await sendRequest("dance")).toEqual(createErrorFrame("UNKNOWN_ACTION", "There is no such action."));
  socket.send(Buffer.of(1));
  expect(await waitForClose(socket)).toEqual({ code: 1003, reason: "TEXT_ONLY" });
});

test("guard: an ack, and a close that the typed client recovers", async () => {
  const { url } = await startTestServer();
  expect(await (await connectClient(url, "muted")).sendRequest("say", "hi")).toEqual({
    ...createErrorFrame("MUTED", "You are muted."),
    type: "ack",
  });
  expect(await createChatClient((await connectClient(url, "banned")).socket)("join")).toMatchObject({
    closed: { declared: true, code: "BANNED" },
  });
});

test("action: declared errors, typed for the client", async () => {
  const { url, reportedErrors } = await startTestServer();
  const [a, b, c] = [
    await connectClient(url, "a"),
    await connectClient(url, "b"),
    await connectClient(url, "c"),
  ];
  expect(await a.sendRequest("say", " ")).toEqual(
    createErrorFrame("TEXT_REQUIRED", "Text must not be empty."),
  );
  expect([await a.sendRequest("join"), await b.sendRequest("join")]).toEqual(
    [1, 2].map((result) => ({ type: "ack", ackId: "1", result })),
  );
  expect(await createChatClient(c.socket)("join")).toMatchObject({
    error: { declared: true, code: "ROOM_FULL", data: { room: "lobby", limit: 2 } },
  });
  expect(reportedErrors).toEqual([]);
});

test("action: a database error is masked, and slow work times out", async () => {
  const failure = createDatabaseError();
  const { url, reportedErrors } = await startTestServer(
    (text) => (text === "slow" ? new Promise(() => {}) : Promise.reject(failure)),
    200,
  );
  const { sendRequest } = await connectClient(url, "ada");
  expect(await sendRequest("say", "crash")).toEqual({ type: "error", ackId: "1", error: INTERNAL_JSON });
  expect(await sendRequest("say", "slow")).toEqual(
    createErrorFrame("DEADLINE_EXCEEDED", "The deadline passed."),
  );
  expect(reportedErrors.map((error) => error.source() ?? error.code)).toEqual([failure, "DEADLINE_EXCEEDED"]);
});

test("lifecycle: 1011 on set-up, and only a report on tear-down", async () => {
  const { url, reportedErrors } = await startTestServer();
  expect(await waitForClose(new WebSocket(`${url}?token=setup-fails`))).toEqual({
    code: 1011,
    reason: "INTERNAL",
  });
  (await connectClient(url, "teardown-fails")).socket.close();
  await vi.waitFor(
    () => expect(reportedErrors.map((error) => error.stage)).toEqual(["lifecycle", "lifecycle"]),
    10_000,
  );
});

test("codec: an invalid payload, and a result that cannot be encoded", async () => {
  const { url, reportedErrors } = await startTestServer(async () => 1n);
  const { sendRequest } = await connectClient(url, "ada");
  expect(await sendRequest("say", 5)).toEqual({
    type: "error",
    error: {
      code: "INVALID_PAYLOAD",
      message: 'The field "text" is missing or invalid.',
      violations: [{ field: "text", code: "STRING", message: "Must be text." }],
    },
  });
  expect(await sendRequest("say", "hi")).toEqual(
    createErrorFrame("OUTPUT_FAILED", "The response could not be sent."),
  );
  expect(reportedErrors.map((error) => error.code)).toEqual(["OUTPUT_FAILED"]);
});

test("fan-out: the sender is notified, and the receipt stays on the server", async () => {
  const { url, reportedErrors, sockets } = await startTestServer();
  const closingClient = await connectClient(url, "closing");
  await closingClient.sendRequest("join");
  closingClient.socket.pause();
  [...sockets][0]!.close();
  const frame = await (await connectClient(url, "ada")).sendRequest("say", "hi");
  closingClient.socket.resume();
  expect(frame).toEqual(createErrorFrame("PARTIAL_BROADCAST", "The message did not reach every recipient."));
  expect(reportedErrors.map((error) => error.source())).toEqual([
    { targeted: 1, sent: 0, closed: 1, backpressured: 0, failed: 0 },
  ]);
});

test("a peer that never reads its acks is terminated, so the server's buffer stays bounded", async () => {
  const { url, sockets } = await startTestServer(async () => "x".repeat(100_000));
  const { socket } = await connectClient(url, "ada");
  const [serverSocket] = sockets;
  socket.pause();
  for (let i = 0; i < 1000; i++) socket.send(JSON.stringify({ id: "1", action: "say", text: "hi" }));
  await once(serverSocket!, "close");
  expect(sockets.size).toBe(0);
});
