// Runs an ArkType schema with a limit on its issues. ArkType has no option for that, so this overrides two members of
// its traversal class for one synchronous call. That is private API, read from ArkType 3.0.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { MAX_ISSUES } from "./create-violations.ts";

interface ArkType extends StandardSchemaV1 {
  readonly $: {
    type(definition: "unknown"): {
      narrow(predicate: (data: unknown, traversal: Traversal) => true): ArkType;
    };
  };
}

interface Traversal {
  readonly root: unknown;
  /** The number of issues in the current union branch, or else in the whole traversal. */
  readonly errN: number;
  readonly currentBranch: unknown;
  readonly errors: { readonly issues: readonly StandardSchemaV1.Issue[] };
  addError(this: Traversal, issue: unknown): unknown;
}

/** The prototype that declares `failFast`, for each scope. */
const prototypeCache = /* @__PURE__ */ new WeakMap<object, Traversal | null>();

export function isArkType(schema: StandardSchemaV1): schema is ArkType {
  return schema["~standard"].vendor === "arktype" && "$" in schema;
}

export function runArkType(schema: ArkType, input: unknown): ReturnType<StandardSchemaV1.Props["validate"]> {
  const prototype = getTraversalPrototype(schema);
  if (!prototype) return schema["~standard"].validate(input);
  const { failFast, addError } = Object.getOwnPropertyDescriptors(
    prototype as Traversal & { failFast: boolean },
  );
  let earlyResult: StandardSchemaV1.FailureResult | undefined;
  Object.defineProperties(prototype, {
    // This also limits a schema that a morph calls, whose failure the morph may handle.
    failFast: {
      get(this: Traversal): boolean {
        return failFast.get?.call(this) === true || this.errN >= MAX_ISSUES;
      },
    },
    // The loop over an array's morphs ignores `failFast`, so only an exception ends it.
    addError: {
      value(this: Traversal, issue: unknown): unknown {
        if (this.errN < MAX_ISSUES || this.currentBranch || this.root !== input)
          return addError.value?.call(this, issue);
        throw (earlyResult = { issues: this.errors.issues });
      },
    },
  });
  try {
    return schema["~standard"].validate(input);
  } catch (thrown) {
    if (earlyResult) return earlyResult;
    throw thrown;
  } finally {
    Object.defineProperties(prototype, { failFast, addError });
  }
}

function getTraversalPrototype({ $: scope }: ArkType): Traversal | null {
  let prototype = prototypeCache.get(scope);
  if (prototype === undefined) {
    const probe = scope.type("unknown").narrow((_, traversal) => ((prototype = traversal), true));
    void probe["~standard"].validate(undefined);
    while (prototype && !(Object.hasOwn(prototype, "failFast") && Object.hasOwn(prototype, "addError")))
      prototype = Object.getPrototypeOf(prototype) as Traversal | null;
    prototypeCache.set(scope, (prototype ??= null));
  }
  return prototype;
}
