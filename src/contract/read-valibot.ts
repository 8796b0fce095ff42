// Reads a valibot schema, which is plain data. Its converter to JSON Schema would add several kilobytes to every client.
import { type Alternative, IS_ASYNC, HAS_TRANSFORM, IS_RECORD, TOO_DEEP } from "./schema-reader.ts";

/** The members of valibot's schemas and actions that are read. */
export interface ValibotNode {
  readonly kind?: unknown;
  readonly type: string;
  readonly async?: unknown;
  readonly default?: unknown;
  readonly pipe?: readonly ValibotNode[];
  readonly entries?: Record<string, ValibotNode>;
  readonly item?: ValibotNode;
  readonly wrapped?: ValibotNode;
  readonly literal?: unknown;
  readonly options?: readonly unknown[];
  readonly requirement?: unknown;
}

export function readValibot(
  node: ValibotNode,
  reject: (diagnostic: string) => never,
): Alternative<ValibotNode>[] {
  if (node?.kind !== "schema") return [];
  const { type, wrapped, entries, options } = node;
  if (node.async) reject(IS_ASYNC);
  if ("fallback" in node || node.default !== undefined) reject(HAS_TRANSFORM);
  if (/record|rest/.test(type) && !/tuple/.test(type)) reject(IS_RECORD);
  if (type === "lazy") reject(TOO_DEEP);

  const checks = getPipeActions(node).flatMap((action) => {
    if (action.kind === "metadata" || action.type === "readonly") return [];
    if (/check|^(?:(?:every|some)_item|guard|custom|brand|flavor)$/.test(action.type)) return [undefined];
    return action.kind === "validation" ? describeCheck(action) : reject(HAS_TRANSFORM);
  });
  const members = type === "union" ? (options as ValibotNode[]) : wrapped && [wrapped];
  if (members) {
    const inner = members.flatMap((member) => readValibot(member, reject));
    // A wrapper such as `nullable` adds an alternative, and one such as `non_nullable` removes it.
    const emptyType = type.endsWith("nullish")
      ? /null|undefined/
      : type.endsWith("nullable")
        ? /null/
        : /undefined/;
    const alternatives = type.startsWith("non_")
      ? inner.filter((member) => !emptyType.test(member.type))
      : [...inner, ...(wrapped ? [{ type: emptyType.test("null") ? "null" : "undefined", checks: [] }] : [])];
    return alternatives.map((member) => ({ ...member, checks: [...member.checks, ...checks] }));
  }
  if (/^(?:literal|picklist|enum)$/.test(type))
    return [{ type: "picklist", checks, options: options ?? [node.literal] }];
  // valibot allows a missing key only if the key's outermost schema is optional.
  const keys = Object.entries(entries ?? {}).map(
    ([name, value]) => [name, value, /^(?:exact_)?optional|^nullish/.test(value?.type)] as const,
  );
  return [entries ? { type: "struct", checks, keys } : { type, checks, items: node.item }];
}

/** The actions in `pipe` after its schema, which may itself be a pipe. */
function getPipeActions({ pipe }: ValibotNode): ValibotNode[] {
  return pipe ? [...getPipeActions(pipe[0] as ValibotNode), ...pipe.slice(1)] : [];
}

/** A check as a string. Omits valibot's built-in patterns, such as `uuid`'s, which change between releases. */
function describeCheck({ type, requirement }: ValibotNode): string {
  if (type === "regex" || type === "hash") return `${type}(${requirement as string})`;
  const isSerializable =
    typeof requirement === "object" ? Array.isArray(requirement) : typeof requirement !== "function";
  return isSerializable && requirement !== undefined ? `${type}(${JSON.stringify(requirement)})` : type;
}
