// Reads a property of a traced object, or finds its implementations by the object's type.
import type { Candidate } from "../compiler/facts.ts";
import { getKeyedValues } from "../models/keyed-values.ts";
import { WITH_MESSAGE } from "../models/wirefault.ts";
import { createCall } from "../summaries/expressions.ts";
import type { Access, ClassSummary, Expression, Member } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import { getTypedCallables } from "./typed-values.ts";
import {
  type Demand,
  EMPTY,
  fromTerm,
  MARKERS,
  merge,
  mergeEach,
  type ObjectTerm,
  type Self,
  type Term,
  type Value,
} from "./value.ts";

interface Implementation extends Candidate {
  readonly expression: Expression;
  readonly summary?: ClassSummary;
}

/** @param name `undefined` for any property, or for an item of an array. */
export function getMember(
  analysis: Analysis,
  term: Term,
  access: Access,
  name: string | undefined,
  demand: Demand,
): Value {
  const items =
    name === undefined && demand === "all"
      ? fromTerm(term.kind === "input" ? (MARKERS.unknown.terms[0] as Term) : term)
      : EMPTY;
  return merge(items, getOwnMember(analysis, term, access, name, demand));
}

function getOwnMember(
  analysis: Analysis,
  term: Term,
  access: Access,
  name: string | undefined,
  demand: Demand,
): Value {
  switch (term.kind) {
    case "object":
      // A decorator's descriptor is not written in the source, and no other code assigns to it.
      if (access.isOption || term.summary.members[0]?.site === term.summary.site)
        return getObjectMember(analysis, term, access, name, demand);
      return merge(
        getObjectMember(analysis, term, access, name, demand),
        getAssignedValues(analysis, access, name, demand),
      );
    case "class":
    case "instance": {
      const value = getClassMember(analysis, term.summary, term.kind === "class", access, name, demand);
      return value
        ? merge(value, getAssignedValues(analysis, access, name, demand))
        : getByType(analysis, "unknown", access, name, demand);
    }
    case "module": {
      const files = analysis.index.getModuleFiles(term.file);
      const exported = files.flatMap(({ exports }) =>
        name === undefined ? [...exports.values()] : (exports.get(name) ?? []),
      );
      if (exported.length === 0) return getByType(analysis, "external", access, name, demand);
      return mergeEach(exported, (each) =>
        analysis.solve([demand, undefined, each], () => analysis.evaluate(each, undefined, demand)),
      );
    }
    case "contract":
      // This is a type error, such as a misspelt code.
      if (access.name !== undefined && !access.isOption && !term.entries.some(({ code }) => code === name))
        return MARKERS.unknown;
      return mergeEach(term.entries, (entry) =>
        name === undefined || entry.code === name
          ? analysis.terms.intern(["constructor", entry], () => fromTerm({ kind: "constructor", entry }))
          : EMPTY,
      );
    case "constructor":
      return name === WITH_MESSAGE ? fromTerm(term) : EMPTY;
    case "function":
    case "collection":
    case "open":
      return getByType(analysis, "open", access, name, demand);
    case "external":
    case "imported":
      return getByType(analysis, "external", access, name, demand);
    case "unknown":
    case "input":
    case "operation":
      return getByType(analysis, "unknown", access, name, demand);
    default:
      return EMPTY;
  }
}

const hasName = (member: Member, name: string | undefined): boolean =>
  name === undefined ||
  member.name === name ||
  member.name === `get ${name}` ||
  (member.name === undefined && !name.includes(" "));

/** Returns the value of `member`, which for a getter is its result. */
function evaluateMember(
  analysis: Analysis,
  member: Member,
  name: string | undefined,
  self: Self,
  demand: Demand,
): Value {
  const { expression } = member;
  const isGetter = expression.kind === "function" && member.name?.startsWith("get ") && member.name !== name;
  if (!isGetter)
    return member.name?.startsWith("set ") && member.name !== name
      ? EMPTY
      : analysis.evaluate(expression, self, demand);
  return analysis.getOutcome(
    analysis.terms.getClosure(expression, analysis.restrictSelf(self, expression)),
    demand,
  );
}

function getObjectMember(
  analysis: Analysis,
  term: ObjectTerm,
  access: Access,
  name: string | undefined,
  demand: Demand,
): Value {
  const { summary, self, environment } = term;
  const step =
    name === access.name
      ? access
      : analysis.terms.intern(["renamed", access, name], () => ({ ...access, name }));
  return analysis.solve(["object member", demand, step, term], () => {
    const members = summary.members.filter((member) => hasName(member, name));
    const ownValue = mergeEach(members, (member) => {
      const value = evaluateMember(analysis, member, name, self, demand);
      return member.isDeclaration ? value : analysis.substitute(value, "global", demand);
    });
    // A member that is written after every spread overrides them.
    const lastSpread = summary.spreads.at(-1);
    const spreadIndex = lastSpread && "site" in lastSpread ? lastSpread.site.index : Infinity;
    const isOverridden =
      name !== undefined && members.some((member) => member.name === name && member.site.index > spreadIndex);
    const inherited = mergeEach(isOverridden ? [] : summary.spreads, (spread) =>
      analysis.apply(step, analysis.evaluate(spread, self, "all"), demand),
    );
    return analysis.substitute(merge(ownValue, inherited), environment, demand);
  });
}

/** Returns `undefined` if no class of the project declares or assigns the member. */
function getClassMember(
  analysis: Analysis,
  self: ClassSummary,
  isStatic: boolean,
  access: Access | undefined,
  name: string | undefined,
  demand: Demand,
): Value | undefined {
  const { index } = analysis;
  const start = access?.object.kind === "super" ? (access.object.owner.thisOwner as ClassSummary) : undefined;
  const members = analysis.terms.intern(["class members", isStatic, start, name, self], () => {
    const found: Member[] = [];
    const isMatch = (member: Member): boolean => member.isStatic === isStatic && hasName(member, name);
    for (const ancestor of start ? index.getAncestors(start).slice(1) : index.getAncestors(self)) {
      const isOverridden =
        name !== undefined && found.some((member) => member.isDeclaration && member.name !== undefined);
      found.push(
        ...ancestor.members.filter((member) => isMatch(member) && !(isOverridden && member.isDeclaration)),
      );
    }
    // An abstract member has its implementations in subclasses, which are traced separately.
    const isAbstract = (): boolean =>
      !start && index.getSubclasses(self).some((subclass) => subclass.members.some(isMatch));
    return found.length > 0 || isAbstract() ? found : undefined;
  });
  const compute = (): Value =>
    mergeEach(members ?? [], (member) =>
      analysis.substitute(evaluateMember(analysis, member, name, self, demand), "global", demand),
    );
  return members && analysis.solve(["class member", demand, members], compute);
}

function getAssignedValues(
  analysis: Analysis,
  access: Access,
  name: string | undefined,
  demand: Demand,
): Value {
  return (
    (analysis.index.assignedNames.has(name) &&
      findImplementations(analysis, access, name as string, "assigned", demand)) ||
    EMPTY
  );
}

/** @param base How much is known about the object, which decides the result if nothing implements the property. */
function getByType(
  analysis: Analysis,
  base: "open" | "external" | "unknown",
  access: Access,
  name: string | undefined,
  demand: Demand,
): Value {
  const { facts } = analysis;
  const fallback = demand === "failures" || access.isImplicit || base === "open" ? EMPTY : MARKERS[base];
  // Options that cannot be traced may hold any hook. A search by type would find those of every route.
  if (access.isOption)
    return base === "unknown" && facts.hasProperty(access.objectSite, name as string)
      ? MARKERS.unknown
      : EMPTY;
  if (name === undefined) return fallback;
  const keyed = mergeEach(
    analysis.terms.intern(["keyed", name], () => getKeyedValues(analysis.index, name)),
    (expression) => analysis.evaluate(expression, undefined, demand),
  );
  if (!access.isMethod && !access.isImplicit) {
    const isDeclared =
      analysis.index.getMembers(name).length + analysis.index.getMembers(`get ${name}`).length > 0;
    const { shapes, itemShapes } = facts.getType(access.site);
    const callables = shapes.includes("function") ? getTypedCallables(analysis, access.site) : undefined;
    if (callables) return demand === "all" ? callables : EMPTY;
    const origin = facts.getSymbol(access.site)?.origin ?? "project";
    if (origin !== "project" && origin !== "hidden") return fallback === EMPTY ? EMPTY : MARKERS.external;
    // Any other object is found again by its type when one of its own members is read.
    const isTraced = [...shapes, ...itemShapes].some(
      (shape) => shape === "function" || shape === "promise" || shape === "error" || shape === "iterable",
    );
    if (!isTraced) return fallback === EMPTY && demand === "all" ? MARKERS.open : fallback;
    if (!isDeclared) return keyed === EMPTY ? fallback : keyed;
  }
  const implementations = findImplementations(
    analysis,
    access,
    name,
    access.isLibraryMethod ? "subclasses" : "all",
    demand,
  );
  if (implementations || keyed !== EMPTY) return merge(keyed, implementations ?? EMPTY);
  // A library's object may implement an interface of the project, as a logger does.
  return access.isLibraryMethod || (access.isMethod && base === "external") ? EMPTY : fallback;
}

/** Returns `undefined` if no member of the project fits the type of the object. */
function findImplementations(
  analysis: Analysis,
  access: Access,
  name: string,
  filter: "all" | "assigned" | "subclasses",
  demand: Demand,
): Value | undefined {
  const candidates = analysis.terms.intern(["candidates", filter, name], () =>
    findCandidates(analysis, name, filter),
  );
  const indexes =
    candidates.length > 0
      ? analysis.facts.findImplementations(access.objectSite, name.replace(/^[gs]et /, ""), candidates)
      : [];
  if (indexes.length === 0) return undefined;
  const getValue = (i: number): Value => {
    const { summary, form, expression } = candidates[i] as Implementation;
    if (summary)
      return getClassMember(analysis, summary, form === "static", undefined, name, demand) ?? EMPTY;
    return analysis.substitute(analysis.evaluate(expression, undefined, demand), "global", demand);
  };
  return analysis.solve(["implementations", demand, candidates, indexes.join()], () =>
    mergeEach(indexes, getValue),
  );
}

function findCandidates(
  { index }: Analysis,
  name: string,
  filter: "all" | "assigned" | "subclasses",
): Implementation[] {
  const members = [...index.getMembers(name), ...index.getMembers(`get ${name}`)].filter(
    ({ parent, expression }) =>
      expression.kind !== "nothing" &&
      expression.kind !== "literal" &&
      (filter === "all" ||
        (filter === "assigned" ? parent.kind === "assigned" : parent.kind === "class" && parent.hasHeritage)),
  );
  const isPartial = (objectName: string | undefined): boolean =>
    objectName === "ctx" || index.spreadNames.has(objectName);
  const declared = members.flatMap(
    ({ site, parent, expression, isStatic, name: memberName, owner }): Implementation[] => {
      const isGetter = memberName !== name;
      const value = isGetter ? createCall({ site, owner }, expression, []) : expression;
      if (parent.kind !== "class")
        return [
          {
            site,
            parentSite: parent.site,
            form: parent.kind === "object" && isPartial(parent.name) ? "partial" : "object",
            expression: value,
          },
        ];
      const form = isStatic ? "static" : "instance";
      return [parent, ...index.getSubclasses(parent)].map((summary) => ({
        site,
        parentSite: summary.site,
        form,
        expression,
        summary,
      }));
    },
  );
  const exported = (filter === "all" ? index.namespaceImports : []).flatMap(
    ({ site, specifier }): Implementation[] => {
      const file = index.facts.resolveModule(site.file, specifier);
      const expression = file && index.findExport(file, name);
      return expression ? [{ site, parentSite: site, form: "object", expression }] : [];
    },
  );
  return [...declared, ...exported];
}
