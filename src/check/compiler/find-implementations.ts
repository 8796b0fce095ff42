// Decides by assignability which members of the project may implement a property of a type.
import type { Node } from "typescript/ast";
import type { API, Type } from "typescript/sync";
import { getOrCreate, memoize } from "../memoize.ts";
import type { Site } from "../summaries/summary.ts";
import type { Candidate } from "./facts.ts";
import { getUnionMembers, type TypeReader } from "./type-reader.ts";

type Finder = (type: Type, name: string, candidates: readonly Candidate[]) => readonly number[];

export function createImplementationFinder(
  api: API,
  reader: TypeReader,
  getNode: (site: Site) => Node,
): Finder {
  const { ts, checker } = reader;
  const results = new Map<readonly Candidate[], Map<Type, readonly number[]>>();

  const getCandidateTypes = memoize((candidates: readonly Candidate[]): readonly Type[] => {
    const nodes = candidates.map(({ site, parentSite, form }) =>
      getNode(form === "partial" ? site : parentSite),
    );
    const types = checker.getTypeAtLocation(nodes);
    // A fresh literal type would fail the check for excess properties.
    return api.batch(
      ...candidates.map(({ form }, i) => {
        const [type, node] = [types[i] as Type, nodes[i] as Node];
        const symbol =
          form === "static" || (form === "instance" && ts.isClassExpression(node))
            ? type.getSymbol()
            : undefined;
        if (!symbol) return checker.getWidenedType.gen(type);
        return form === "static"
          ? checker.getTypeOfSymbol.gen(symbol)
          : checker.getDeclaredTypeOfSymbol.gen(symbol);
      }),
    );
  });

  const isGeneric = memoize((type: Type): boolean =>
    reader.getTypeArguments(type).some((argument) => argument.isTypeParameter() && !argument.isThisType),
  );
  const getRequiredNames = memoize((type: Type): string[] =>
    reader.getProperties(type).flatMap(({ name, flags }) => (flags & ts.SymbolFlags.Optional ? [] : [name])),
  );

  /** Assignability fails for a type parameter that an instantiation would satisfy, so the names of the members decide. */
  function fitsGenerically(source: Type, target: Type): boolean {
    if (!isGeneric(source) && !isGeneric(target)) return false;
    const names = new Set(reader.getProperties(source).map(({ name }) => name));
    return getRequiredNames(target).every((name) => names.has(name));
  }

  function find(type: Type, name: string, candidates: readonly Candidate[]): number[] {
    const target = type.getNonNullableType().getApparentType();
    const { shapes } = reader.readType(target);
    if (shapes.includes("any") || shapes.includes("generic")) return [];
    const properties = getUnionMembers(target).flatMap(
      (member) => checker.getPropertyOfType(member, name) ?? [],
    );
    const declarations = new Set(
      properties.flatMap((property) =>
        property.declarations
          .filter((each) => reader.getOrigin(each) === "project")
          .map((each) => each.resolve()),
      ),
    );
    const propertyType = properties[0] && checker.getTypeOfSymbol(properties[0]);
    const types = getCandidateTypes(candidates);
    const assignable = api.batch(
      ...candidates.map(({ form }, i) =>
        checker.isTypeAssignableTo.gen(
          types[i] as Type,
          form === "partial" ? (propertyType ?? target) : target,
        ),
      ),
    );
    const fitting = candidates.flatMap(({ form }, i) =>
      assignable[i] || (form === "partial" ? isGeneric(target) : fitsGenerically(types[i] as Type, target))
        ? [i]
        : [],
    );
    // The declaration itself is needed if no whole object fits, as for an intersection.
    const isDeclared = ({ site }: Candidate, i: number): boolean =>
      !fitting.includes(i) && declarations.has(getNode(site) as never);
    const hasInstance = fitting.some((i) => candidates[i]?.form === "instance");
    return [
      ...fitting,
      ...candidates.flatMap((each, i) =>
        isDeclared(each, i) && !(hasInstance && each.form === "instance") ? [i] : [],
      ),
    ];
  }

  return (type, name, candidates) =>
    getOrCreate(
      getOrCreate(results, candidates, () => new Map()),
      type,
      () => find(type, name, candidates),
    ) as readonly number[];
}
