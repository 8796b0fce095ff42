// This file does not compile, on purpose. demo.ts shows its diagnostics.
import { closeReason, defineErrors } from "wirefault";

export const Faulty = defineErrors({
  roomFull: { message: "The room is full." },
  ROOM_GONE: { message: "Room {room} is gone." },
  KICKED: { message: "You were removed.", close: { code: 1006 } },
});

export const maintenance = closeReason(
  "サーバーはメンテナンス中です。しばらく待ってから、もう一度接続してください。申し訳ありません。",
);
