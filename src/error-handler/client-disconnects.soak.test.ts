// Clients disconnect after seeded random delays. That is never reported, and a real bug among them always is.
import { once } from "node:events";
import { createServer, request as http1Request } from "node:http";
import { connect, constants, createServer as createHttp2Server } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { ChatService } from "../../docs/examples/rpc/chat_pb.ts";
import { withErrorBoundary } from "../connect/index.ts";
import { sendProblem } from "../http/index.ts";
import type { AnswerOptions } from "../index.ts";
import { Chat, createReportRecorder, flushPromises } from "../testing/errors.ts";
import { FRAMEWORKS, serveRoute } from "../testing/frameworks.ts";
import { runConcurrently, listen } from "../testing/listen.ts";
import { createRandom } from "../testing/samples.ts";
import { sendFailure } from "../websocket/index.ts";

/** Handles one call on the server. `readBody` never resolves, because no client finishes its upload. */
type Handler = (id: number, signal: AbortSignal, readBody: () => Promise<unknown>) => Promise<never>;
/** Starts a server, and returns a function that starts a call and returns its disconnect function. */
type Transport = (handler: Handler, options: AnswerOptions) => Promise<(id: number) => () => unknown>;

function handleNodeRequest(handler: Handler, request: any, response: any) {
  const controller = new AbortController();
  response.on("close", () => controller.abort());
  const readBody = async () => {
    await request.toArray();
    // Node's HTTP/2 request ends without an error when its client disconnects.
    await sleep(60_000, 0, { signal: controller.signal });
  };
  return handler(Number(request.headers["x-id"]), controller.signal, readBody);
}

const createHttp1Client =
  (url: string, type = "application/octet-stream") =>
  (id: number) => {
    const call = http1Request(url, {
      method: "POST",
      agent: false,
      headers: { "x-id": id, "content-type": type },
    });
    call.on("error", () => {}).write(Buffer.alloc(5));
    return () => (id % 3 ? call.destroy() : call.socket!.resetAndDestroy());
  };

function createHttp2Client(url: string, path: string, type: string) {
  const sessions = Array.from({ length: 8 }, () => connect(url));
  onTestFinished(() => sessions.forEach((session) => session.destroy()));
  return (id: number) => {
    const controller = new AbortController();
    const call = sessions[id % 8]!.request(
      { ":method": "POST", ":path": path, "x-id": id, "content-type": type },
      { signal: controller.signal },
    );
    call.on("error", () => {}).write(Buffer.alloc(5));
    return () =>
      id % 3
        ? controller.abort()
        : call.destroy(Object.assign(new Error(), { code: constants.NGHTTP2_INTERNAL_ERROR }));
  };
}

const UPLOAD_PATH = "/chat.ChatService/Upload";

function createConnectHandler(handler: Handler, options: AnswerOptions) {
  const upload = (requests: any, { requestHeader, signal }: any) =>
    handler(Number(requestHeader.get("x-id")), signal, async () => {
      for await (const _ of requests);
      await sleep(60_000, 0, { signal });
    });
  return connectNodeAdapter(
    withErrorBoundary({ routes: (router) => router.rpc(ChatService.method.upload, upload) }, options),
  );
}

const TRANSPORTS: Record<string, Transport> = {
  ...Object.fromEntries(
    FRAMEWORKS.map((framework): [string, Transport] => [
      `HTTP/1.1 on ${framework}`,
      async (handler, options) =>
        createHttp1Client(
          await serveRoute(
            framework,
            ({ request, response }) => handleNodeRequest(handler, request, response),
            options,
          ),
        ),
    ]),
  ),
  async "HTTP/2"(handler, options) {
    const server = createHttp2Server((request, response) => {
      handleNodeRequest(handler, request, response).catch((thrown) => sendProblem(response, thrown, options));
    });
    return createHttp2Client(await listen(server), "/", "application/octet-stream");
  },
  "Connect over HTTP/1.1": async (handler, options) =>
    createHttp1Client(
      (await listen(createServer(createConnectHandler(handler, options)))) + UPLOAD_PATH,
      "application/connect+proto",
    ),
  "gRPC over HTTP/2": async (handler, options) =>
    createHttp2Client(
      await listen(createHttp2Server(createConnectHandler(handler, options))),
      UPLOAD_PATH,
      "application/grpc",
    ),
  async WebSocket(handler, options) {
    const server = createServer();
    new WebSocketServer({ server }).on("connection", (socket) => {
      const controller = new AbortController();
      socket.on("error", () => {}).on("close", () => controller.abort());
      socket.on("message", (id: Buffer) => {
        handler(Number(String(id)), controller.signal, () => once(socket, "never", controller)).catch(
          (thrown: unknown) => sendFailure(socket, thrown, options),
        );
      });
    });
    const url = await listen(server);
    return (id) => {
      const socket = new WebSocket(url).on("open", () => socket.send(String(id)));
      return () => (id % 3 ? socket.close() : socket.terminate());
    };
  },
};

test.each(Object.keys(TRANSPORTS))(
  "%s: 1,000 client disconnects cause no report, and 1,000 bugs among them cause 1,000",
  async (name) => {
    const random = createRandom(10);
    const plans = Array.from({ length: 2000 }, (_, id) => ({
      bug: id % 2 === 1,
      step: random(4),
      workMs: random(8),
      disconnectMs: random(8),
    }));
    const arrivalCallbacks: (() => void)[] = [];
    let finishedCount = 0;
    const handler: Handler = async (id, signal, readBody) => {
      const { bug, step, workMs } = plans[id]!;
      arrivalCallbacks[id]!();
      try {
        await sleep(workMs);
        if (bug) throw new Error(`bug ${id}`);
        if (step === 0) await readBody();
        if (step === 1) await sleep(60_000, 0, { signal });
        if (step === 2) await (signal.aborted || once(signal, "abort"));
        signal.throwIfAborted();
        throw Chat.TEXT_REQUIRED();
      } finally {
        finishedCount++;
      }
    };
    const { reportedErrors, onError } = createReportRecorder();
    const call = await TRANSPORTS[name]!(handler, { contract: Chat, onError });

    await runConcurrently(plans.length, 40, async (id) => {
      const arrived = new Promise<void>((resolve) => (arrivalCallbacks[id] = resolve));
      const disconnect = call(id);
      await arrived;
      await sleep(plans[id]!.disconnectMs);
      disconnect();
    });
    await vi.waitFor(() => expect(finishedCount).toBe(2000), 20_000);
    await flushPromises();
    const bugs = plans.flatMap(({ bug }, id) => (bug ? `Error: bug ${id}` : []));
    expect(reportedErrors.map((error) => String(error.source())).sort()).toEqual(bugs.sort());
  },
);
