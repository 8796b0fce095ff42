// Interns terms, and composes the environments of closures.
import { getOrCreate } from "../memoize.ts";
import type { Call, ClassSummary, FunctionSummary, ObjectLiteral } from "../summaries/summary.ts";
import {
  type BoundCall,
  type Environment,
  fromTerm,
  type FunctionTerm,
  type ObjectTerm,
  type Self,
  type Step,
  type SymbolicTerm,
  type Value,
} from "./value.ts";

/** A binding that nests more calls than this becomes global, which keeps the number of terms finite. */
const MAX_ENVIRONMENT_DEPTH = 3;

function getDepth(environment: Environment): number {
  return typeof environment === "object" ? environment.depth : 0;
}

export function findBinding(
  environment: Environment,
  owner: FunctionSummary,
): BoundCall | "global" | undefined {
  let current = environment;
  while (typeof current === "object" && current.owner !== owner) current = current.next;
  return typeof current === "object" ? current.binding : current;
}

export class TermTable {
  readonly #root = new Map<unknown, unknown>();

  /** Returns the one object for `keys`. Key lists with the same first item must have the same length. */
  intern<Item>(keys: readonly unknown[], create: () => Item): Item {
    let map = this.#root;
    for (let i = 0; i < keys.length - 1; i++) map = getOrCreate(map, keys[i], () => new Map()) as typeof map;
    return getOrCreate(map, keys.at(-1), create) as Item;
  }

  getClosure(summary: FunctionSummary, self: Self, environment?: Environment): FunctionTerm;
  getClosure(
    summary: FunctionSummary | ObjectLiteral,
    self: Self,
    environment?: Environment,
  ): FunctionTerm | ObjectTerm;
  getClosure(summary: FunctionSummary | ObjectLiteral, self: Self, environment?: Environment): object {
    return this.intern(["closure", self, environment, summary], () => ({
      kind: summary.kind,
      summary,
      self,
      environment,
    }));
  }

  getClassValue(kind: "class" | "instance", summary: ClassSummary): Value {
    return this.intern([kind, summary], () => fromTerm({ kind, summary }));
  }

  bindCall(call: Call, self: Self, environment?: Environment): BoundCall {
    return this.intern(["call", self, environment, call], () => ({ call, self, environment }));
  }

  getStepTerm(step: Step, operand: SymbolicTerm): SymbolicTerm {
    const depth = operand.kind === "step" ? operand.depth + 1 : 1;
    return this.intern(["step", operand, step], () => ({ kind: "step", step, operand, depth }));
  }

  extend(next: Environment, owner: FunctionSummary, binding: BoundCall | "global"): Environment {
    const bindingDepth = binding === "global" ? 0 : getDepth(binding.environment) + 1;
    const depth = Math.max(bindingDepth, getDepth(next));
    return this.intern(["environment", next, owner, binding], () => ({ owner, binding, next, depth }));
  }

  /** Returns the environment of code inside `owner`, after the substitution `outer` is applied to it. */
  #compose(owner: FunctionSummary | undefined, inner: Environment, outer: Environment): Environment {
    if (!owner?.parent) return undefined;
    const next = this.#compose(owner.parent, inner, outer);
    if (owner.parameters.length === 0) return next;
    const existing = findBinding(inner, owner);
    const binding =
      typeof existing === "object"
        ? this.rebindCall(existing, outer)
        : (existing ?? findBinding(outer, owner));
    if (!binding) return next;
    const isTooDeep = binding !== "global" && getDepth(binding.environment) >= MAX_ENVIRONMENT_DEPTH;
    return this.extend(next, owner, isTooDeep ? "global" : binding);
  }

  rebindCall(bound: BoundCall, outer: Environment): BoundCall {
    const { call, self, environment } = bound;
    const isClosed = call.args.every(
      ({ kind }) => kind === "literal" || kind === "nothing" || kind === "marker",
    );
    return isClosed ? bound : this.bindCall(call, self, this.#compose(call.owner, environment, outer));
  }

  rebindClosure(term: FunctionTerm | ObjectTerm, outer: Environment): FunctionTerm | ObjectTerm {
    const owner = term.kind === "function" ? term.summary.parent : term.summary.owner;
    const environment = this.#compose(owner, term.environment, outer);
    return environment === term.environment ? term : this.getClosure(term.summary, term.self, environment);
  }
}
