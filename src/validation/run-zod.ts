// Runs a schema through zod's `_zod.run`, because `~standard.validate` cannot abort early, and turns a throw into a
// promise. That is private API, read from zod 4.7.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { assertNotPromise } from "../core/thenable.ts";
import { tryOrUndefined } from "../core/try-or-undefined.ts";
import { limitZodIssues, type ZodInternals, type ZodPayload } from "./limit-zod-issues.ts";
import { getSchemaNodes } from "./schema-nodes.ts";

interface ZodSchema extends StandardSchemaV1 {
  safeParse(input: unknown, options: object): { data?: unknown; error?: StandardSchemaV1.FailureResult };
  readonly _zod?: ZodInternals;
}

interface ZodTraits {
  /** The schema calls an application function, which may be asynchronous. */
  readonly hasFunction: boolean;
  readonly nodes: readonly ZodInternals[];
}

interface RunOptions {
  readonly abortEarly: boolean;
  readonly needsMessages: boolean;
  readonly limitIssues: boolean;
}

const cache = /* @__PURE__ */ new WeakMap<object, ZodTraits>();

export function isZod(schema: StandardSchemaV1): schema is ZodSchema {
  return schema["~standard"].vendor === "zod" && "safeParse" in schema;
}

export function runZod(
  schema: ZodSchema,
  input: unknown,
  options: RunOptions,
): StandardSchemaV1.Result<unknown> {
  const { abortEarly, needsMessages, limitIssues } = options;
  const { hasFunction, nodes } = getZodTraits(schema);
  const run = <T>(parse: () => T): T => (limitIssues ? limitZodIssues(nodes, parse) : parse());
  // A synchronous run is faster, but drops an asynchronous check's promise, whose rejection terminates the process.
  const raw = run(() => schema._zod?.run({ value: input, issues: [] }, { async: hasFunction, abortEarly }));
  assertNotPromise<ZodPayload | undefined>(raw, "the schema is asynchronous");
  if (raw?.issues.length === 0) return { value: raw.value };
  if (raw && !needsMessages) return { issues: raw.issues };
  const { error, data } = run(() => schema.safeParse(input, { abortEarly }));
  return error ? { issues: error.issues } : { value: data };
}

function getZodTraits(schema: object): ZodTraits {
  let traits = cache.get(schema);
  if (!traits) {
    const all = tryOrUndefined(() => getSchemaNodes(schema)) ?? [];
    const nodes = all.flatMap(([node]) => (node as Partial<ZodSchema>)._zod ?? []);
    traits = { nodes, hasFunction: nodes.some(({ def }) => def?.check === "custom" || def?.transform) };
    cache.set(schema, traits);
  }
  return traits;
}
