import { once } from "node:events";
import websocket from "@fastify/websocket";
import fastify from "fastify";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import {
  Chat,
  createDatabaseError,
  createReportRecorder,
  createRoomFullError,
} from "../../testing/errors.ts";
import { listen } from "../../testing/listen.ts";
import { sendFailure } from "../../websocket/index.ts";
import { installOnFastify } from "../index.ts";

const throwDatabaseError = () => {
  throw createDatabaseError();
};

test.each<[string, object, boolean, unknown[]]>([
  ["throws", { websocket: true, handler: throwDatabaseError }, false, [1011, "INTERNAL", 1]],
  ["rejects", { websocket: true, handler: async () => throwDatabaseError() }, false, [1011, "INTERNAL", 1]],
  ["is a wsHandler", { wsHandler: throwDatabaseError, handler: () => "" }, false, [1011, "INTERNAL", 1]],
  [
    "raises an error with a close",
    { websocket: true, handler: () => Promise.reject(Chat.BANNED()) },
    false,
    [4003, "BANNED", 0],
  ],
  [
    "raises another error",
    { websocket: true, handler: () => Promise.reject(createRoomFullError()) },
    false,
    [1008, "ROOM_FULL", 0],
  ],
  ["has the plugin's errorHandler", { websocket: true, handler: throwDatabaseError }, true, [4000, "", 1]],
])("a WebSocket handler that %s", async (_, route, hasErrorHandler, expected) => {
  const { reportedErrors, onError } = createReportRecorder();
  const app = fastify();
  installOnFastify(app, { onError });
  const errorHandler = (thrown: unknown, socket: WebSocket) => (
    sendFailure(socket, thrown, { onError }),
    socket.close(4000)
  );
  await app.register(websocket, hasErrorHandler ? { errorHandler } : {});
  await app.route({ method: "GET", url: "/", ...route } as any).ready();
  const [code, reason] = await once(new WebSocket(await listen(app.server)), "close");
  expect([code, String(reason), reportedErrors.length]).toEqual(expected);
});
