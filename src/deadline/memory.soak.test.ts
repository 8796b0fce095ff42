import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

test("a million deadlines, 10,000 alive at once and each with a listener, retain under 2 MB", () => {
  // In a process of its own, so that the heap holds nothing else.
  const script = `
    import { setImmediate as nextTurn } from "node:timers/promises";
    import { deadlineScope } from "wirefault";
    const warnings = [];
    process.on("warning", (warning) => warnings.push(warning.name));
    const measureHeap = async () => { for (let i = 0; i < 3; i++) { await nextTurn(); gc(); } return process.memoryUsage().heapUsed; };
    const shutdown = new AbortController();
    const startDeadline = deadlineScope({ signals: [shutdown.signal], defaultTimeoutMs: 600_000 });
    const before = await measureHeap();
    const alive = [];
    let abortCount = 0;
    for (let i = 0; i < 1_000_000; i++) {
      alive[i % 10_000]?.dispose();
      (alive[i % 10_000] = startDeadline()).signal.addEventListener("abort", () => abortCount++);
      if (i % 10_000 === 0) await nextTurn();
    }
    alive.splice(0).forEach((d) => d.dispose());
    const retained = (await measureHeap()) - before;
    shutdown.abort();
    console.log(JSON.stringify({ retained, abortCount, warnings, isStillSubscribed: startDeadline().signal.aborted }));`;
  const output = execFileSync(process.execPath, ["--expose-gc", "--input-type=module", "-e", script], {
    encoding: "utf8",
  });
  const { retained, ...rest } = JSON.parse(output);
  console.log(`Node ${process.versions.node} retained ${Math.round(retained / 1000)} kB`);
  expect(rest).toEqual({ abortCount: 1_000_000, warnings: [], isStillSubscribed: true });
  expect(retained).toBeLessThan(2_000_000);
});
