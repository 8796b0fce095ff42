import { once } from "node:events";
import { connect } from "node:http2";
import { setTimeout as sleep } from "node:timers/promises";
import { Code } from "@connectrpc/connect";
import { expect, test, vi } from "vitest";
import { deadline, handleError, toPublicError } from "../index.ts";
import {
  callMethod,
  callWithDeadline,
  createService,
  KINDS,
  PROTOCOLS,
  serveConnect,
} from "../testing/connect-server.ts";
import { createDatabaseError, createReportRecorder, flushPromises, getRejection } from "../testing/errors.ts";
import { errorInterceptor, withErrorBoundary } from "./index.ts";

const TIMEOUT_CODES = ["DEADLINE_EXCEEDED"];
const getCodes = (reportedErrors: { code: string }[]) => reportedErrors.map(({ code }) => code);
const neverSettle = () => new Promise<never>(() => {});

test.each(PROTOCOLS)("over %s the timeout decreases at each of three hops", async (protocol) => {
  const timeoutsMs = [60_000];
  const upstream = await serveConnect(
    createService((context) => (timeoutsMs.push(context.timeoutMs()!), {})),
  );
  const service = await serveConnect(
    createService(async (context) => {
      await sleep(30);
      using d = deadline({ parent: context });
      timeoutsMs.push(d.timeoutMs()!);
      await sleep(30);
      return await upstream.client(protocol).join({}, d.callOptions());
    }),
  );
  using d = deadline({ timeoutMs: 60_000 });
  await service.client(protocol).join({}, d.callOptions());
  expect(timeoutsMs[1]).toBeLessThan(timeoutsMs[0]! - 20);
  expect(timeoutsMs[2]).toBeLessThan(timeoutsMs[1]! - 20);
  expect(timeoutsMs[2]).toBeGreaterThan(30_000);
});

test("after expiry no upstream request is sent", async () => {
  const upstream = await serveConnect(createService(() => ({})));
  let requests = 0;
  upstream.server.on("stream", () => requests++);
  let attempt: Promise<unknown> | undefined;
  const service = await serveConnect(
    createService(
      (context) =>
        (attempt = once(context.signal, "abort").then(() =>
          upstream.client().join({}, deadline({ parent: context }).callOptions()),
        )),
    ),
  );
  // As a header, so that the client has no timer of its own and waits for the server's response.
  const caught = await getRejection(service.client().join({}, { headers: { "grpc-timeout": "50m" } }));
  expect([caught.code, toPublicError(await getRejection(attempt!)).code]).toEqual([
    Code.DeadlineExceeded,
    "DEADLINE_EXCEEDED",
  ]);
  await upstream.client().join({});
  expect([requests, getCodes(service.reportedErrors)]).toEqual([1, TIMEOUT_CODES]);
});

test.each(KINDS)(
  "a %s handler that ignores its signal times out at the deadline, and its late failure is reported",
  async (kind) => {
    let rejectHandler!: (thrown: unknown) => void;
    const { client, reportedErrors } = await serveConnect(
      createService(() => new Promise((_, reject) => (rejectHandler = reject))),
    );
    const caught = await getRejection(callMethod(client(), kind, { headers: { "grpc-timeout": "300m" } }));
    expect([caught.code, caught.rawMessage, getCodes(reportedErrors)]).toEqual([
      Code.DeadlineExceeded,
      "The deadline passed.",
      TIMEOUT_CODES,
    ]);
    const failure = createDatabaseError();
    rejectHandler(failure);
    await vi.waitFor(
      () => expect(reportedErrors.slice(1).map((error) => error.source())).toEqual([failure]),
      10_000,
    );
  },
);

test("a client that never ends its stream gets a response at the deadline", async () => {
  let pendingRead!: Promise<unknown>;
  const upload = (requests: AsyncIterable<unknown>): any =>
    (pendingRead = requests[Symbol.asyncIterator]().next());
  const { baseUrl, reportedErrors } = await serveConnect({ upload });
  const session = connect(baseUrl);
  const stream = session.request({
    ":method": "POST",
    ":path": "/chat.ChatService/Upload",
    "content-type": "application/connect+proto",
    "connect-timeout-ms": "50",
  });
  expect(String((await once(stream, "data"))[0])).toContain('"code":"deadline_exceeded"');
  session.destroy();
  await Promise.allSettled([pendingRead]);
  await flushPromises();
  expect(getCodes(reportedErrors)).toEqual(TIMEOUT_CODES);
});

test("an oversized request that is read after the deadline is not reported again", async () => {
  let pendingRead!: Promise<unknown>;
  const upload = (requests: AsyncIterable<unknown>, { signal }: any): any =>
    (pendingRead = once(signal, "abort").then(() => requests[Symbol.asyncIterator]().next()));
  const { client, reportedErrors } = await serveConnect({ upload }, {}, { readMaxBytes: 10 });
  await getRejection(
    callMethod(client(), "client stream", { headers: { "grpc-timeout": "100m" } }, "a".repeat(99)),
  );
  await getRejection(pendingRead);
  await flushPromises();
  expect(getCodes(reportedErrors)).toEqual(TIMEOUT_CODES);
});

test.each(PROTOCOLS)(
  "over %s, a call that times out is reported once, whichever timer fires first",
  async (protocol) => {
    const { client } = await serveConnect(createService(neverSettle));
    const { reportedErrors, onError } = createReportRecorder();
    for (const timeoutMs of [30, 30.5, 45, 60]) {
      using d = deadline({ timeoutMs });
      const caught = await getRejection(callWithDeadline(d, client(protocol)));
      expect(handleError(caught, { onError }).code).toBe("DEADLINE_EXCEEDED");
    }
    expect(reportedErrors).toHaveLength(4);
  },
);

test("a timeout is reported once, despite an error caused by the abort and a second interceptor", async () => {
  const { reportedErrors, onError } = createReportRecorder();
  let pendingTask!: Promise<unknown>;
  const handler = ({ signal }: any) => (pendingTask = sleep(60_000, {}, { signal }));
  const router = withErrorBoundary({ interceptors: [errorInterceptor({ onError })] }, { onError });
  const { client } = await serveConnect(createService(handler), {}, router);
  await getRejection(client().join({}, { headers: { "grpc-timeout": "200m" } }));
  await getRejection(pendingTask);
  await flushPromises();
  expect(getCodes(reportedErrors)).toEqual(TIMEOUT_CODES);
});

test("a client disconnect at the deadline is a timeout, and an earlier one is not", async () => {
  for (const [elapsedMs, codes] of [
    [59_990, TIMEOUT_CODES],
    [30_000, []],
  ] as const) {
    const { reportedErrors, onError } = createReportRecorder();
    const controller = new AbortController();
    const request: any = {
      signal: controller.signal,
      header: new Headers({ "connect-timeout-ms": "60000" }),
      method: {},
    };
    const pendingCall = errorInterceptor({ onError })(
      async () => (controller.abort(), controller.signal.throwIfAborted()) as never,
    )(request);
    using _clock = vi.spyOn(performance, "now").mockReturnValue(performance.now() + elapsedMs);
    await getRejection(pendingCall);
    expect(getCodes(reportedErrors)).toEqual(codes);
  }
});
