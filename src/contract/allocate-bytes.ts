// Shares a byte limit among several strings.
import { truncateUtf8, exceedsByteLimit } from "../values/utf8.ts";

/** Marks a truncated string or an absent value. It takes 3 bytes, the same as the shortest placeholder. */
export const ELLIPSIS = "…";

/** The largest cap for which the capped `sizes` sum to at most `budget`. Only the longest values shrink, equally. */
export function allocateBytes(sizes: readonly number[], budget: number): number {
  let remainingBytes = budget;
  let remainingCount = sizes.length;
  for (const size of sizes.toSorted((a, b) => a - b)) {
    if (size * remainingCount > remainingBytes) return Math.floor(remainingBytes / remainingCount);
    remainingBytes -= size;
    remainingCount -= 1;
  }
  return budget;
}

/** Truncates `text` to `cap` bytes. A truncated result ends in an ellipsis if `cap` is at least 3. */
export function truncateWithEllipsis(text: string, cap: number): string {
  if (!exceedsByteLimit(text, cap)) return text;
  return cap < 3 ? "" : truncateUtf8(text, cap - 3) + ELLIPSIS;
}
