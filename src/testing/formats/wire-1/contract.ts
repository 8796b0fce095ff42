// The contract with which wires.json was recorded.
import * as v from "valibot";

export const DOMAIN = { domain: "chat.example.com" } as const;

export const ENTRIES = {
  TEXT_REQUIRED: { message: "Text must not be empty." },
  ROOM_FULL: {
    message: "Room {room} holds {limit} people.",
    status: "resource_exhausted",
    data: v.object({ room: v.string(), limit: v.number() }),
  },
  BANNED: { message: "You are banned.", status: "permission_denied", close: { code: 4003 } },
  RESTART: { message: "Yeniden başlıyor.", status: "unavailable", close: { code: 1012, reason: "再起動中" } },
  PLAN: {
    message: "{{Plan}} {tier}: {note}",
    status: "failed_precondition",
    data: v.object({ tier: v.picklist(["free", 2]), trial: v.boolean(), note: v.optional(v.string()) }),
  },
} as const;
