import { expect, onTestFinished, test, vi } from "vitest";
import { deadline, deadlineScope, toPublicError } from "../index.ts";
import { getRejection, getThrown } from "../testing/errors.ts";

/** React Native's controller: its signal has no `reason` and no `throwIfAborted`, and `AbortSignal.any` rejects it. */
class LegacyAbortController {
  signal: any = Object.assign(new EventTarget(), { aborted: false });
  abort() {
    this.signal.aborted = true;
    this.signal.dispatchEvent(new Event("abort"));
  }
}

const neverSettle = () => new Promise(() => {});

test.each([
  ["its own", (signal: AbortSignal) => deadline({ signal })],
  ["its scope's", (signal: AbortSignal) => deadlineScope({ signals: [signal] })()],
])("a signal with no reason aborts a deadline, as %s", async (_, startDeadline) => {
  const controller = new LegacyAbortController();
  const pendingRun = startDeadline(controller.signal).run(neverSettle);
  controller.abort();
  expect((await getRejection(pendingRun)).name).toBe("AbortError");
  expect(getThrown(() => startDeadline(controller.signal).callOptions()).name).toBe("AbortError");
});

test("where every signal has no reason, an expiry is still DEADLINE_EXCEEDED", async () => {
  vi.stubGlobal("AbortController", LegacyAbortController);
  onTestFinished(() => void vi.unstubAllGlobals());
  const d = deadline({ timeoutMs: 1 });
  expect(toPublicError(await getRejection(d.run(neverSettle))).code).toBe("DEADLINE_EXCEEDED");
  expect(getThrown(() => d.callOptions()).code).toBe("DEADLINE_EXCEEDED");
});
