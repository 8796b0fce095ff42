// Decides whether a call reaches the project's code or a library's, and queries a symbol only if syntax cannot.
import type { ProgramIndex } from "../solver/program-index.ts";
import { createMarker, EXTERNAL, getName, unite } from "../summaries/expressions.ts";
import type { Access, Call, Expression, Site } from "../summaries/summary.ts";
import { createLibraryModel, isPrimitive } from "./library-model.ts";
import { LibraryCall, type Model } from "./model.ts";
import { findRule } from "./rules.ts";
import { createWirefaultModel, getWirefaultName } from "./wirefault.ts";

const NO_EFFECT: Model = {};
const INERT: Model = { result: EXTERNAL };

export function createModel(index: ProgramIndex, call: Call): Model {
  const { callee, calleeSite, form } = call;
  if (callee.kind === "access" && callee.isImplicit)
    return index.getMembers(callee.name as string).length > 0 ? { callee } : NO_EFFECT;
  if (form === "entry" || form === "callback") return { callee };
  const target = index.resolve(callee);
  if (target.kind === "import") return createSymbolModel(index, call, target.site);
  if (target.kind === "reference" && !target.variable)
    return createSymbolModel(index, call, callee === target ? calleeSite : target.site);
  if (target.kind !== "access" || target.name === undefined) return { callee };
  // An alias of a member is a library's only if the object is an imported module.
  if (target !== callee)
    return index.resolve(target.object).kind === "import"
      ? createSymbolModel(index, call, target.site)
      : { callee };
  return isProjectMember(index, target) ? { callee } : createSymbolModel(index, call, calleeSite);
}

function isProjectMember(index: ProgramIndex, { object, name }: Access): boolean {
  const target = index.resolve(object);
  if (target.kind === "call" && target.form === "call")
    return getWirefaultName(index, target.callee) === "defineErrors";
  const created = target.kind === "call" ? index.resolve(target.callee) : target;
  const owner = created.kind === "this" || created.kind === "super" ? created.owner.thisOwner : created;
  if (owner?.kind !== "class" && owner?.kind !== "object") return false;
  const owners = owner.kind === "class" ? index.getAncestors(owner) : [owner];
  return owners.some(({ members }) => members.some((member) => member.name === name && member.isDeclaration));
}

function createSymbolModel(index: ProgramIndex, call: Call, site: Site): Model {
  const { facts } = index;
  const { callee, args } = call;
  const name = getName(callee) ?? "";
  const library = new LibraryCall(call);
  const declared = facts.getSymbol(site);
  if (!declared && callee.kind === "access") {
    // A decorator's original method has the type `any`, and can still be traced.
    const rule = findRule({ packageName: "", parentName: "Function", name });
    if (rule) return library.complete(rule(library, index));
    const { shapes, isUnresolved } = facts.getType(site);
    const reason = isUnresolved
      ? "the compiler cannot resolve what it calls"
      : "it calls a value of type any";
    if (shapes.includes("any")) {
      const model = createLibraryModel(index, call, site);
      return {
        ...model,
        thrown: unite({ kind: "unresolved", site: call.site, reason }, model.thrown),
        result: createMarker("unknown"),
      };
    }
  }
  if (!declared || declared.origin === "hidden") return { callee };
  if (declared.origin === "project")
    return {
      callee:
        callee.kind === "access" && declared.isMethod && !mayBeOption(index, callee)
          ? { ...callee, isMethod: true }
          : callee,
    };

  const rule = findRule(declared);
  if (rule) return library.complete(rule(library, index));
  if (
    declared.origin === "standard" &&
    (args.every(isPrimitive) || call.form === "new") &&
    !args.some(({ kind }) => kind === "function" || kind === "object")
  )
    return call.form === "new" ? NO_EFFECT : INERT;
  const model =
    (declared.origin === "wirefault" && createWirefaultModel(library, index)) ||
    createLibraryModel(index, call, site);
  // A class of the project may implement a package's interface.
  const mayBeImplemented =
    declared.origin === "package" &&
    index.getMembers(name).some(({ parent }) => parent.kind === "class" && parent.hasHeritage);
  if (callee.kind !== "access" || !mayBeImplemented) return model;
  return {
    ...model,
    callee: { ...callee, object: createMarker("open"), isMethod: true, isLibraryMethod: true },
  };
}

/** True if the method may belong to an object that a caller writes as an argument, so that each caller has its own. */
function mayBeOption(index: ProgramIndex, { object, name }: Access): boolean {
  const target: Expression = index.resolve(object);
  return (
    target.kind === "parameter" &&
    index.getMembers(name as string).some(({ parent }) => parent.kind === "object" && parent.isArgument)
  );
}
