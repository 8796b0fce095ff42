// The state of summarizing one file: the current function, scope and guard.
import type { Node, SourceFile, SyntaxKind } from "typescript/ast";
import type { Compiler } from "../compiler/load-compiler.ts";
import { NOTHING } from "./expressions.ts";
import type {
  Call,
  Expression,
  FileSummary,
  FunctionSummary,
  Guard,
  IgnoreComment,
  Reference,
  Site,
  Variable,
} from "./summary.ts";

/** Summarizes one kind of node. `name` is that of the variable or property that receives its value. */
export type Visitors = Partial<
  Record<SyntaxKind, (builder: Builder, node: never, name?: string) => Expression | void>
>;

interface Scope {
  readonly outer: Scope | undefined;
  readonly owner: FunctionSummary;
  variables?: Map<string, Variable>;
}

type FunctionTraits = Pick<FunctionSummary, "name" | "thisOwner" | "isStatic" | "isAsync" | "isGenerator">;

const IGNORE_COMMENT = /^([ \t]*)\/\/[ \t]*wirefault-ignore\b:?(.*)/;

export class Builder {
  readonly ts: Compiler;
  readonly file: FileSummary;
  /** The node of each site. */
  readonly nodes: Node[] = [];
  owner: FunctionSummary;
  /** The effects of the innermost `try` block that has a `catch`, or else of the function. */
  effects: Expression[];
  guard: Guard | undefined;
  /** The exports of the module or namespace whose statements are being summarized. */
  exports: Map<string, Expression>;
  #scope: Scope;
  readonly #source: SourceFile;
  readonly #visitors: Visitors;
  readonly #references: [Reference, Scope][] = [];
  readonly #deferred: (() => void)[] = [];

  constructor(ts: Compiler, source: SourceFile, visitors: Visitors) {
    this.ts = ts;
    this.#source = source;
    this.#visitors = visitors;
    const path = source.fileName;
    const traits = {
      name: undefined,
      thisOwner: undefined,
      isStatic: false,
      isAsync: false,
      isGenerator: false,
    };
    this.owner = createFunctionSummary({ file: path, index: this.nodes.push(source) - 1 }, undefined, traits);
    this.effects = this.owner.effects;
    this.exports = new Map();
    this.#scope = { outer: undefined, owner: this.owner };
    this.file = {
      path,
      topLevel: this.owner,
      isScript: !source.externalModuleIndicator,
      exports: this.exports,
      reexports: [],
      specifiers: new Map(),
      namespaceImports: [],
      classes: [],
      members: [],
      calls: [],
      additions: [],
      spreadNames: new Set(),
      writtenNames: new Set(),
      ignoreComments: findIgnoreComments(path, source.text),
      opaqueRanges: [],
    };
  }

  readonly #visitChild = (node: Node): void => void this.visit(node);

  /** Records the effects of `node`, and returns its value. */
  visit(node: Node | undefined, name?: string): Expression {
    if (!node) return NOTHING;
    const visitor = this.#visitors[node.kind];
    if (visitor) return visitor(this, node as never, name) ?? NOTHING;
    if (!this.ts.isTypeNode(node)) this.visitChildren(node);
    return NOTHING;
  }

  visitChildren(node: Node): void {
    node.forEachChild(this.#visitChild);
  }

  createSite(node: Node): Site {
    return { file: this.file.path, index: this.nodes.push(node) - 1 };
  }

  addEffect(effect: Expression): void {
    if (effect !== NOTHING) this.effects.push(effect);
  }

  addCall(call: Call): Call {
    this.owner.calls.push(call);
    this.effects.push({ kind: "outcome", outcome: "thrown", call });
    return call;
  }

  addGuard(condition: Expression, expected: boolean): void {
    if (condition !== NOTHING) this.guard = { condition, expected, outer: this.guard };
  }

  /** Runs `visit` where `condition` has the truth value `expected`. */
  runGuarded<T>(condition: Expression, expected: boolean, visit: () => T): T {
    const { guard } = this;
    this.addGuard(condition, expected);
    const result = visit();
    this.guard = guard;
    return result;
  }

  runInScope(visit: () => void): void {
    const [outer, guard] = [this.#scope, this.guard];
    this.#scope = { outer, owner: this.owner };
    visit();
    this.#scope = outer;
    this.guard = guard;
  }

  createFunction(node: Node, traits: FunctionTraits): FunctionSummary {
    return createFunctionSummary(this.createSite(node), this.owner, traits);
  }

  runInFunction(summary: FunctionSummary, visit: () => void): void {
    const { owner, effects } = this;
    this.owner = summary;
    this.effects = summary.effects;
    this.runInScope(visit);
    this.owner = owner;
    this.effects = effects;
  }

  /** @param isHoisted Declares it in the outermost scope of the function, as `var` does. */
  declare(name: string, isHoisted = false): Variable {
    let scope = this.#scope;
    while (isHoisted && scope.outer?.owner === this.owner) scope = scope.outer;
    const variable = scope.variables?.get(name) ?? {
      name,
      owner: this.owner,
      values: [],
      isReassigned: false,
    };
    (scope.variables ??= new Map()).set(name, variable);
    if (this.file.isScript && !scope.outer) this.exports.set(name, this.createReference(this.#source, name));
    return variable;
  }

  createReference(node: Node, name: string): Reference {
    const site = this.createSite(node);
    const reference: Reference = { kind: "reference", site, name, guard: this.guard, variable: undefined };
    this.#references.push([reference, this.#scope]);
    return reference;
  }

  /** Runs `callback` once every reference is resolved. A name may be used before its declaration. */
  defer(callback: () => void): void {
    this.#deferred.push(callback);
  }

  finish(): void {
    for (const [reference, innermost] of this.#references)
      for (let scope: Scope | undefined = innermost; scope && !reference.variable; scope = scope.outer)
        reference.variable = scope.variables?.get(reference.name);
    for (const callback of this.#deferred) callback();
  }

  /** Returns the ignore comment on the line above the start of `node`. */
  getIgnoreComment(node: Node): IgnoreComment | undefined {
    const { ignoreComments } = this.file;
    if (ignoreComments.length === 0) return undefined;
    // The compiler counts lines from 0, and a comment from 1.
    const { line } = this.#source.getLineAndCharacterOfPosition(node.getStart());
    return ignoreComments.find((comment) => comment.line === line);
  }
}

function createFunctionSummary(
  site: Site,
  parent: FunctionSummary | undefined,
  traits: FunctionTraits,
): FunctionSummary {
  const { name, thisOwner, isStatic, isAsync, isGenerator } = traits;
  const lists = { parameters: [], effects: [], calls: [], storedReferences: [], returns: [] };
  return { kind: "function", site, name, parent, thisOwner, isStatic, isAsync, isGenerator, ...lists };
}

function findIgnoreComments(file: string, text: string): IgnoreComment[] {
  if (!text.includes("wirefault-ignore")) return [];
  return text.split(/\r\n|[\n\r\u2028\u2029]/).flatMap((content, i) => {
    const [, indentation, reason = ""] = IGNORE_COMMENT.exec(content) ?? [];
    return indentation === undefined
      ? []
      : { file, line: i + 1, column: indentation.length + 1, hasReason: !!reason.trim() };
  });
}
