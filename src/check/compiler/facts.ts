// The queries that the solver sends to the compiler. Every result is plain data.
import type { FileSummary, Site } from "../summaries/summary.ts";

/** Who declares a symbol. A `hidden` file may throw the project's errors, but has no bodies to read. */
type Origin = "project" | "standard" | "wirefault" | "package" | "hidden";

export interface SymbolFacts {
  readonly origin: Origin;
  /** The package that declares it, without `@types/`. It is empty for the standard library. */
  readonly packageName: string;
  /** The interface or class that declares it, or an empty string. */
  readonly parentName: string;
  readonly name: string;
  readonly isMethod: boolean;
  readonly isFunction: boolean;
}

/** The kinds of value that a type may hold. `any` includes `unknown`, and `generic` is an unconstrained type parameter. */
export type Shape =
  | "primitive"
  | "undefined"
  | "never"
  | "any"
  | "generic"
  | "function"
  | "promise"
  | "iterable"
  | "error"
  | "object";

export interface TypeFacts {
  readonly shapes: readonly Shape[];
  /** The shapes of the items of its arrays, maps and sets, at any depth. */
  readonly itemShapes: readonly Shape[];
  readonly stringLiterals: readonly string[] | undefined;
  /** The compiler could not resolve the expression. */
  readonly isUnresolved: boolean;
}

/** The union of all the overloads of a library function. */
export interface SignatureFacts {
  /** The last item also describes any further argument. */
  readonly parameters: readonly (readonly Shape[])[];
  readonly result: readonly Shape[];
  /** It returns `never`, or asserts a condition. */
  readonly throwsArgument: boolean;
}

/** A public error. A member that the types do not show is `undefined`. */
export interface ErrorFacts {
  readonly code: string;
  readonly stage: string;
  /** `entry` is a contract's, `ad-hoc` is made from a code and a message, and `typed` is known only from a type. */
  readonly source: "entry" | "ad-hoc" | "typed";
  readonly status?: string | undefined;
  readonly httpStatus?: number | undefined;
  readonly domain?: string | undefined;
  /** The sorted keys of its data, or `null` if it has no data. */
  readonly dataKeys?: string | null | undefined;
  /** The type of its data's schema, as text. */
  readonly schema?: string | undefined;
  readonly isCommon?: boolean;
}

export type CallableFacts =
  | { readonly kind: "constructor"; readonly entries: readonly ErrorFacts[] }
  | {
      readonly kind: "operation";
      readonly entries: readonly ErrorFacts[];
      readonly result: "promise" | "iterable" | "value";
    }
  | { readonly kind: "function"; readonly origin: Origin | undefined; readonly isNext?: boolean };

/** A member that may implement a property. `parentSite` is its class, its object literal, or the assigned object. */
export interface Candidate {
  readonly site: Site;
  readonly parentSite: Site;
  /** `partial` is a part of another object, so only the member's type must fit. */
  readonly form: "instance" | "static" | "object" | "partial";
}

export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** The arguments of a call, as offsets in the text of its file. `fullStart` includes leading comments and whitespace. */
export interface CallArguments {
  readonly file: string;
  readonly text: string;
  readonly ranges: readonly { readonly fullStart: number; readonly start: number; readonly end: number }[];
}

export interface Facts {
  readonly files: ReadonlyMap<string, FileSummary>;
  /** Returns the source file of the project that `specifier` names in `file`. */
  resolveModule(file: string, specifier: string): FileSummary | undefined;
  getSymbol(site: Site): SymbolFacts | undefined;
  getSignature(site: Site): SignatureFacts;
  getType(site: Site): TypeFacts;
  getCallable(site: Site): CallableFacts;
  /** Returns `undefined` if the type does not say exactly which codes the contract has. */
  getContract(site: Site): readonly ErrorFacts[] | undefined;
  /** The public errors in the type. An item is `undefined` if its code is not a literal. */
  getErrors(site: Site): readonly (ErrorFacts | undefined)[];
  hasProperty(site: Site, name: string): boolean;
  /** True if the type is a promise of a pair such as `[value, error]`, or of a result that has an error. */
  resolvesToResult(site: Site): boolean;
  /** The indexes of the `candidates` that may implement the property `name` of the object at `site`. */
  findImplementations(site: Site, name: string, candidates: readonly Candidate[]): readonly number[];
  /** True if the type may be the interface `Error` itself. */
  isPlainError(site: Site): boolean;
  getArguments(site: Site): CallArguments;
  getOperationName(site: Site): string;
  /** @param isAtMethod Locates a method call at the method's name. */
  getLocation(site: Site, isAtMethod?: boolean): Location;
}
