import { Code } from "@connectrpc/connect";
import { expect, test, vi } from "vitest";
import { deadline } from "../index.ts";
import { callWithDeadline, createService, PROTOCOLS, serveConnect } from "../testing/connect-server.ts";
import { Chat, getRejection } from "../testing/errors.ts";
import { fromConnectError } from "./index.ts";

const neverSettle = () => new Promise<never>(() => {});

test.each(PROTOCOLS)(
  "over %s, none of 200 timeouts across three hops arrives as canceled",
  async (protocol) => {
    const upstream = await serveConnect(createService(neverSettle));
    const service = await serveConnect(
      createService(async (context) => {
        using d = deadline({ parent: context });
        return await upstream.client(protocol).join({}, d.callOptions());
      }),
    );
    const outcomes = new Set();
    for (let round = 0; round < 20; round++) {
      const timeouts = Array.from({ length: 10 }, async (_, i) => {
        using d = deadline({ timeoutMs: 40 + i });
        const caught = await getRejection(callWithDeadline(d, service.client(protocol)));
        outcomes.add(`${Code[caught.code]} ${fromConnectError(Chat, caught).code}`);
      });
      await Promise.all(timeouts);
    }
    expect([...outcomes]).toEqual(["DeadlineExceeded DEADLINE_EXCEEDED"]);
  },
);

test("1,000 concurrent calls under one deadline raise no warning", async () => {
  using warnings = vi.spyOn(process, "emitWarning");
  const { client } = await serveConnect(createService(() => ({})));
  using d = deadline({ timeoutMs: 60_000 });
  await Promise.all(Array.from({ length: 1000 }, () => client().join({}, d.callOptions())));
  expect(warnings).not.toHaveBeenCalled();
});
