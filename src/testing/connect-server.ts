// A real Connect server on loopback, and clients for it in each protocol.
import { once } from "node:events";
import { createServer } from "node:http2";
import {
  type CallOptions,
  type Client,
  createClient,
  type HandlerContext,
  type ServiceImpl,
} from "@connectrpc/connect";
import {
  connectNodeAdapter,
  type ConnectNodeAdapterOptions,
  createConnectTransport,
  createGrpcTransport,
  createGrpcWebTransport,
  Http2SessionManager,
} from "@connectrpc/connect-node";
import { onTestFinished } from "vitest";
import { ChatService } from "../../docs/examples/rpc/chat_pb.ts";
import { errorInterceptor, type ErrorInterceptorOptions, toConnectError } from "../connect/index.ts";
import type { Deadline } from "../index.ts";
import { Chat, createReportRecorder } from "./errors.ts";

export const PROTOCOLS = ["Connect", "Connect JSON", "gRPC", "gRPC-Web"] as const;
export type Protocol = (typeof PROTOCOLS)[number];
export const KINDS = ["unary", "server stream", "client stream", "bidi stream"] as const;

/** Creates a service whose four methods respond with the result of `handler`. Streams send one valid message first. */
export function createService(handler: (context: HandlerContext) => any): ServiceImpl<typeof ChatService> {
  return {
    join: (_, context) => handler(context),
    async *watch(_, context) {
      yield { text: "first" };
      yield await handler(context);
    },
    async upload(requests, context) {
      await readLast(requests);
      return handler(context);
    },
    async *talk(requests, context) {
      await readLast(requests);
      yield { text: "first" };
      yield await handler(context);
    },
  };
}

async function readLast<T>(stream: AsyncIterable<T>) {
  let last;
  for await (last of stream);
  return last;
}

/** Calls the method of type `kind`, and returns its last response message. */
export function callMethod(
  client: Client<typeof ChatService>,
  kind: (typeof KINDS)[number],
  options?: CallOptions,
  text = "",
) {
  async function* requests() {
    yield { text };
  }
  if (kind === "unary") return client.join({ text }, options);
  if (kind === "server stream") return readLast(client.watch({ text }, options));
  return kind === "client stream"
    ? client.upload(requests(), options)
    : readLast(client.talk(requests(), options));
}

export async function serveConnect(
  service: Partial<ServiceImpl<typeof ChatService>>,
  boundary: Partial<ErrorInterceptorOptions> = {},
  adapter: Partial<ConnectNodeAdapterOptions> = {},
) {
  const { reportedErrors, onError } = createReportRecorder();
  const interceptors = [errorInterceptor({ contract: Chat, onError, ...boundary })];
  const server = createServer(
    connectNodeAdapter({
      routes: (router) => router.service(ChatService, service),
      interceptors,
      ...adapter,
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as any).port}`;
  const sessionManager = new Http2SessionManager(baseUrl);
  onTestFinished(() => void (sessionManager.abort(), server.close()));

  function client(protocol: Protocol = "gRPC") {
    const options = {
      baseUrl,
      sessionManager,
      httpVersion: "2",
      useBinaryFormat: protocol !== "Connect JSON",
    } as const;
    const createTransport =
      protocol === "gRPC"
        ? createGrpcTransport
        : protocol === "gRPC-Web"
          ? createGrpcWebTransport
          : createConnectTransport;
    return createClient(ChatService, createTransport(options));
  }
  return { server, baseUrl, client, reportedErrors };
}

/** Calls `join` with a short `deadline`. Under load it may expire before the request is sent, which counts as a timeout. */
export async function callWithDeadline(deadline: Deadline, client: Client<typeof ChatService>) {
  let options;
  try {
    options = deadline.callOptions();
  } catch (timeoutError) {
    throw toConnectError(timeoutError);
  }
  return client.join({}, options);
}
