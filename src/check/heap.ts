import { getHeapSpaceStatistics, getHeapStatistics } from "node:v8";
import { UsageError } from "./usage-error.ts";

const MAX_HEAP_SHARE = 0.7;

/** V8's own figure includes the young generation, which is a large part of a small heap. */
function getOldSpaceLimit(): number {
  const options = [process.env.NODE_OPTIONS, ...process.execArgv].join(" ");
  const megabytes = [...options.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
  return megabytes ? Number(megabytes) * 2 ** 20 : getHeapStatistics().heap_size_limit;
}

/** Throws before the heap is exhausted, which would abort the process with no explanation. */
export function assertHeapAvailable(): void {
  const oldSpaces = getHeapSpaceStatistics().filter(({ space_name: name }) => !name.startsWith("new_"));
  if (oldSpaces.reduce((sum, space) => sum + space.space_used_size, 0) > getOldSpaceLimit() * MAX_HEAP_SHARE)
    throw new UsageError(
      "the analysis has used 70% of the heap. Raise --max-old-space-size in NODE_OPTIONS.",
    );
}
