import { expect, test } from "vitest";
import { expectListsToMatchResponses } from "../testing/check/compare-with-apps.ts";
import { APP_FRAMEWORKS } from "../testing/check/generate-apps.ts";
import { compareWithGroundTruth } from "../testing/check/compare-with-ground-truth.ts";

const OPERATIONS = 500;

test.each(Array.from({ length: 20 }, (_, i) => 100 + i))(
  "seed %i has no miss and no false finding",
  (seed) => {
    const { misses, falseFindings, unfollowed } = compareWithGroundTruth(seed, OPERATIONS);
    expect({ misses, unfollowed }).toEqual({ misses: [], unfollowed: 0 });
    expect(falseFindings).toEqual([]);
  },
);

test.each(APP_FRAMEWORKS.flatMap((framework) => [1, 2, 3].map((seed) => [framework, seed] as const)))(
  "after --fix, each route of the %s app of seed %i lists exactly what it sends",
  (framework, seed) => {
    expectListsToMatchResponses(framework, seed, 20);
  },
);
