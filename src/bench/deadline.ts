import { createDeadlineSignal, createLinkedAbortController } from "@connectrpc/connect/protocol";
import { anySignal } from "any-signal";
import { deadlineScope } from "wirefault";
import { compare, createArray } from "./measure.ts";

const timeouts = createArray(100, (i) => 30_000 + i * 7);
const createParentSignal = (): AbortSignal => new AbortController().signal;
const [connectParent, anySignalParent, timerParent] = [
  createParentSignal(),
  createParentSignal(),
  createParentSignal(),
];
const combinedSignal = AbortSignal.any([createParentSignal()]);
const startDeadline = deadlineScope({ signals: [createParentSignal()] });

const peers = {
  // What Connect's createHandlerContext does for each call.
  Connect(timeoutMs: number): unknown {
    const timeout = createDeadlineSignal(timeoutMs);
    const linked = createLinkedAbortController(timeout.signal, connectParent);
    timeout.cleanup();
    linked.abort();
    return linked.signal;
  },
  "any-signal with a timer"(timeoutMs: number): unknown {
    const timeout = new AbortController();
    const timer = setTimeout(() => timeout.abort(), timeoutMs);
    const signal = anySignal([timerParent, timeout.signal]);
    clearTimeout(timer);
    signal.clear();
    return signal;
  },
  // Less work than a deadline: no timer, and no abort at the end.
  "any-signal alone"(): unknown {
    const signal = anySignal([anySignalParent]);
    signal.clear();
    return signal;
  },
};

await compare("create and dispose, signal read", timeouts, {
  wirefault(timeoutMs) {
    const requestDeadline = startDeadline({ timeoutMs });
    const { signal } = requestDeadline;
    requestDeadline.dispose();
    return signal;
  },
  ...peers,
  // The lower bound for any implementation that has a signal, a timer and a parent, and aborts on disposal.
  "platform primitives"(timeoutMs) {
    const controller = new AbortController();
    const abort = (): void => controller.abort(timeoutMs);
    combinedSignal.addEventListener("abort", abort);
    clearTimeout(setTimeout(abort, timeoutMs));
    combinedSignal.removeEventListener("abort", abort);
    abort();
    return controller.signal;
  },
});

await compare("create and dispose, signal unread", timeouts, {
  wirefault(timeoutMs) {
    const requestDeadline = startDeadline({ timeoutMs });
    requestDeadline.dispose();
    return requestDeadline;
  },
  ...peers,
});
