// A seeded run of invalid messages and thrown values. vitest fails it on any uncaught exception.
import { once } from "node:events";
import { expect, test, vi } from "vitest";
import {
  ActionError,
  decodeError,
  isCloseCode,
  isCloseReason,
  isErrorCode,
  isPublicMessage,
} from "wirefault";
import { isAckId } from "wirefault/websocket";
import { WebSocket } from "ws";
import { startTestServer } from "../../../src/testing/chat-server.ts";
import { createEdgeCaseValues, createDatabaseError, SECRET } from "../../../src/testing/errors.ts";
import { getByteLength, pickRandom, createRandom } from "../../../src/testing/samples.ts";
import { Chat } from "./contract.ts";

const random = createRandom(4);
const createUnsafeString = (maxRepeatCount: number) =>
  `${pickRandom(random, ["\r\n", "\0", "\ud800", "😀", '"\\', "ş"])}${SECRET}`.repeat(
    1 + random(maxRepeatCount),
  );
const createSayMessage = (id: unknown = "1") => JSON.stringify({ id, action: "say", text: "hi" });

interface Step {
  send: string | Buffer;
  binary?: boolean;
  /** What the backend throws. */
  thrown?: () => unknown;
  /** The error code in the reply, or the close code. */
  code: string | number;
  ackId?: string;
  masked?: boolean;
}

const STEP_FACTORIES: (() => Step)[] = [
  () => ({ send: createSayMessage(SECRET).slice(0, 1 + random(30)), code: "INVALID_PAYLOAD" }),
  () => ({
    send: JSON.stringify(
      pickRandom(random, [null, [SECRET], SECRET, { action: [SECRET] }, { [createUnsafeString(9)]: 1 }]),
    ),
    code: "INVALID_PAYLOAD",
  }),
  () => ({
    send: `{"action":"say","text":${"[".repeat(8000)}${"]".repeat(random(2) * 8000)}}`,
    code: "INVALID_PAYLOAD",
  }),
  () => ({ send: createSayMessage(SECRET.repeat(2400 + random(5000))), code: "INVALID_PAYLOAD" }),
  () => ({
    send: JSON.stringify({
      id: pickRandom(random, [createUnsafeString(3) + "\n", SECRET.repeat(19), "", 7.5, { SECRET }]),
      action: createUnsafeString(9),
    }),
    code: "UNKNOWN_ACTION",
  }),
  () => ({
    send: createSayMessage(),
    thrown: () => new Error(createUnsafeString(20_000), { cause: createDatabaseError() }),
    code: "INTERNAL",
    ackId: "1",
    masked: true,
  }),
  () => ({
    send: createSayMessage(createUnsafeString(1) + "\0"),
    thrown: () =>
      pickRandom(random, [
        createUnsafeString(99),
        undefined,
        { code: "BANNED", message: SECRET },
        ...createEdgeCaseValues(),
      ]),
    code: "INTERNAL",
    masked: true,
  }),
  () => ({
    send: createSayMessage(),
    thrown: () => decodeError(Chat, { code: "BANNED", message: SECRET }),
    code: "INTERNAL",
    ackId: "1",
    masked: true,
  }),
  () => ({
    send: createSayMessage(),
    thrown: () => Chat.ROOM_FULL({ data: { room: '"\n😀\ud800'.repeat(random(999)), limit: 1 } }),
    code: "ROOM_FULL",
    ackId: "1",
  }),
  () => ({
    send: createSayMessage(),
    thrown: () => Chat.ROOM_FULL({ data: { room: SECRET, limit: NaN } }),
    code: "ROOM_FULL",
    ackId: "1",
    masked: true,
  }),
  () =>
    pickRandom<Step>(random, [
      { send: Buffer.of(0x22, 0xc3, 0x28), code: 1007 },
      { send: SECRET.repeat(10_000), code: 1009 },
      { send: Buffer.from(SECRET), binary: true, code: 1003 },
      { send: createSayMessage(), thrown: () => Chat.BANNED(), code: 4003 },
      {
        send: createSayMessage(),
        thrown: () => ActionError.closing("UNDECLARED", "hunter2", { code: 4000, reason: "hunter2" }),
        code: 1011,
        masked: true,
      },
    ]),
];

function sendAndReceive(socket: WebSocket, { send, binary = false }: Step) {
  return new Promise<{ text: string; closeCode?: number }>((resolve) => {
    socket.removeAllListeners("message").removeAllListeners("close");
    socket.on("message", (data: Buffer) => resolve({ text: String(data) }));
    socket.on("close", (closeCode, reason) => resolve({ text: String(reason), closeCode }));
    socket.send(send, { binary });
  });
}

function summarizeReply({ text, closeCode }: { text: string; closeCode?: number }) {
  if (closeCode)
    return { code: closeCode, ackId: undefined, bounded: isCloseCode(closeCode) && isCloseReason(text) };
  const { error, ackId } = JSON.parse(text);
  const bounded =
    isErrorCode(error.code) &&
    isPublicMessage(error.message) &&
    getByteLength(JSON.stringify(error.data ?? {})) <= 1024 &&
    isAckId(ackId ?? "1");
  return { code: error.code, ackId, bounded };
}

test("10,000 invalid messages and thrown values each get a bounded reply, with no leak and no lost report", async () => {
  let step: Step;
  const { url, reportedErrors, sockets } = await startTestServer(async () => {
    if (step.thrown) throw step.thrown();
    return "saved";
  });
  const openSocket = async () => {
    const newSocket = new WebSocket(`${url}?token=ada`);
    await once(newSocket, "open");
    return newSocket;
  };

  let socket = await openSocket();
  for (let i = 0; i < 10_000; i++) {
    step = pickRandom(random, STEP_FACTORIES)();
    const received = await sendAndReceive(socket, step);
    expect({
      i,
      ...summarizeReply(received),
      leaked: received.text.includes(SECRET),
      reports: reportedErrors.splice(0).length,
    }).toEqual({
      i,
      code: step.code,
      ackId: step.ackId,
      bounded: true,
      leaked: false,
      reports: step.masked ? 1 : 0,
    });
    if (received.closeCode) socket = await openSocket();
  }

  step = { send: createSayMessage(), code: "" };
  expect(JSON.parse((await sendAndReceive(socket, step)).text)).toEqual({
    type: "ack",
    ackId: "1",
    result: "saved",
  });
  await vi.waitFor(() => expect(sockets.size).toBe(1), 10_000);
  expect(reportedErrors).toEqual([]);
});
