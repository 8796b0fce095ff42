// Lookups over all the summaries of a project that need no data flow.
import type { Facts } from "../compiler/facts.ts";
import { appendTo, memoize } from "../memoize.ts";
import { getName } from "../summaries/expressions.ts";
import type { Call, ClassSummary, Expression, FileSummary, Member } from "../summaries/summary.ts";

/** Only a cycle of aliases or of base classes is longer. */
const MAX_CHAIN_LENGTH = 50;

export class ProgramIndex {
  readonly facts: Facts;
  readonly files: readonly FileSummary[];
  readonly #membersByName = new Map<string | undefined, Member[]>();
  readonly #subclasses = new Map<ClassSummary, ClassSummary[]>();
  readonly #bases = new Map<ClassSummary, ClassSummary>();
  /** The property names that have an accessor. */
  readonly accessorNames = { get: new Set<string | undefined>(), set: new Set<string | undefined>() };
  /** The property names that are assigned outside a class's or an object's own methods. */
  readonly assignedNames = new Set<string | undefined>();
  readonly spreadNames: ReadonlySet<string | undefined>;
  readonly writtenNames: ReadonlySet<string | undefined>;
  readonly additions: FileSummary["additions"];
  readonly namespaceImports: FileSummary["namespaceImports"];
  readonly #scripts: readonly FileSummary[];
  #callsByName: Map<string | undefined, Call[]> | undefined;

  constructor(facts: Facts) {
    this.facts = facts;
    this.files = [...facts.files.values()];
    this.spreadNames = new Set(this.files.flatMap(({ spreadNames }) => [...spreadNames]));
    this.writtenNames = new Set(this.files.flatMap(({ writtenNames }) => [...writtenNames]));
    this.additions = this.files.flatMap(({ additions }) => additions);
    this.namespaceImports = this.files.flatMap(({ namespaceImports }) => namespaceImports);
    this.#scripts = this.files.filter(({ isScript }) => isScript);
    for (const member of this.files.flatMap(({ members }) => members)) {
      const { name, parent } = member;
      appendTo(this.#membersByName, name, member);
      if (parent.kind === "assigned") this.assignedNames.add(name);
      if (name?.startsWith("get ") || name?.startsWith("set "))
        this.accessorNames[name.slice(0, 3) as "get"].add(name.slice(4));
    }
    for (const summary of this.files.flatMap(({ classes }) => classes)) {
      const base = summary.base && this.resolve(summary.base);
      if (base?.kind === "class") this.#bases.set(summary, base);
    }
    for (const summary of this.#bases.keys())
      for (const ancestor of this.getAncestors(summary).slice(1))
        appendTo(this.#subclasses, ancestor, summary);
  }

  getMembers(name: string): readonly Member[] {
    return this.#membersByName.get(name) ?? [];
  }

  /** The calls whose callee has the name `name`, as it is written or as it is defined. A computed name is `undefined`. */
  getCalls(name: string | undefined): readonly Call[] {
    if (!this.#callsByName) {
      this.#callsByName = new Map();
      for (const call of this.files.flatMap(({ calls }) => calls)) {
        const { callee } = call;
        const written = callee.kind === "call" ? undefined : getName(callee);
        const original = callee.kind === "call" ? written : getName(this.resolve(callee));
        appendTo(this.#callsByName, written, call);
        if (original !== written) appendTo(this.#callsByName, original, call);
      }
    }
    return this.#callsByName.get(name) ?? [];
  }

  /** Returns `summary`, followed by its base classes in the project. */
  readonly getAncestors = memoize((summary: ClassSummary): readonly ClassSummary[] => {
    const ancestors = [summary];
    for (let base = this.#bases.get(summary); base && !ancestors.includes(base); base = this.#bases.get(base))
      ancestors.push(base);
    return ancestors;
  });

  getSubclasses(summary: ClassSummary): readonly ClassSummary[] {
    return this.#subclasses.get(summary) ?? [];
  }

  /** Returns a top-level variable of a script. */
  findGlobal(name: string): Expression | undefined {
    return this.#scripts.find(({ exports }) => exports.has(name))?.exports.get(name);
  }

  findExport(file: FileSummary, name: string): Expression | undefined {
    const ownValue = file.exports.get(name);
    return (
      ownValue ??
      this.getModuleFiles(file)
        .find(({ exports }) => exports.has(name))
        ?.exports.get(name)
    );
  }

  /** Returns `file`, and the files whose exports it re-exports with `export *`. */
  readonly getModuleFiles = memoize((file: FileSummary): readonly FileSummary[] => {
    const files = new Set([file]);
    for (const { path, reexports } of files)
      for (const specifier of reexports) files.add(this.facts.resolveModule(path, specifier) ?? file);
    return [...files];
  });

  /** Follows constants, imports and the members of constant objects to the expression that defines the value. */
  resolve(expression: Expression, length = 0): Expression {
    const next = length < MAX_CHAIN_LENGTH && this.#follow(expression, length);
    return next ? this.resolve(next, length + 1) : expression;
  }

  #follow(expression: Expression, length: number): Expression | undefined {
    if (expression.kind === "reference") {
      const { variable, name } = expression;
      if (!variable) return this.findGlobal(name);
      return variable.isReassigned || variable.values.length !== 1
        ? undefined
        : variable.values[0]?.expression;
    }
    if (expression.kind === "import") {
      const { site, specifier, name } = expression;
      const file = name && this.facts.resolveModule(site.file, specifier);
      return file ? this.findExport(file, name) : undefined;
    }
    if (expression.kind !== "access" || expression.name === undefined) return undefined;
    const object = this.resolve(expression.object, length + 1);
    if (object.kind === "import" && object.name === undefined) {
      const file = this.facts.resolveModule(object.site.file, object.specifier);
      return file && this.findExport(file, expression.name);
    }
    if (object.kind !== "object" || object.spreads.length > 0 || this.assignedNames.has(expression.name))
      return undefined;
    const members = object.members.filter(({ name }) => name === expression.name);
    return members.length === 1 ? members[0]?.expression : undefined;
  }
}
