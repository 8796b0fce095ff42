import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { expect, test, vi } from "vitest";
import { ChatService } from "../../docs/examples/rpc/chat_pb.ts";
import { fromResponse, timeoutFrom, timeoutHeaders } from "../http/index.ts";
import { deadline, handleError } from "../index.ts";
import { Chat, createReportRecorder, SECRET, getThrown } from "../testing/errors.ts";
import { serveRoute } from "../testing/frameworks.ts";
import { listen } from "../testing/listen.ts";

const ENVOY = "x-envoy-expected-rq-timeout-ms";

test.each<[Record<string, string>, number | undefined]>([
  [{}, undefined],
  [{ "connect-timeout-ms": "250" }, 250],
  [{ "connect-timeout-ms": "0" }, 0],
  [{ "connect-timeout-ms": "300, 200" }, 200],
  ...Object.entries({ H: 7_200_000, M: 120_000, S: 2000, m: 2, u: 0.002, n: 0.000002 }).map(
    ([unit, ms]): any => [{ "grpc-timeout": `2${unit}` }, ms],
  ),
  [{ [ENVOY]: "0" }, undefined],
  [{ [ENVOY]: "0", "grpc-timeout": "1S" }, 1000],
  [{ [ENVOY]: "15", "grpc-timeout": "1S", "connect-timeout-ms": "20" }, 15],
])("timeoutFrom(%j) is %s", (headers, ms) => {
  expect([timeoutFrom(headers), timeoutFrom(new Headers(headers))]).toEqual([ms, ms]);
});

test.each([
  ...["", "-1", "1.5", "1e3", "0x10", "1".repeat(11), SECRET].map((value) => ["connect-timeout-ms", value]),
  ...["55", "5s", "S", "-5S", "123456789m"].map((value) => ["grpc-timeout", value]),
  [ENVOY, "soon"],
])("%s: %j is an unreported INVALID_TIMEOUT", (name, value) => {
  const { reportedErrors, onError } = createReportRecorder();
  const error = handleError(
    getThrown(() => timeoutFrom({ [name]: value })),
    { onError },
  );
  expect([error.toJSON(), reportedErrors]).toEqual([
    { code: "INVALID_TIMEOUT", message: `The ${name} header is malformed.` },
    [],
  ]);
});

test("timeoutHeaders returns no header without a timeout, and throws once expired", () => {
  expect(timeoutHeaders(deadline())).toStrictEqual({});
  expect(getThrown(() => timeoutHeaders(deadline({ timeoutMs: 0 })))).toMatchObject({
    code: "DEADLINE_EXCEEDED",
  });
});

test("a deadline propagates through two HTTP services to a real Connect server, and each reports its expiry", async () => {
  const timeoutsMs: number[] = [];
  let resolveExpiry!: (reason: unknown) => void;
  const connectExpired = new Promise((resolve) => (resolveExpiry = resolve));
  const join = (_: unknown, { signal, timeoutMs }: any) => {
    timeoutsMs.push(timeoutMs());
    signal.addEventListener("abort", () => resolveExpiry(signal.reason));
    return new Promise<never>(() => {});
  };
  const rpc = await listen(
    createServer(connectNodeAdapter({ routes: (router) => router.rpc(ChatService.method.join, join) })),
  );

  const { reportedErrors, onError } = createReportRecorder();
  const serveRelay = (url: string) =>
    serveRoute(
      "Express",
      async ({ request }) => {
        using d = deadline({ timeoutMs: timeoutFrom(request.headers) });
        timeoutsMs.push(d.timeoutMs()!);
        await sleep(30);
        const headers = { ...timeoutHeaders(d), "content-type": "application/json" };
        // The request is not aborted, so that each service must enforce its own timeout.
        void fetch(url, { method: "POST", body: "{}", headers }).catch(() => {});
        await d.run(() => new Promise(() => {}));
      },
      { onError },
    );
  const entryUrl = await serveRelay(await serveRelay(`${rpc}/chat.ChatService/Join`));

  const error = await fromResponse(
    Chat,
    await fetch(entryUrl, { headers: { "connect-timeout-ms": "1000" } }),
  );
  expect([error.code, error.httpStatus]).toEqual(["DEADLINE_EXCEEDED", 504]);
  await vi.waitFor(() => expect(reportedErrors).toHaveLength(2), 10_000);
  expect([
    timeoutsMs[0]! <= 1000,
    timeoutsMs[1]! < timeoutsMs[0]! - 20,
    timeoutsMs[2]! < timeoutsMs[1]! - 20,
  ]).toEqual([true, true, true]);
  expect(await connectExpired).toMatchObject({ code: 4 });
});
