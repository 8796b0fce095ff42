import { createServer, type ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { deadline, deadlineScope } from "../index.ts";
import { getRejection } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";

const TIMEOUT_MS = 1000;

test("a slow body finishes after prompt headers, and a shutdown still aborts one", async () => {
  const responses: ServerResponse[] = [];
  const url = await listen(
    createServer((_, response) => (responses.push(response), response.flushHeaders())),
  );
  const shutdown = new AbortController();
  using limit = deadlineScope({ signals: [shutdown.signal] })({ timeoutMs: TIMEOUT_MS });
  const first = await fetch(url, { signal: limit.signal });
  const second = await fetch(url, { signal: limit.signal });
  limit.cancelTimeout();

  await sleep(TIMEOUT_MS + 50);
  responses[0]!.end("the body");
  expect([await first.text(), limit.expired, limit.timeoutMs()]).toEqual(["the body", false, undefined]);
  const aborted = getRejection(second.text());
  shutdown.abort();
  expect(await aborted).toBe(shutdown.signal.reason);
});

test("it does not revive a deadline that has expired", () => {
  using limit = deadline({ timeoutMs: 0 });
  limit.cancelTimeout();
  expect(limit.expired).toBe(true);
});
