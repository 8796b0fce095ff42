import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as realSleep } from "node:timers/promises";
import { ConnectError } from "@connectrpc/connect";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { toResponse } from "../http/index.ts";
import { deadline, deadlineScope, toPublicError } from "../index.ts";
import { createReportRecorder, flushPromises, getRejection, SECRET, getThrown } from "../testing/errors.ts";
import { listen } from "../testing/listen.ts";

const EXCEEDED = { code: "DEADLINE_EXCEEDED", status: "deadline_exceeded" };
const neverSettle = () => new Promise<never>(() => {});
const createParent = (timeoutMs: number | undefined) => ({
  signal: new AbortController().signal,
  timeoutMs: () => timeoutMs,
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe.each(["real", "fake"])("with %s timers", (kind) => {
  beforeEach(() => void (kind === "fake" ? vi.useFakeTimers : vi.useRealTimers)());
  const advanceTime = (ms: number) => (kind === "fake" ? vi.advanceTimersByTimeAsync(ms) : realSleep(ms + 2));
  /** The remaining time, rounded to minutes so that a slow machine does not affect it. */
  const getRemainingMinutes = (d: { timeoutMs(): number | undefined }) => Math.round(d.timeoutMs()! / 60_000);

  test("the signal aborts on expiry", async () => {
    using d = deadline({ timeoutMs: 200 });
    const { signal } = d;
    expect([signal.aborted, d.expired]).toEqual([false, false]);
    await advanceTime(200);
    expect(signal.reason).toMatchObject(EXCEEDED);
    expect([d.expired, d.timeoutMs(), d.signal === signal]).toEqual([true, 1, true]);
  });

  test("it expires though its signal was never read", async () => {
    using d = deadline({ timeoutMs: 5 });
    await advanceTime(5);
    expect([d.expired, d.timeoutMs()]).toEqual([true, 1]);
    expect(d.signal.reason).toMatchObject(EXCEEDED);
  });

  test.each(["signal", "parent", "scope"])("an abort of its %s propagates the reason", (origin) => {
    const source = new AbortController();
    const { signal } = source;
    const startDeadline = () =>
      origin === "scope"
        ? deadlineScope({ signals: [new AbortController().signal, signal] })()
        : deadline(origin === "signal" ? { signal } : { parent: { signal, timeoutMs: () => undefined } });
    const [subscribed, unsubscribed] = [startDeadline().signal, startDeadline()];
    source.abort("stop");
    expect([subscribed.reason, unsubscribed.signal.reason, startDeadline().signal.reason]).toEqual([
      "stop",
      "stop",
      "stop",
    ]);
    expect(unsubscribed.expired).toBe(false);
    expect(getThrown(() => unsubscribed.callOptions())).toBe("stop");
  });

  test("an abort that came first stays the reason", async () => {
    const d = deadline({ timeoutMs: 5, signal: AbortSignal.abort("first") });
    await advanceTime(5);
    expect([d.expired, d.signal.reason]).toEqual([false, "first"]);
  });

  test("disposal aborts the signal, once, and is not an expiry", async () => {
    const [read, unread] = [deadline({ timeoutMs: 200 }), deadline({ timeoutMs: 200 })];
    const listener = vi.fn<() => void>();
    read.signal.addEventListener("abort", listener);
    read.dispose();
    read.dispose();
    unread[Symbol.dispose]();
    await advanceTime(200);
    expect([listener.mock.calls.length, read.expired, unread.expired]).toEqual([1, false, false]);
    expect([read, unread].map((d) => toPublicError(d.signal.reason).code)).toEqual([
      "INTERRUPTED",
      "INTERRUPTED",
    ]);
  });

  test("timeoutMs() is an integer, decreases, and is always safe to forward", async () => {
    using d = deadline({ timeoutMs: 60_000.5 });
    await advanceTime(20);
    expect(Number.isInteger(d.timeoutMs())).toBe(true);
    expect(d.timeoutMs()).toBeLessThanOrEqual(59_980);
    expect([0.2, 1e12, Infinity, undefined].map((timeoutMs) => deadline({ timeoutMs }).timeoutMs())).toEqual([
      1,
      99_999_999,
      99_999_999,
      undefined,
    ]);
  });

  test("the earliest limit applies", () => {
    const startDeadline = deadlineScope({ defaultTimeoutMs: 3 * 60_000, maxTimeoutMs: 9 * 60_000 });
    const [oneMinute, fiveMinutes] = [60_000, 5 * 60_000];
    const deadlines = [
      startDeadline(),
      startDeadline({ timeoutMs: fiveMinutes }),
      startDeadline({ parent: createParent(fiveMinutes) }),
      startDeadline({ parent: createParent(undefined) }),
      startDeadline({ timeoutMs: oneMinute, parent: createParent(fiveMinutes) }),
      startDeadline({ timeoutMs: fiveMinutes, parent: deadline({ timeoutMs: oneMinute }) }),
      startDeadline({ parent: createParent(1e7) }),
      startDeadline({ timeoutMs: 9 * 60_000 }),
      deadlineScope({ maxTimeoutMs: fiveMinutes })(),
    ];
    expect(deadlines.map(getRemainingMinutes)).toEqual([3, 5, 5, 3, 1, 1, 9, 9, 5]);
  });

  test.each([0, -1, -Infinity])(
    "%d has already expired, explicit or inherited, and no call is sent",
    (timeoutMs) => {
      for (const d of [
        deadline({ timeoutMs }),
        deadline({ parent: createParent(timeoutMs) }),
        deadline({ parent: deadline({ timeoutMs }) }),
      ]) {
        expect([d.expired, d.signal.aborted, d.timeoutMs()]).toEqual([true, true, 1]);
        expect(getThrown(() => d.callOptions())).toMatchObject(EXCEEDED);
      }
    },
  );

  test("2 ** 31 is still pending after 50 ms", async () => {
    using d = deadline({ timeoutMs: 2 ** 31 });
    const { signal } = d;
    await advanceTime(50);
    expect(signal.aborted).toBe(false);
  });

  test("an invalid timeout throws INVALID_TIMEOUT", () => {
    const startDeadline = deadlineScope({ maxTimeoutMs: 1000 });
    for (const timeoutMs of [NaN, "5", null, 5n] as any[]) {
      expect(getThrown(() => startDeadline({ timeoutMs }))).toMatchObject({
        code: "INVALID_TIMEOUT",
        message: "The timeout must be a number of milliseconds.",
      });
    }
    expect(getThrown(() => startDeadline({ timeoutMs: 1001 }))).toMatchObject({
      status: "invalid_argument",
      message: "The timeout must be at most 1000 ms.",
    });
    expect(() => startDeadline({ parent: createParent(NaN) })).toThrow("The timeout must be a number");
  });

  test("an invalid option of a scope is a TypeError", () => {
    const invalidOptions: any[] = [
      { maxTimeoutMs: NaN },
      { defaultTimeoutMs: "5" },
      { maxTimeoutMs: 1, defaultTimeoutMs: 2 },
      { onLateError: 1 },
      { signals: [1] },
    ];
    for (const options of invalidOptions) expect(() => deadlineScope(options)).toThrow(TypeError);
  });

  test("a scope's onLateError applies to all its deadlines, unless a run has its own", async () => {
    const lateErrors: unknown[] = [];
    const d = deadlineScope({ onLateError: (thrown) => lateErrors.push(["scope", thrown]) })();
    const task = () => new Promise((_, reject) => setTimeout(reject, 5, "late"));
    const runs = [
      d.run(task),
      d.run(task, { onLateError: (thrown) => lateErrors.push(["run", thrown]) }),
    ].map(getRejection);
    d.dispose();
    await Promise.all([...runs, advanceTime(10)]);
    expect(lateErrors).toEqual([
      ["scope", "late"],
      ["run", "late"],
    ]);
  });

  test("callOptions() returns a signal and the remaining time", async () => {
    expect(Object.keys(deadline().callOptions())).toEqual(["signal"]);
    const d = deadline({ timeoutMs: 200 });
    const { signal, timeoutMs } = d.callOptions();
    expect(timeoutMs).toBeLessThanOrEqual(200);
    await advanceTime(200);
    expect(toPublicError(signal.reason)).toMatchObject(EXCEEDED);

    const source = new AbortController();
    const aborted = deadline({ signal: source.signal }).callOptions().signal;
    source.abort("stop");
    expect(aborted.reason).toBe("stop");
  });

  test("run() settles as its callback does, and does not dispose", async () => {
    using d = deadline({ timeoutMs: 60_000 });
    expect(await d.run((signal) => signal)).toBe(d.signal);
    await expect(d.run(() => JSON.parse("{"))).rejects.toBeInstanceOf(SyntaxError);
    await expect(d.run(() => Promise.reject("no"))).rejects.toBe("no");
    expect(d.signal.aborted).toBe(false);
  });

  test("run() rejects at the deadline, and passes a late error to onLateError", async () => {
    const d = deadline({ timeoutMs: 100 });
    const lateErrors: unknown[] = [];
    const onLateError = (thrown: unknown) => lateErrors.push(thrown);
    const createLateFailure = (reason: () => unknown) => () =>
      new Promise((_, reject) => setTimeout(() => reject(reason()), 120));
    const abortFailures = [() => d.signal.reason, () => AbortSignal.abort().reason].map(createLateFailure);
    const runs = [neverSettle, createLateFailure(() => "late"), ...abortFailures].map((task) =>
      getRejection(d.run(task, { onLateError })),
    );
    await advanceTime(100);
    for (const reason of await Promise.all(runs)) expect(toPublicError(reason)).toMatchObject(EXCEEDED);
    await advanceTime(30);
    expect(lateErrors).toEqual(["late"]);

    const task = vi.fn<() => void>();
    await expect(d.run(task)).rejects.toMatchObject(EXCEEDED);
    expect(task).not.toHaveBeenCalled();
  });

  test("a library's late timeout reaches onLateError, and an error caused by the abort does not", async () => {
    const source = new AbortController();
    const d = deadline({ signal: source.signal });
    const lateErrors: unknown[] = [];
    const thrown = ["TimeoutError", "AbortError"].map((name, i) =>
      Object.assign(new Error("x", { cause: ["pool", "stop"][i] }), { name }),
    );
    const runs = thrown.map((failure) =>
      getRejection(
        d.run(() => new Promise((_, reject) => setTimeout(reject, 5, failure)), {
          onLateError: (error) => lateErrors.push(error),
        }),
      ),
    );
    source.abort("stop");
    await Promise.all([...runs, advanceTime(10)]);
    expect(lateErrors).toEqual([thrown[0]]);
  });

  test("without onLateError, a late error is logged and is not an unhandled rejection", async () => {
    const consoleError = vi.spyOn(console, "error").mockImplementation(() => {});
    const d = deadline();
    const run = getRejection(
      d.run(() => new Promise((_, reject) => setTimeout(reject, 5, new Error(SECRET)))),
    );
    d.dispose();
    await Promise.all([run, advanceTime(10)]);
    expect(consoleError.mock.calls).toEqual([
      [expect.stringMatching(/^wirefault: onLateError is missing or failed: Error\n +at /)],
    ]);
    expect(String(consoleError.mock.calls)).not.toContain(SECRET);
  });
});

describe("timers", () => {
  beforeEach(() => void vi.useFakeTimers());

  test("one above 2 ** 31 fires when it is due", () => {
    const { signal } = deadline({ timeoutMs: 2 ** 32 });
    vi.advanceTimersByTime(2 ** 32 - 1);
    expect(signal.aborted).toBe(false);
    vi.advanceTimersByTime(1);
    expect(signal.aborted).toBe(true);
  });

  test("one that fires early by performance.now() still expires the deadline", () => {
    const d = deadline({ timeoutMs: 100 });
    vi.spyOn(performance, "now").mockReturnValue(performance.now());
    const { signal } = d;
    vi.advanceTimersByTime(100);
    expect([signal.aborted, d.expired, d.timeoutMs()]).toEqual([true, true, 1]);
  });

  test("a jump of the wall clock changes nothing", () => {
    const d = deadline({ timeoutMs: 100 });
    vi.setSystemTime(Date.now() + 3_600_000);
    expect([d.expired, d.timeoutMs()]).toEqual([false, 100]);
  });

  test("a child is not limited by its parent's forwarding cap", () => {
    const child = deadline({ parent: deadline({ timeoutMs: 2e8 }) });
    vi.advanceTimersByTime(1.5e8);
    expect(child.expired).toBe(false);
  });

  test("none is left after disposal, and none is set without a limit", () => {
    const d = deadline({ timeoutMs: 100 });
    expect([deadline().signal.aborted, d.signal.aborted, vi.getTimerCount()]).toEqual([false, false, 1]);
    d.dispose();
    expect(vi.getTimerCount()).toBe(0);
  });
});

test.each<[string, (signal: AbortSignal, url: string) => Promise<unknown>]>([
  ["throwIfAborted", (signal) => once(signal, "abort").then(() => signal.throwIfAborted())],
  ["fetch", (signal, url) => fetch(url, { signal })],
  ["timers/promises", (signal) => realSleep(60_000, undefined, { signal })],
])("an expiry that surfaces through %s is DEADLINE_EXCEEDED, and is reported", async (_, waitForAbort) => {
  const unresponsiveServer = createServer();
  await once(unresponsiveServer.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => unresponsiveServer.close().closeAllConnections());
  const url = `http://127.0.0.1:${(unresponsiveServer.address() as any).port}`;
  const { reportedErrors, onError } = createReportRecorder();
  for (const createSignal of [
    () => deadline({ timeoutMs: 100 }).signal,
    () => deadline({ timeoutMs: 100 }).callOptions().signal,
  ]) {
    const thrown = await getRejection(waitForAbort(createSignal(), url));
    expect(toPublicError(thrown)).toMatchObject(EXCEEDED);
    expect(toResponse(thrown, { onError }).status).toBe(504);
  }
  expect(reportedErrors).toHaveLength(2);
});

test("a rethrown custom abort reason is not a late error", async () => {
  const source = new AbortController();
  const onLateError = vi.fn<() => void>();
  const run = deadline({ signal: source.signal }).run(
    (signal) => once(signal, "abort").then(() => signal.throwIfAborted()),
    { onLateError },
  );
  source.abort("stop");
  await expect(run).rejects.toBe("stop");
  await flushPromises();
  expect(onLateError).not.toHaveBeenCalled();
});

test("disposal after an unobserved expiry leaves it expired", async () => {
  const d = deadline({ timeoutMs: 1 });
  await realSleep(5);
  d.dispose();
  expect(d.expired).toBe(true);
});

test("an upstream call's timeout is accepted as a ConnectError", async () => {
  const d = deadline({ timeoutMs: 200 });
  const { signal } = d.callOptions();
  await once(signal, "abort");
  expect(ConnectError.from(signal.reason)).toBe(signal.reason);
  expect(signal.reason).toMatchObject({
    message: "[deadline_exceeded] the operation timed out",
    details: [],
    cause: d.signal.reason,
  });
  expect(signal.reason.findDetails()).toEqual([]);
});

test("a body that is read after disposal fails with a message that explains the fix", async () => {
  const url = await listen(createServer((_, response) => response.write("the start")));
  async function fetchResponse() {
    using d = deadline({ timeoutMs: 60_000 });
    return await fetch(url, d.callOptions());
  }
  const { message } = await getRejection((await fetchResponse()).body!.getReader().read());
  expect(message).toContain("Read the body inside `using`");
  expect(message).toContain("`return await`");
});
