import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";
import { expect, test } from "vitest";
import { fromConnectError } from "../connect/index.ts";
import { fromResponse } from "../http/index.ts";
import {
  contractFrom,
  decodeError,
  defineErrors,
  describeErrors,
  handleError,
  pickErrors,
  relayError,
  violation,
} from "../index.ts";
import { serveConnect } from "../testing/connect-server.ts";
import {
  Chat,
  assertForAnyValue,
  createReportRecorder,
  flushPromises,
  getRejection,
  createRoomFullError,
  SECRET,
  createRecorder,
} from "../testing/errors.ts";
import { serveRoute } from "../testing/frameworks.ts";
import { decodeClose, replyFor } from "../websocket/index.ts";

const Picked = pickErrors(Chat, "ROOM_FULL");
const details = { retryAfterMs: 1500, violations: [violation("room", "FULL", "Choose another.")] };

/** A chain of three services: HTTP, which calls Connect, which calls HTTP. */
async function startServiceChain(handler: (signal: AbortSignal) => unknown) {
  const [edge, middle, last] = [createRecorder(), createRecorder(), createRecorder()];
  const getCloseSignal = ({ response }: any) => {
    const controller = new AbortController();
    response.on("close", () => controller.abort());
    return controller.signal;
  };
  const lastUrl = await serveRoute(
    "Express",
    (exchange) => (exchange.setHeader("x-upstream", SECRET), handler(getCloseSignal(exchange))),
    { ...last, contract: Chat, requestId: SECRET },
  );
  const { client } = await serveConnect(
    {
      async join(_, { signal, responseHeader }) {
        responseHeader.set("x-upstream", SECRET);
        const decoded = await fetch(lastUrl, { signal }).then(
          (response) => fromResponse(Chat, response),
          (caught) => decodeError(Chat, caught),
        );
        throw relayError(pickErrors(Chat, "ROOM_FULL", "BANNED"), decoded);
      },
    },
    { ...middle, contract: Chat, requestId: SECRET },
  );
  const url = await serveRoute(
    "Fastify",
    (exchange) =>
      client()
        .join({}, { signal: getCloseSignal(exchange) })
        .catch((caught) => Promise.reject(relayError(Picked, fromConnectError(Chat, caught)))),
    { ...edge, contract: Chat, requestId: "edge-1" },
  );
  async function fetchProblem() {
    const response = await fetch(url);
    const text = await response.text();
    expect([...response.headers].join() + text).not.toContain(SECRET);
    return JSON.parse(text);
  }
  const services = [edge, middle, last];
  return {
    url,
    fetchProblem,
    services,
    getReportCounts: () => services.map(({ reportedErrors }) => reportedErrors.length),
  };
}

test("an error that is relayed twice keeps its message, data, violations and retry time, and is not reported", async () => {
  const { fetchProblem, getReportCounts } = await startServiceChain(() =>
    Promise.reject(Chat.ROOM_FULL.withMessage("No seats.", { data: { room: "a", limit: 2 }, ...details })),
  );
  expect(await fetchProblem()).toEqual({
    title: "Too Many Requests",
    status: 429,
    code: "ROOM_FULL",
    detail: "No seats.",
    data: { room: "a", limit: 2 },
    requestId: "edge-1",
    ...details,
  });
  expect(getReportCounts()).toEqual([0, 0, 0]);
});

test("an error that was not picked is masked and reported by the service that does not relay it", async () => {
  const { fetchProblem, getReportCounts } = await startServiceChain(() => Promise.reject(Chat.BANNED()));
  expect(await fetchProblem()).toMatchObject({ status: 500, code: "INTERNAL" });
  expect(getReportCounts()).toEqual([1, 0, 0]);
});

test("a client disconnect is not reported by any of the three services", async () => {
  const controller = new AbortController();
  const { url, services, getReportCounts } = await startServiceChain(
    (signal) => (controller.abort(), sleep(60_000, 0, { signal })),
  );
  await getRejection(fetch(url, controller));
  await services[2]!.waitUntilHandled();
  // The other two throw decoded errors, for which `mapError` is not called. They failed before the last one did.
  await flushPromises();
  expect(getReportCounts()).toEqual([0, 0, 0]);
});

test("any other value is returned unchanged", async () => {
  const Other = defineErrors(
    { BANNED: { message: "No.", status: "permission_denied" } },
    { domain: "other" },
  );
  const Aborts = defineErrors({ CANCELED: { message: "Stopped." } });
  const Closing = defineErrors({
    ROOM_FULL: { message: "Full.", data: v.object({ limit: v.number() }), close: { code: 4000 } },
  });
  for (const [contract, value] of [
    [Chat, createRoomFullError()],
    [Aborts, decodeError(Aborts, AbortSignal.abort().reason)],
    [Chat, decodeError(Chat, { code: "ROOM_FULL", data: {} })],
    [Chat, decodeError(Other, { code: "BANNED" })],
    [Closing, decodeClose(Closing, { code: 4000 })],
  ] as const)
    expect(relayError(contract, value)).toBe(value);
  await assertForAnyValue((value) => expect(Object.is(relayError(Chat, value), value)).toBe(true));
});

test("a relayed error uses its entry's close code, is reported if it has an internal status, and needs no schemas", () => {
  const Described = contractFrom<typeof Chat>(describeErrors(Chat));
  const banned = relayError(Described, decodeError(Described, { code: "BANNED" }));
  expect(replyFor(banned, { contract: Chat })).toMatchObject({ code: 4003 });
  const Store = defineErrors({ CORRUPT: { message: "Corrupt.", status: "data_loss" } });
  const { reportedErrors, onError } = createReportRecorder();
  handleError(relayError(Store, decodeError(Store, { code: "CORRUPT", requestId: "up-1" })), { onError });
  expect(
    reportedErrors.map((error) => [error.code, error.requestId, (error.source() as any).requestId]),
  ).toEqual([["CORRUPT", undefined, "up-1"]]);
});
