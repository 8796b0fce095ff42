// End-to-end calls on loopback, client and server in this process.
import { once } from "node:events";
import { createServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { create, toBinary } from "@bufbuild/protobuf";
import { type Client, Code, ConnectError, createClient, type Interceptor } from "@connectrpc/connect";
import { connectNodeAdapter, createGrpcTransport } from "@connectrpc/connect-node";
import { errorInterceptor } from "wirefault/connect";
import { ErrorInfoSchema } from "wirefault/protobuf";
import { Chat } from "../../docs/examples/chat/contract.ts";
import { ChatService, ReplySchema } from "../../docs/examples/rpc/chat_pb.ts";
import { compare, createArray } from "./measure.ts";

const LARGE_TEXT = "Yükleniyor… ".repeat(8000);

async function startServer(
  interceptors: Interceptor[],
  createError: (room: string) => Error,
): Promise<Client<typeof ChatService>> {
  const handler = connectNodeAdapter({
    interceptors,
    routes: (router) =>
      router.rpc(ChatService.method.join, ({ room, text }) => {
        if (text === "fail") throw createError(room);
        return { text: text === "large" ? LARGE_TEXT : room, members: 3 };
      }),
  });
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return createClient(
    ChatService,
    createGrpcTransport({ baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }),
  );
}

const createDeclaredError = (room: string): Error => Chat.ROOM_FULL({ data: { room, limit: 50 } });
const createPlainError = (room: string): ConnectError =>
  new ConnectError(`Room ${room} holds 50 people.`, Code.ResourceExhausted);
const createDetailedError = (room: string): Error =>
  Object.assign(createPlainError(room), {
    details: [
      {
        desc: ErrorInfoSchema,
        value: { reason: "ROOM_FULL", domain: "chat.example.com", metadata: { room, limit: "50" } },
      },
    ],
  });

const boundary = { contract: Chat, onError: console.error };
const [checked, unchecked, withoutInterceptor, withoutDetail] = await Promise.all([
  startServer([errorInterceptor(boundary)], createDeclaredError),
  startServer([errorInterceptor({ ...boundary, checkResponses: false })], createDeclaredError),
  startServer([], createDetailedError),
  startServer([], createPlainError),
]);

const rooms = createArray(2, (i) => `oda ${i} şğ`);
const createCall = (client: typeof checked, text: string) => (room: string) =>
  client.join({ room, text }).catch((caught: unknown) => caught);
// Short samples, because call latency drifts by more than the differences being measured.
const options = { awaited: true, rounds: 1501, sampleMs: 0 };
for (const client of [checked, unchecked, withoutInterceptor, withoutDetail]) {
  for (let i = 0; i < 3000; i++) await createCall(client, i % 2 ? "fail" : "")("warm");
}

await compare(
  "a failing call",
  rooms,
  {
    "no interceptor, same ErrorInfo": createCall(withoutInterceptor, "fail"),
    interceptor: createCall(checked, "fail"),
    "no interceptor, no detail": createCall(withoutDetail, "fail"),
  },
  options,
);
for (const text of ["small", "large"]) {
  const size = toBinary(
    ReplySchema,
    create(ReplySchema, { text: text === "large" ? LARGE_TEXT : "oda 1 şğ", members: 3 }),
  ).length;
  await compare(
    `a succeeding call, ${size} B`,
    rooms,
    {
      "no interceptor": createCall(withoutInterceptor, text),
      interceptor: createCall(checked, text),
      "checkResponses off": createCall(unchecked, text),
    },
    options,
  );
}
process.exit();
