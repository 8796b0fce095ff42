import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { createDatabaseError, createReportRecorder, getRejection } from "../testing/errors.ts";
import { serveTrpc } from "../testing/trpc-server.ts";

test.each([
  ["no context", () => undefined],
  ["a context each", () => ({})],
])(
  "five concurrent requests with %s that await one rejection give five reports",
  async (_, createContext) => {
    const { reportedErrors, onError } = createReportRecorder();
    const { promise, reject } = Promise.withResolvers();
    let callCount = 0;
    const run = () => (++callCount === 5 && setImmediate(reject, createDatabaseError()), promise);
    const { client } = await serveTrpc(
      (procedure) => ({ run: procedure.query(run) }),
      { onError },
      createContext,
    );
    await Promise.all(Array.from({ length: 5 }, () => getRejection(client.run.query())));
    expect(reportedErrors).toHaveLength(5);
  },
);

test.each([
  ["the request in the context", ({ req }: any) => ({ req }), {}],
  [
    "the signal option",
    ({ info }: any) => ({ signal: info.signal }),
    { signal: (context: any) => context.signal },
  ],
])(
  "a streamed batch whose calls fail at different times is reported once, by %s",
  async (_, createContext, options) => {
    const { reportedErrors, onError } = createReportRecorder();
    const thrown = createDatabaseError();
    const run = async ({ input }: any) => (await sleep(input), Promise.reject(thrown));
    const { streamed } = await serveTrpc(
      (procedure) => ({ run: procedure.input(Number).query(run) }),
      { onError, ...options },
      createContext,
    );
    for (const requestCount of [1, 2]) {
      await Promise.all([0, 30].map((delayMs) => getRejection(streamed.run.query(delayMs))));
      expect(reportedErrors).toHaveLength(requestCount);
    }
  },
);
