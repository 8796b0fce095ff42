// The summary of a file: what each function calls, throws and returns. It is plain data, and is derived from the
// file's syntax alone, so it stays valid until that file changes.

/** Identifies a syntax node, so that the compiler can be queried for its type or its location. */
export interface Site {
  readonly file: string;
  readonly index: number;
}

/**
 * How a value holds an error: it is the error, a promise that rejects with it, an iterator that throws it, a container
 * such as a `Result`, or a library object that retains a callback which throws.
 */
export const LAYERS = ["direct", "rejected", "iterated", "contained", "retained"] as const;
export type Layer = (typeof LAYERS)[number];

/** A condition that is known to have the truth value `expected` at some point of a function. */
export interface Guard {
  readonly condition: Expression;
  readonly expected: boolean;
  readonly outer: Guard | undefined;
}

export interface IgnoreComment {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly hasReason: boolean;
}

export interface Variable {
  readonly name: string;
  readonly owner: FunctionSummary;
  /** Every value that is assigned to it or added to it as a collection, in any order. */
  readonly values: OwnedExpression[];
  isReassigned: boolean;
  /** The text of a parameter's annotation, if it names a type that is the same throughout the file. */
  typeName?: string | undefined;
}

/** An expression, and the function whose parameters it may refer to. */
interface OwnedExpression {
  readonly expression: Expression;
  readonly owner: FunctionSummary;
}

export interface Reference {
  readonly kind: "reference";
  readonly site: Site;
  readonly name: string;
  readonly guard: Guard | undefined;
  /** `undefined` for a global. */
  variable: Variable | undefined;
}

export interface Parameter {
  readonly kind: "parameter";
  readonly site: Site;
  readonly owner: FunctionSummary;
  readonly index: number;
  readonly isRest: boolean;
}

export interface FunctionSummary {
  readonly kind: "function";
  readonly site: Site;
  /** The name by which it may be called. */
  readonly name: string | undefined;
  /** `undefined` for a module's top level. */
  readonly parent: FunctionSummary | undefined;
  /** The class or object literal that `this` refers to. */
  readonly thisOwner: ClassSummary | ObjectLiteral | undefined;
  readonly isStatic: boolean;
  readonly isAsync: boolean;
  readonly isGenerator: boolean;
  readonly parameters: Parameter[];
  /** Each evaluates to errors that the body throws and does not catch. */
  readonly effects: Expression[];
  /** All the calls in the body, also those whose errors are caught. */
  readonly calls: Call[];
  /** The parameters and variables that the body stores in an object or an outer variable. */
  readonly storedReferences: { readonly reference: Reference; readonly ignore: IgnoreComment | undefined }[];
  readonly returns: { readonly expression: Expression; readonly guard: Guard | undefined }[];
}

export interface ClassSummary {
  readonly kind: "class";
  readonly site: Site;
  readonly name: string | undefined;
  readonly members: Member[];
  base: Expression | undefined;
  /** Runs the initializers of the instance fields. */
  initializer: FunctionSummary | undefined;
  constructorFunction: FunctionSummary | undefined;
  hasHeritage: boolean;
}

export interface ObjectLiteral {
  readonly kind: "object";
  readonly site: Site;
  /** The name of the variable or property that holds it, or of the function that returns it. */
  readonly name: string | undefined;
  readonly owner: FunctionSummary;
  readonly members: Member[];
  readonly spreads: Expression[];
  isArgument: boolean;
}

/** A value that is stored under a property name, by a declaration or by an assignment. */
export interface Member extends OwnedExpression {
  /** An accessor's name starts with `get ` or `set `. A computed name is `undefined`. */
  readonly name: string | undefined;
  readonly site: Site;
  /** The object or class that has the member. For an assignment outside a class, it is the assigned object. */
  readonly parent: ClassSummary | ObjectLiteral | { readonly kind: "assigned"; readonly site: Site };
  readonly isStatic: boolean;
  /** False for an assignment, which adds to the declared value and does not override it. */
  readonly isDeclaration: boolean;
}

export interface Access {
  readonly kind: "access";
  readonly site: Site;
  readonly object: Expression;
  objectSite: Site;
  /** `undefined` if the property is computed from `key`. */
  readonly name: string | undefined;
  readonly key?: Expression | undefined;
  /** The language accesses it implicitly, so an object may lack it. */
  readonly isImplicit?: boolean;
  /** A framework reads it from its options, so each caller of a wrapper has its own. */
  readonly isOption?: boolean;
  /** It is called, and the compiler says that the project declares it as a method. */
  readonly isMethod?: boolean;
  /** A package declares the method, so only a class that extends or implements something can provide it. */
  readonly isLibraryMethod?: boolean;
}

export interface Call {
  readonly kind: "call";
  readonly site: Site;
  readonly owner: FunctionSummary;
  readonly callee: Expression;
  /** The site at which the compiler is queried about the callee. Calls in one file that must have the same callee share it. */
  calleeSite: Site;
  readonly args: readonly Expression[];
  /** The index of the first spread argument, or `Infinity`. */
  readonly spreadIndex: number;
  /** A `callback` is a call that a library makes. An `entry` is the call of an operation's function. */
  readonly form: "call" | "new" | "callback" | "entry";
  readonly ignore?: IgnoreComment | undefined;
}

export interface Throw {
  readonly kind: "throw";
  readonly site: Site;
  readonly owner: FunctionSummary;
  readonly operand: Expression;
  readonly guard: Guard | undefined;
  readonly ignore: IgnoreComment | undefined;
}

/** An operation on a value. The solver adds others. */
export type Operator =
  /** The errors in `layer`; the value without them; and errors moved into `layer`. */
  | { readonly kind: "extract" | "strip" | "wrap"; readonly layer: Layer }
  /** The items of a collection or an iterator. */
  | { readonly kind: "items" }
  /** The public errors among the values that are thrown at `site`. */
  | { readonly kind: "errors"; readonly site: Site }
  /** An unresolved call at `site`, if the operand has an error, or for `isSink` a function that rejects a promise. */
  | { readonly kind: "unresolve"; readonly site: Site; readonly reason: string; readonly isSink?: boolean }
  /** The part of a library's argument that the result of the call at `site` still holds. */
  | { readonly kind: "carry"; readonly site: Site }
  /** The errors that a boundary's constructor at `site` makes from a contract's error. */
  | { readonly kind: "boundary"; readonly site: Site }
  /** The value as a contract. One that cannot be traced is read from the type at `site`. */
  | { readonly kind: "contract"; readonly site: Site }
  /** The entries of a contract with the given codes, and their errors. */
  | { readonly kind: "pick"; readonly codes: readonly string[]; readonly includesCommon: boolean }
  | { readonly kind: "entries" }
  /** The part of the value that does not depend on a parameter. */
  | { readonly kind: "concrete" }
  /** The unresolved calls among the errors. */
  | { readonly kind: "unresolved" }
  /** The functions of the project among the values. */
  | { readonly kind: "functions" };

/**
 * Values that no expression of the project creates. `external` comes from a library, and `unknown` cannot be traced.
 * `open` marks a set that may lack implementations. `next`, `resolve` and `reject` are functions that take an error.
 */
export type MarkerName = "external" | "unknown" | "open" | "next" | "resolve" | "reject" | "aggregate";

export type Expression =
  | Reference
  | Parameter
  | FunctionSummary
  | ClassSummary
  | ObjectLiteral
  | Access
  | Call
  | Throw
  | { readonly kind: "nothing" }
  | { readonly kind: "literal"; readonly value: string | boolean | null | undefined }
  | { readonly kind: "array"; readonly site: Site; readonly items: readonly Expression[] }
  /** Any of `operands`. With an `operator`, there are two, and a condition can be evaluated. */
  | {
      readonly kind: "union";
      readonly operands: readonly Expression[];
      readonly operator?: "&&" | "||" | "default";
    }
  | {
      readonly kind: "test";
      readonly operator: "!" | "===" | "==" | "instanceof";
      readonly operands: readonly Expression[];
    }
  | { readonly kind: "this" | "super"; readonly owner: FunctionSummary }
  /** An export of a module, or the whole module if `name` is `undefined`. */
  | {
      readonly kind: "import";
      readonly site: Site;
      readonly specifier: string;
      readonly name: string | undefined;
    }
  /** The value of a `catch` variable. */
  | { readonly kind: "caught"; readonly owner: FunctionSummary; readonly effects: readonly Expression[] }
  /** What a call throws, passes to `next` or `reject`, or adds to its receiver. */
  | { readonly kind: "outcome"; readonly outcome: "thrown" | "signaled" | "added"; readonly call: Call }
  /** What an accessor throws, if `access` invokes one. */
  | {
      readonly kind: "accessor";
      readonly prefix: "get" | "set";
      readonly access: Access;
      readonly owner: FunctionSummary;
    }
  | { readonly kind: "operation"; readonly operator: Operator; readonly operand: Expression }
  | { readonly kind: "marker"; readonly name: MarkerName }
  /** A contract, an operation or an error that is read from the type at `site`. */
  | {
      readonly kind: "typed";
      readonly site: Site;
      readonly as: "contract" | "operation" | "declaration" | "errors";
    }
  | { readonly kind: "unresolved"; readonly site: Site; readonly reason: string }
  /** `expression` with its parameters replaced by the arguments of every caller. */
  | { readonly kind: "global"; readonly expression: Expression };

export interface FileSummary {
  readonly path: string;
  readonly topLevel: FunctionSummary;
  /** A script's exports are its top-level variables, which are global. */
  readonly isScript: boolean;
  readonly exports: Map<string, Expression>;
  /** The specifiers of `export * from`. */
  readonly reexports: string[];
  readonly specifiers: Map<string, Site>;
  /** The bindings of `import * as name`. */
  readonly namespaceImports: Extract<Expression, { kind: "import" }>[];
  readonly classes: ClassSummary[];
  readonly members: Member[];
  readonly calls: Call[];
  /** The values added to a collection that no variable or property of this file names. */
  readonly additions: (OwnedExpression & { readonly collection: Expression })[];
  /** The names of the variables and functions whose objects are spread into others. */
  readonly spreadNames: Set<string | undefined>;
  /** The property names that are assigned any value. */
  readonly writtenNames: Set<string | undefined>;
  readonly ignoreComments: IgnoreComment[];
  /** The start and end of each function body that cannot affect a type outside it, in source order. */
  readonly opaqueRanges: number[];
}
