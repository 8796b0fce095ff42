import type { ProgressListener } from "../compiler/workspace.ts";

/** A run that ends sooner than this shows no progress. */
const DELAY_MS = 1000;
const INTERVAL_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Runs `task`, and shows its activity on one line if standard error is a terminal. */
export function runWithProgress<Result>(task: (onProgress: ProgressListener) => Result): Result {
  let lastShownMs = 0;
  try {
    return task((activity) => {
      const now = performance.now();
      if (!process.stderr.isTTY || now < DELAY_MS || now < lastShownMs + INTERVAL_MS) return;
      lastShownMs = now;
      process.stderr.write(`${CLEAR_LINE}${activity} (${Math.floor(now / 1000)} s)`);
    });
  } finally {
    if (lastShownMs > 0) process.stderr.write(CLEAR_LINE);
  }
}
