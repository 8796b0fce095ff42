import { type ForeignError, isObject } from "../core/foreign-error.ts";
import { tryOrUndefined } from "../core/try-or-undefined.ts";

/** A lazy schema or a getter may create a new schema on every call, so the graph can be infinite. */
const MAX_NODES = 20_000;
/** zod later recurses through every schema that a getter created, so the traversal must not create a long chain. */
const MAX_DEPTH = 100;

/** Traverses a schema of any library. Returns each object reachable from `root`, with its field map if any. */
export function getSchemaNodes(root: unknown): [node: ForeignError, fields: object | undefined][] {
  const result: [ForeignError, object | undefined][] = [];
  const depthByNode = new Map<unknown, number>([[root, 0]]);
  for (const [node, depth] of depthByNode) {
    if (!isObject(node)) continue;
    const fields = getFields(node);
    result.push([node, fields]);
    // The field map is not visited as a node, because it may itself have a field named `entries`.
    const children = [...Object.values(fields ?? {}), ...getOtherValues(node, fields)];
    if (typeof node.getter === "function") children.push(tryOrUndefined(node.getter as () => unknown));
    // zod parses with the schema that it cached from the getter.
    if (node.type === "lazy" && node._zod)
      children.push(tryOrUndefined(() => (node._zod as ForeignError).innerType));
    if (depthByNode.size >= MAX_NODES || depth === MAX_DEPTH) continue;
    for (const child of children) if (!depthByNode.has(child)) depthByNode.set(child, depth + 1);
  }
  return result;
}

/** Returns valibot's `entries`, zod's `shape` or JSON Schema's `properties`. */
function getFields({ entries, shape, properties }: ForeignError): object | undefined {
  const fields = entries ?? shape ?? properties;
  return isObject(fields) ? fields : undefined;
}

function getOtherValues(node: object, fields: unknown): unknown[] {
  // Skip defaults: they are values, not schemas, and may be recomputed on each access.
  return Object.keys(node)
    .filter((key) => !key.startsWith("default"))
    .map((key) => (node as Record<string, unknown>)[key])
    .filter((value) => value !== fields);
}
