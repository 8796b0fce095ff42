// Reads types and symbols. The compiler is another process, so each result is cached for the snapshot.
import type { Checker, Symbol, Type, TypeReference } from "typescript/sync";
import { getOrCreate, memoize } from "../memoize.ts";
import type { Shape, SignatureFacts, SymbolFacts, TypeFacts } from "./facts.ts";
import type { Compiler } from "./load-compiler.ts";
import type { PackageFinder } from "./packages.ts";

const COLLECTIONS = new Set([
  "Array",
  "Map",
  "Set",
  "ReadonlyArray",
  "ReadonlyMap",
  "ReadonlySet",
  "WeakMap",
  "WeakSet",
]);
const ITERABLES = new Set(
  ["Generator", "Iterable", "Iterator", "IterableIterator", "IteratorObject"].flatMap((name) => [
    name,
    `Async${name}`,
  ]),
)
  .add("ArrayIterator")
  .add("MapIterator")
  .add("SetIterator");
/** A recursive type has infinitely many item types. */
const MAX_ITEM_TYPES = 20;

export function getUnionMembers(type: Type): readonly Type[] {
  return type.isUnionType() ? type.getTypes() : [type];
}

export class TypeReader {
  readonly ts: Compiler;
  readonly checker: Checker;
  readonly #findPackage: PackageFinder;
  readonly #symbolFacts = new Map<string, SymbolFacts>();
  readonly #signatureFacts = new Map<string, SignatureFacts>();

  constructor(ts: Compiler, checker: Checker, findPackage: PackageFinder) {
    this.ts = ts;
    this.checker = checker;
    this.#findPackage = findPackage;
  }

  readonly getTypeArguments = memoize((type: Type): readonly Type[] =>
    type.isObjectType() && type.objectFlags & this.ts.ObjectFlags.Reference
      ? this.checker.getTypeArguments(type as TypeReference)
      : [],
  );

  readonly getProperties = memoize((type: Type): readonly Symbol[] => this.checker.getPropertiesOfType(type));

  getPropertyType(type: Type, name: string): Type | undefined {
    return this.checker.getTypeOfPropertyOfType(type, name);
  }

  readonly resolveAlias = memoize((symbol: Symbol): Symbol =>
    symbol.flags & this.ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol,
  );

  /** Returns the name of the interface that `type` instantiates, if `origin` declares it. */
  getDeclaredName(type: Type, origin: "standard" | "wirefault"): string | undefined {
    const symbol = type.isObjectType() ? type.getSymbol() : undefined;
    return this.getOrigin(symbol?.declarations[0]) === origin ? symbol?.name : undefined;
  }

  getOrigin(declaration: { readonly path: string } | undefined): SymbolFacts["origin"] | undefined {
    return declaration && this.#findPackage(declaration.path).origin;
  }

  readSymbol(symbol: Symbol): SymbolFacts | undefined {
    const { declarations, name, flags } = symbol;
    // A property of a union has a declaration in each member, and the project's are the ones to follow.
    const declaration = declarations.find((each) => this.getOrigin(each) === "project") ?? declarations[0];
    if (!declaration) return undefined;
    return getOrCreate(this.#symbolFacts, `${declaration.index} ${declaration.path} ${name}`, () => {
      const owner = this.#findPackage(declaration.path);
      const isMember = flags & this.ts.SymbolFlags.ClassMember && owner.origin !== "project";
      const parentName = (isMember && this.#getDeclaredSymbol(symbol).getParent()?.name) || "";
      return {
        ...owner,
        parentName,
        name,
        isFunction: !!(flags & this.ts.SymbolFlags.Function),
        isMethod:
          declaration.kind === this.ts.SyntaxKind.MethodSignature ||
          declaration.kind === this.ts.SyntaxKind.MethodDeclaration,
      };
    });
  }

  /** A member of an instantiated, mapped or union type represents the one that was declared. */
  readonly #getDeclaredSymbol = memoize((symbol: Symbol): Symbol =>
    this.checker.getTargetSymbol(this.checker.getRootSymbols(symbol)[0] ?? symbol),
  );

  readSignature(symbol: Symbol): SignatureFacts {
    const [declaration] = symbol.declarations;
    return getOrCreate(this.#signatureFacts, `${declaration?.index} ${declaration?.path}`, () =>
      this.readSignatureOfType(this.checker.getTypeOfSymbol(this.#getDeclaredSymbol(symbol))),
    );
  }

  readonly readSignatureOfType = memoize((type: Type): SignatureFacts => {
    const { checker, ts } = this;
    const callable = type.getNonNullableType();
    const signatures = [...callable.getCallSignatures(), ...callable.getConstructSignatures()];
    const parameters: Set<Shape>[] = [];
    const results = signatures.map((signature) => this.readType(signature.getReturnType()));
    for (const signature of signatures) {
      const types = signature.parameters.length > 0 ? checker.getTypeOfSymbol(signature.getParameters()) : [];
      for (const [i, parameterType] of types.entries()) {
        const { shapes, itemShapes } = this.readType(parameterType);
        for (const shape of [...shapes, ...itemShapes]) (parameters[i] ??= new Set()).add(shape);
      }
    }
    const isAssertion = (i: number): boolean =>
      !!results[i]?.shapes.includes("undefined") &&
      checker.getTypePredicateOfSignature(signatures[i] as never)?.kind ===
        ts.TypePredicateKind.AssertsIdentifier;
    return {
      parameters: parameters.map((shapes) => [...shapes]),
      result: [
        ...new Set(
          results.flatMap(({ shapes, itemShapes }) => [
            ...shapes,
            ...itemShapes.filter((shape) => shape === "function"),
          ]),
        ),
      ],
      throwsArgument: results.some(({ shapes }, i) => shapes.includes("never") || isAssertion(i)),
    };
  });

  readonly readType = memoize((type: Type): TypeFacts => {
    const members = getUnionMembers(type);
    const itemTypes = new Set(members.flatMap((member) => this.#getItemTypes(member)));
    for (const itemType of itemTypes)
      if (itemTypes.size < MAX_ITEM_TYPES)
        for (const nested of this.#getItemTypes(itemType)) itemTypes.add(nested);
    const constraint =
      type.flags & this.ts.TypeFlags.Instantiable ? this.checker.getBaseConstraintOfType(type) : undefined;
    const options = constraint ? getUnionMembers(constraint) : members;
    const literals = options.flatMap((member) => (member.isStringLiteralType() ? [member.value] : []));
    return {
      shapes: [...new Set(members.flatMap(this.#getShapes))],
      itemShapes: [...new Set([...itemTypes].flatMap(this.#getShapes))],
      stringLiterals: literals.length === options.length ? literals : undefined,
      isUnresolved: this.ts.isErrorType(type),
    };
  });

  #isCollection(type: Type): boolean {
    return this.ts.isTupleType(type) || COLLECTIONS.has(this.getDeclaredName(type, "standard") ?? "");
  }

  #getItemTypes(type: Type): readonly Type[] {
    return this.#isCollection(type) ? this.getTypeArguments(type).flatMap(getUnionMembers) : [];
  }

  readonly #getShapes: (type: Type) => readonly Shape[] = memoize((type: Type): readonly Shape[] => {
    const { checker } = this;
    const { TypeFlags } = this.ts;
    if (type.flags & TypeFlags.AnyOrUnknown) return ["any"];
    if (type.flags & TypeFlags.Never) return ["never"];
    if (type.flags & (TypeFlags.Void | TypeFlags.Nullable)) return ["undefined"];
    if (type.flags & TypeFlags.InstantiableNonPrimitive) {
      const constraint = checker.getBaseConstraintOfType(type);
      const shapes =
        constraint && constraint !== type ? getUnionMembers(constraint).flatMap(this.#getShapes) : ["any"];
      return shapes.includes("any") ? ["generic"] : (shapes as Shape[]);
    }
    if (type.isIntersectionType()) {
      const shapes = type.getTypes().flatMap(this.#getShapes);
      return [
        (["primitive", "function", "promise", "error", "generic"] as const).find((shape) =>
          shapes.includes(shape),
        ) ?? "object",
      ];
    }
    if (!(type.flags & (TypeFlags.Object | TypeFlags.NonPrimitive))) return ["primitive"];
    const name = this.getDeclaredName(type, "standard") ?? "";
    if (name === "Promise") return ["promise"];
    if (ITERABLES.has(name)) return ["iterable"];
    if (this.#isCollection(type)) return ["object"];
    if (name === "Function" || type.getCallSignatures().length > 0) return ["function"];
    if (checker.getPropertyOfType(type, "then")) return ["promise"];
    return checker.getPropertyOfType(type, "stack") && checker.getPropertyOfType(type, "message")
      ? ["error"]
      : ["object"];
  });
}
