// zod has no limit on its issues: even with `abortEarly`, it continues after a failed check and through a record.
// This wraps the `run` of each container for one synchronous call. That is private API, read from zod 4.7.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { MAX_ISSUES } from "./create-violations.ts";

type ZodIssue = StandardSchemaV1.Issue & { readonly code?: string };

export interface ZodPayload {
  readonly value: unknown;
  readonly issues: ZodIssue[];
  aborted?: boolean;
}

export interface ZodInternals {
  readonly def?: { readonly type?: string; readonly check?: string; readonly transform?: unknown };
  run(this: void, payload: ZodPayload, context: object): ZodPayload | Promise<unknown>;
}

const CONTAINER = /^(?:array|tuple|object|record|map|set)$/;
/** An issue is pushed once for each container around it, so this allows about `MAX_ISSUES` of them. */
const MAX_PUSHES = MAX_ISSUES * 5;
const LIMIT_REACHED = /* @__PURE__ */ Symbol("wirefault.issueLimit");

/**
 * Calls `parse`. After `MAX_PUSHES`, each container among `nodes` fails at its first issue. It would have failed
 * anyway, so a union or a `catch` around it has the same result.
 */
export function limitZodIssues<T>(nodes: readonly ZodInternals[], parse: () => T): T {
  // An intersection discards an issue about a key if its other side accepts that key.
  const discardable =
    nodes.some(({ def }) => def?.type === "intersection") && /^(?:invalid_key|unrecognized_keys)$/;
  let pushCount = 0;

  function pushIssue(this: ZodIssue[], ...issues: ZodIssue[]): number {
    for (const issue of issues) {
      this[this.length] = issue;
      if (!(discardable && discardable.test(issue.code ?? "")) && ++pushCount > MAX_PUSHES)
        throw LIMIT_REACHED;
    }
    return this.length;
  }

  function wrapRun(run: ZodInternals["run"]): ZodInternals["run"] {
    return (payload, context) => {
      const issues: Partial<ZodIssue[]> = payload.issues;
      // A pipe inside a container may pass the same array to another container.
      const isOwner = issues.push !== pushIssue;
      issues.push = pushIssue;
      try {
        return run(payload, context);
      } catch (thrown) {
        if (thrown !== LIMIT_REACHED) throw thrown;
        payload.aborted = true;
        return payload;
      } finally {
        if (isOwner) Reflect.deleteProperty(issues, "push");
      }
    };
  }

  const originals = nodes
    .filter(({ def }) => CONTAINER.test(def?.type ?? ""))
    .map((node) => [node, node.run] as const);
  for (const [node, run] of originals) node.run = wrapRun(run);
  try {
    return parse();
  } finally {
    for (const [node, run] of originals) node.run = run;
  }
}
