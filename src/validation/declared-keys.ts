// An issue's path mixes schema keys with keys from the input, as in a record, and Standard Schema does not
// distinguish them. A key is therefore exposed to the client only if the schema declares it.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { isObject } from "../core/foreign-error.ts";
import { getSchemaNodes } from "./schema-nodes.ts";
import { tryOrUndefined } from "../core/try-or-undefined.ts";

const cache = /* @__PURE__ */ new WeakMap<object, ReadonlySet<unknown>>();

/** Returns the keys declared at any depth of `schema`: a Standard Schema, or an object that contains JSON Schemas. */
export function getDeclaredKeys(schema: object): ReadonlySet<unknown> {
  let keys = cache.get(schema);
  if (!keys) cache.set(schema, (keys = tryOrUndefined(() => findKeys(schema)) ?? new Set()));
  return keys;
}

export function getPathKeys(issue: StandardSchemaV1.Issue): unknown[] {
  return Array.from(issue.path ?? [], (segment) => (isObject(segment) ? segment.key : segment));
}

function findKeys(schema: object): Set<unknown> {
  const standard = (schema as Partial<StandardSchemaV1>)["~standard"];
  if (!standard || "~run" in schema || standard.vendor === "zod") return collectFieldKeys(schema);
  const { jsonSchema } = standard as { jsonSchema?: { input(options: object): unknown } };
  const converted = tryOrUndefined(() => jsonSchema?.input({ target: "draft-2020-12" }));
  if (converted) return collectFieldKeys(converted);
  // The issue paths for an empty object cannot contain keys from any input.
  const result = standard.validate({});
  return new Set("issues" in result ? result.issues?.flatMap(getPathKeys) : []);
}

/** Returns the keys of every valibot `entries`, zod `shape` and JSON Schema `properties` reachable from `root`. */
function collectFieldKeys(root: unknown): Set<unknown> {
  return new Set(getSchemaNodes(root).flatMap(([, fields]) => Object.keys(fields ?? {})));
}
