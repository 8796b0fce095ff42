// A real database and a real upstream fail in three ways, under every adapter. Each failed request is reported once.
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import pino from "pino";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { deadline, handleError, toLoggable } from "../index.ts";
import { createReportRecorder, flushPromises, getRejection, SECRET } from "../testing/errors.ts";
import { getClosedPortUrl, listen } from "../testing/listen.ts";
import { FAILURE_SITES, SERVICES } from "../testing/dependent-services.ts";
import { query, startPostgres } from "../testing/postgres.ts";

let [healthy, hung, stopped] = [] as Awaited<ReturnType<typeof startPostgres>>[];
beforeAll(async () => {
  [healthy, hung, stopped] = [await startPostgres(), await startPostgres(), await startPostgres()];
  hung.hang();
  await stopped.stop();
});
afterAll(() => Promise.all([healthy?.stop(), hung?.stop()]));

/** Returns the port of a proxy to the healthy database that closes in the middle of a long response. */
async function startTruncatingProxy() {
  const proxy = createTcpServer((client) => {
    const database = connect(healthy!.port, "127.0.0.1").on("error", () => {});
    client.on("error", () => {}).pipe(database);
    database.on("data", (bytes) =>
      database.bytesRead < 5000
        ? client.write(bytes)
        : (client.end((bytes as Buffer).subarray(0, 1000)), database.destroy()),
    );
  });
  return Number(new URL(await listen(proxy)).port);
}

/** pg takes no signal, so the deadline abandons the query. Its connection ends with the test. */
function createDeadlineQuery(port: number) {
  const finished = new AbortController();
  onTestFinished(() => finished.abort());
  return async () => {
    using d = deadline({ timeoutMs: 50 });
    return await d.run(() => query(port, "select 1", finished.signal), { onLateError() {} });
  };
}

const createJsonFetcher =
  (url: string, timeoutMs = 60_000) =>
  async () => {
    using d = deadline({ timeoutMs });
    return await (await fetch(url, { signal: d.signal })).json();
  };

const FAILURE_MODES: Record<string, () => Promise<() => Promise<unknown>>> = {
  "PostgreSQL is stopped": async () => () => query(stopped!.port, "select 1"),
  "PostgreSQL hangs": async () => createDeadlineQuery(hung!.port),
  "PostgreSQL disconnects mid-response": () =>
    startTruncatingProxy().then((port) => () => query(port, "select generate_series(1, 100000)")),
  "the upstream is stopped": async () => createJsonFetcher(await getClosedPortUrl()),
  "the upstream hangs": async () => createJsonFetcher(await listen(createServer()), 50),
  "the upstream disconnects mid-response": async () =>
    createJsonFetcher(
      await listen(createServer((_, response) => response.write("[1,", () => response.destroy()))),
    ),
};

describe.each(Object.keys(FAILURE_MODES))("when %s", (mode) => {
  test.each(
    Object.keys(SERVICES).flatMap((adapter) => FAILURE_SITES.map((site) => [adapter, site] as const)),
  )("%s reports each failure in its %s once", async (adapter, site) => {
    const { reportedErrors, onError } = createReportRecorder();
    const call = await SERVICES[adapter]!(await FAILURE_MODES[mode]!(), { onError });
    for (const response of await Promise.all([call(site), call(site), call(site)])) {
      expect(response).not.toMatch(/^ok$|127\.0\.0\.1|terminated|fetch failed/);
    }
    await vi.waitFor(() => expect(reportedErrors.length).toBeGreaterThanOrEqual(3));
    await flushPromises();
    expect(reportedErrors).toHaveLength(3);
  });
});

test("a not-null violation is logged with its code, table and column, and without its row", async () => {
  const statements = `create temp table users (token text, email text not null); insert into users values ('${SECRET}', null)`;
  const thrown = await getRejection(query(healthy!.port, statements));
  expect(thrown.detail).toContain(SECRET);
  let line = "";
  pino({}, { write: (text) => void (line = text) }).error(
    toLoggable(handleError(thrown, createReportRecorder())),
  );
  expect(JSON.parse(line).err.failure).toMatchObject({ code: "23502", table: "users", column: "email" });
  expect(line).not.toContain(SECRET);
});
