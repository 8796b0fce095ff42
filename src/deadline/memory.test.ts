import { getEventListeners, once } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { deadline, deadlineScope } from "../index.ts";

async function collectGarbage() {
  for (let i = 0; i < 3; i++) {
    await nextTurn();
    gc!();
  }
}

test("AbortSignal.any is called once for a scope", () => {
  using anySpy = vi.spyOn(AbortSignal, "any");
  const startDeadline = deadlineScope({ signals: [new AbortController().signal] });
  for (let i = 0; i < 5; i++) startDeadline({ signal: new AbortController().signal }).callOptions();
  expect(anySpy).toHaveBeenCalledOnce();
});

test("a parent has one listener for all its children, and none after the last", async () => {
  const parent = new AbortController();
  const countListeners = (signal = parent.signal) => getEventListeners(signal, "abort").length;
  const [first, ...rest] = Array.from({ length: 100 }, () => deadline({ signal: parent.signal }));
  for (const child of [first!, ...rest]) await child.run(() => 1);
  await first!.run(() => Promise.reject(1)).catch(() => {});
  expect([countListeners(), countListeners(first!.signal)]).toEqual([1, 0]);
  for (const child of rest) child.dispose();
  expect(countListeners()).toBe(1);
  first!.dispose();
  expect(countListeners()).toBe(0);

  const { signal } = deadline({ signal: parent.signal });
  parent.abort();
  expect(signal.aborted).toBe(true);
});

test("a signal whose deadline was collected still fires", async () => {
  const aborted = once(deadline({ timeoutMs: 200 }).signal, "abort");
  await collectGarbage();
  expect(await Promise.race([aborted.then(() => "fired"), sleep(10_000, "lost", { ref: false })])).toBe(
    "fired",
  );
});

test("a scope keeps sources that nothing else references", async () => {
  const startDeadline = deadlineScope({ signals: [AbortSignal.timeout(300)] });
  await collectGarbage();
  await vi.waitFor(() => expect(startDeadline().signal.aborted).toBe(true), 10_000);
  expect(startDeadline().signal.reason).toMatchObject({ name: "TimeoutError" });
});

test("a child receives an abort after its scope was collected", async () => {
  const shutdown = new AbortController();
  const { signal } = deadlineScope({ signals: [AbortSignal.any([shutdown.signal])] })();
  await collectGarbage();
  shutdown.abort("stop");
  expect(signal.reason).toBe("stop");
});

test("a disposed deadline is not retained by its scope", async () => {
  const startDeadline = deadlineScope({ signals: [new AbortController().signal], defaultTimeoutMs: 60_000 });
  const weakRefs = (() => {
    using d = startDeadline();
    d.callOptions();
    return [new WeakRef(d), new WeakRef(d.signal)];
  })();
  await collectGarbage();
  expect(weakRefs.map((ref) => ref.deref())).toEqual([undefined, undefined]);
  startDeadline().dispose();
});

test("a scope holds its sources strongly", async () => {
  const source = new WeakRef(new AbortController().signal);
  const startDeadline = deadlineScope({ signals: [source.deref()!] });
  await collectGarbage();
  expect([source.deref()?.aborted, startDeadline().expired]).toEqual([false, false]);
});

test("200,000 callOptions() on one deadline retain under 2 MB, and their signals still abort", async () => {
  const d = deadline({ timeoutMs: 600_000 });
  const first = once(d.callOptions().signal, "abort");
  await collectGarbage();
  const before = process.memoryUsage().heapUsed;
  for (let i = 0; i < 200_000; i++) d.callOptions();
  await collectGarbage();
  expect(process.memoryUsage().heapUsed - before).toBeLessThan(2_000_000);
  d.dispose();
  await first;
});

test("a scope keeps one listener while it is idle, and removes it once it is collected", async () => {
  const shutdown = new AbortController();
  const joined = AbortSignal.any([shutdown.signal]);
  using _ = vi.spyOn(AbortSignal, "any").mockReturnValue(joined);
  const scopes = [deadlineScope({ signals: [shutdown.signal] })];
  (() => {
    using d = scopes[0]!();
    d.callOptions();
  })();
  await collectGarbage();
  expect(getEventListeners(joined, "abort")).toHaveLength(1);
  scopes.pop();
  await vi.waitFor(async () => {
    await collectGarbage();
    expect(getEventListeners(joined, "abort")).toEqual([]);
  }, 10_000);
});
