export type { Close } from "../core/record.ts";
export { broadcast } from "./broadcast.ts";
export { decodeClose } from "./decode-close.ts";
export { rejectUpgrade, type UpgradeSocket } from "./reject-upgrade.ts";
export { type ReceivedClose, relayClose } from "./relay-close.ts";
export { type FailureFrame, isAckId, type Reply, replyFor } from "./reply.ts";
export { sendFailure } from "./send-failure.ts";
export type { Socket } from "./socket.ts";
