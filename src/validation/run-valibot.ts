// Runs a schema through valibot's `~run`, with a limit on its issues. That is private API, read from valibot 1.6.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import * as v from "valibot";
import { tryOrUndefined } from "../core/try-or-undefined.ts";
import { MAX_ISSUES } from "./create-violations.ts";
import { getSchemaNodes } from "./schema-nodes.ts";

type Issue = v.BaseIssue<unknown>;
type Union = v.UnionSchema<v.UnionOptions, undefined>;

const unionCache = /* @__PURE__ */ new WeakMap<object, Union[]>();

export function isValibot(schema: StandardSchemaV1): schema is v.GenericSchema {
  return schema["~standard"].vendor === "valibot" && "~run" in schema && !(schema as v.GenericSchema).async;
}

export function runValibot(
  schema: v.GenericSchema,
  value: unknown,
  abortEarly: boolean,
): StandardSchemaV1.Result<unknown> {
  const config = abortEarly
    ? v.getGlobalConfig({ abortEarly, abortPipeEarly: true })
    : createLimitingConfig();
  const dataset = schema["~run"]({ value }, config);
  if (!dataset.issues) return { value: dataset.value };
  // Grouping runs a union again, so it is left to the exhaustive run, whose input is small.
  const issues = abortEarly ? dataset.issues : dataset.issues.map((issue) => groupByBranch(issue, schema));
  return { issues } as StandardSchemaV1.FailureResult;
}

/** `toStandardJsonSchema` hides `~run`, so only the global config can stop its schema at the first issue. */
export function runWrappedValibot(
  schema: StandardSchemaV1,
  value: unknown,
): ReturnType<StandardSchemaV1["~standard"]["validate"]> {
  const { abortEarly } = v.getGlobalConfig();
  v.setGlobalConfig({ abortEarly: true });
  try {
    return schema["~standard"].validate(value);
  } finally {
    v.setGlobalConfig({ abortEarly });
  }
}

/** A config that turns `abortEarly` on after `MAX_ISSUES` issues. valibot reads `lang` once for each issue. */
function createLimitingConfig(): v.Config<Issue> {
  const { lang, message } = v.getGlobalConfig();
  let issueCount = 0;
  return {
    message,
    abortPipeEarly: true,
    // Only `v.config` and `v.message` read this, when they copy the config. A copy cannot count, so it aborts early.
    get isCopied() {
      return (issueCount = Infinity);
    },
    get abortEarly() {
      return issueCount >= MAX_ISSUES;
    },
    get lang() {
      issueCount++;
      return lang;
    },
  } as v.Config<Issue>;
}

/**
 * valibot flattens the issues of a union's branches into one array. This finds the union in `root` and runs each
 * branch again, to give `issue` an array for each branch, as zod does.
 */
function groupByBranch(issue: Issue, root: object): object {
  const { type, issues, expected, input } = issue;
  if (type !== "union" || !issues) return issue;
  const serialize = (all: readonly Issue[]): string =>
    all.map((each) => `${each.type} ${each.expected} ${each.path?.length}`).join();
  for (const union of getUnions(root)) {
    if (union.expects !== expected) continue;
    const config = createLimitingConfig();
    // Another union with the same `expects` may throw for this input, or find other issues.
    const branches = tryOrUndefined(() =>
      union.options.map((option): Issue[] => option["~run"]({ value: input }, config).issues ?? []),
    );
    if (branches && serialize(branches.flat()) === serialize(issues)) return { ...issue, issues: branches };
  }
  return issue;
}

function getUnions(root: object): Union[] {
  let unions = unionCache.get(root);
  if (!unions) {
    const nodes = (tryOrUndefined(() => getSchemaNodes(root)) ?? []).map(([node]) => node);
    unionCache.set(root, (unions = nodes.filter(({ type }) => type === "union") as unknown as Union[]));
  }
  return unions;
}
