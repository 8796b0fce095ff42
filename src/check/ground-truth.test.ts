import { expect, test } from "vitest";
import { expectListsToMatchResponses } from "../testing/check/compare-with-apps.ts";
import { APP_FRAMEWORKS } from "../testing/check/generate-apps.ts";
import { compareWithGroundTruth } from "../testing/check/compare-with-ground-truth.ts";

test("the command finds every code that escapes when a generated program is run down every path", () => {
  const { misses, falseFindings, findings, unfollowed } = compareWithGroundTruth(0, 200);
  expect({ misses, unfollowed }).toEqual({ misses: [], unfollowed: 0 });
  expect(findings).toBeGreaterThan(100);
  expect(falseFindings).toEqual([]);
});

test.each(APP_FRAMEWORKS)(
  "after --fix, each route of a generated %s app lists exactly what it sends",
  (framework) => {
    expectListsToMatchResponses(framework, 0, 12);
  },
);
