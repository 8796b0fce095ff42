// Runs a schema so that a large invalid payload is cheap to reject, and a small one reports every invalid field.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { isArkType, runArkType } from "./run-arktype.ts";
import { isValibot, runValibot, runWrappedValibot } from "./run-valibot.ts";
import { isZod, runZod } from "./run-zod.ts";

export type Result = StandardSchemaV1.Result<unknown>;

/** Above either limit, valibot and zod stop at the first issue. Depth matters because nested unions try every branch. */
const MAX_VALUES = 1000;
const MAX_DEPTH = 6;
/** A payload with fewer levels cannot overflow the stack, unless the schema itself recurses infinitely. */
const SAFE_DEPTH = 64;
/** Input of at most this many values and characters cannot have enough issues to matter, even if a string expands. */
const MAX_UNLIMITED_SIZE = 200;
/** A wrapped valibot schema has all its issues or only the first. It has all for input of at most this size. */
const MAX_WRAPPED_SIZE = 10_000;

export function runSchema(
  schema: StandardSchemaV1,
  input: unknown,
  needsMessages: boolean,
): Result | Promise<Result> {
  if (isValibot(schema))
    return runWithEarlyAbort(input, (abortEarly) => runValibot(schema, input, abortEarly));
  const limitIssues = getRemainingBudget(input, MAX_UNLIMITED_SIZE, MAX_DEPTH, 1) < 0;
  if (isZod(schema))
    return runWithEarlyAbort(input, (abortEarly) =>
      runZod(schema, input, { abortEarly, needsMessages, limitIssues }),
    );
  if (
    schema["~standard"].vendor === "valibot" &&
    getRemainingBudget(input, MAX_WRAPPED_SIZE, MAX_DEPTH, 1) < 0
  )
    return runWrappedValibot(schema, input);
  return limitIssues && isArkType(schema) ? runArkType(schema, input) : schema["~standard"].validate(input);
}

function runWithEarlyAbort(input: unknown, run: (abortEarly: boolean) => Result): Result {
  const earlyResult = run(true);
  if (!earlyResult.issues || getRemainingBudget(input, MAX_VALUES, MAX_DEPTH) < 0) return earlyResult;
  try {
    const fullResult = run(false);
    return fullResult.issues ? fullResult : earlyResult;
  } catch {
    // A later check depended on one that failed. The payload is invalid in either case.
    return earlyResult;
  }
}

/** True if `input` is deep enough to overflow the stack in a recursive schema. */
export function exceedsSafeDepth(input: unknown): boolean {
  return getRemainingBudget(input, Number.MAX_SAFE_INTEGER, SAFE_DEPTH) < 0;
}

/**
 * Returns `budget` minus the size of `input`, which is 1 for each value and `characterCost` for each character of a
 * string. Negative if `input` exceeds `budget` or `depth`.
 */
function getRemainingBudget(input: unknown, budget: number, depth: number, characterCost = 0): number {
  let remaining = budget - 1;
  if (typeof input === "string") return remaining - input.length * characterCost;
  if (typeof input !== "object" || input === null || ArrayBuffer.isView(input)) return remaining;
  const values: unknown[] = Array.isArray(input) ? input : Object.values(input);
  if (depth === 0 || values.length > remaining) return -1;
  for (let i = 0; i < values.length && remaining >= 0; i++)
    remaining = getRemainingBudget(values[i], remaining, depth - 1, characterCost);
  return remaining;
}
