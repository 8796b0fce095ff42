// The one contract that the WebSocket server, the RPC server and their clients all import.
import * as v from "valibot";
import { defineErrors } from "wirefault";

export const Chat = defineErrors(
  {
    TEXT_REQUIRED: { message: "Text must not be empty." },
    ROOM_FULL: {
      message: "Room {room} holds {limit} people.",
      status: "resource_exhausted",
      data: v.object({ room: v.string(), limit: v.number() }),
    },
    BANNED: { message: "You are banned.", status: "permission_denied", close: { code: 4003 } },
  },
  { domain: "chat.example.com" },
);
