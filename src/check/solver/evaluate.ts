// Evaluates the expressions of a summary. A call reads its callee's solution, and never evaluates its body.
import { mayHoldFailure } from "../models/library-model.ts";
import { STORED_REJECT } from "../models/rules.ts";
import { createCall, getSite } from "../summaries/expressions.ts";
import type {
  Access,
  Call,
  Expression,
  FunctionSummary,
  Reference,
  Site,
  Throw,
  Variable,
} from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import { mayDependOnFlag, mayNarrow } from "./conditions.ts";
import { invoke } from "./invoke.ts";
import { getOperandDemand } from "./substitute.ts";
import { getTypedContract, getTypedErrors } from "./typed-values.ts";
import {
  type Demand,
  EMPTY,
  type Environment,
  fromTerm,
  type FunctionTerm,
  MARKERS,
  merge,
  mergeEach,
  type Outcome,
  type Self,
  type Step,
  type Term,
  type Value,
} from "./value.ts";

const TO_REJECTION: Step = { kind: "wrap", layer: "rejected" };
const TO_ITERATION_ERROR: Step = { kind: "wrap", layer: "iterated" };

/** Computes one outcome of a function from its summary. */
export function computeOutcome(analysis: Analysis, { summary, self }: FunctionTerm, outcome: Outcome): Value {
  const { effects, returns, calls, storedReferences, isAsync, isGenerator } = summary;
  if (outcome === "signaled") {
    const stored = storedReferences.filter(
      ({ reference: { variable, site } }) =>
        isParameter(variable) && analysis.facts.getType(site).shapes.includes("function"),
    );
    const getStoredErrors = (reference: Reference): Value =>
      analysis.apply(
        analysis.terms.intern(["stored", reference], (): Step => ({
          kind: "unresolve",
          site: reference.site,
          reason: STORED_REJECT,
          isSink: true,
        })),
        evaluate(analysis, reference, self, "all"),
        "all",
      );
    return mergeEach(
      calls,
      (call) => evaluateCall(analysis, call, self, outcome),
      mergeEach(stored, (each) => ignore(analysis, getStoredErrors(each.reference), each)),
    );
  }
  const isDeferred = isAsync || isGenerator;
  const thrown = isDeferred === (outcome === "thrown") ? EMPTY : evaluateEffects(analysis, effects, self);
  if (outcome === "thrown") return thrown;
  const deferred = analysis.apply(isGenerator ? TO_ITERATION_ERROR : TO_REJECTION, thrown, outcome);
  const result = mergeEach(
    returns,
    ({ expression }) => evaluate(analysis, expression, self, outcome),
    deferred,
  );
  // String literals matter only as arguments, and a result could accumulate thousands.
  const terms = result.terms.filter(({ kind }) => kind !== "literal");
  return terms.length === result.terms.length
    ? result
    : merge({ bits: result.bits, terms }, MARKERS.external);
}

function isParameter(variable: Variable | undefined): boolean {
  return variable?.values[0]?.expression.kind === "parameter";
}

function evaluateEffects(analysis: Analysis, effects: readonly Expression[], self: Self): Value {
  let result = EMPTY;
  for (const effect of effects) result = merge(result, evaluate(analysis, effect, self, "failures"));
  return result;
}

export function evaluate(analysis: Analysis, expression: Expression, self: Self, demand: Demand): Value {
  switch (expression.kind) {
    case "outcome": {
      const { call, outcome } = expression;
      if (outcome !== "added") return evaluateCall(analysis, call, self, outcome);
      const { added } = analysis.getModel(call);
      return added ? evaluate(analysis, added, self, demand) : EMPTY;
    }
    case "accessor": {
      const call = getAccessorCall(analysis, expression.access, expression.prefix, expression.owner);
      return call ? evaluateCall(analysis, call, self, "thrown") : EMPTY;
    }
    case "call":
      return evaluateCall(analysis, expression, self, demand);
    case "reference":
      return evaluateReference(analysis, expression, self, demand);
    case "parameter":
      return fromTerm(expression);
    case "access":
      return evaluateAccess(analysis, expression, self, demand);
    case "operation": {
      const { operator, operand } = expression;
      if (operator.kind === "functions" && demand === "failures") return EMPTY;
      return analysis.apply(
        operator,
        evaluate(analysis, operand, self, getOperandDemand(operator, demand)),
        demand,
      );
    }
    case "union":
      return mergeEach(expression.operands, (operand) => evaluate(analysis, operand, self, demand));
    case "array": {
      const collection = demand === "all" ? getSiteTerm(analysis, "collection", expression.site) : EMPTY;
      return mergeEach(expression.items, (item) => evaluate(analysis, item, self, demand), collection);
    }
    case "throw":
      return (
        analysis.tracer?.mark(
          expression,
          () => evaluate(analysis, expression.operand, self, demand),
          "thrown",
        ) ?? evaluateThrow(analysis, expression, self)
      );
    case "caught":
      return analysis.solve(
        ["caught", self, expression],
        () => evaluateEffects(analysis, expression.effects, self),
        { isLocal: true },
      );
    case "import":
      return evaluateImport(analysis, expression, demand);
    case "global":
      return analysis.substitute(
        evaluate(analysis, expression.expression, undefined, demand),
        "global",
        demand,
      );
    case "unresolved":
      return analysis.atoms.getUnresolved(expression.site, expression.reason);
    case "marker":
      return expression.name === "aggregate"
        ? analysis.atoms.getAggregate()
        : demand === "all"
          ? MARKERS[expression.name]
          : EMPTY;
    case "typed":
      if (expression.as === "errors") return getTypedErrors(analysis, expression.site);
  }
  return demand === "all" ? evaluateDefinition(analysis, expression, self) : EMPTY;
}

/** Evaluates an expression whose value can hold no error directly. */
function evaluateDefinition(analysis: Analysis, expression: Expression, self: Self): Value {
  const { terms, index } = analysis;
  switch (expression.kind) {
    case "function":
      return fromTerm(terms.getClosure(expression, analysis.restrictSelf(self, expression)));
    case "object":
      return fromTerm(terms.getClosure(expression, analysis.restrictSelf(self, expression.owner)));
    case "class":
      return terms.getClassValue("class", expression);
    case "literal": {
      const text = expression.value;
      return typeof text === "string"
        ? terms.intern(["literal", text], () => fromTerm({ kind: "literal", text }))
        : EMPTY;
    }
    case "typed":
      return expression.as === "contract"
        ? getTypedContract(analysis, expression.site)
        : getSiteTerm(analysis, expression.as as "operation" | "declaration", expression.site);
    case "this":
    case "super": {
      const { thisOwner, isStatic } = expression.owner;
      if (thisOwner?.kind !== "class")
        return thisOwner ? evaluate(analysis, thisOwner, undefined, "all") : MARKERS.unknown;
      const exact = analysis.restrictSelf(self, expression.owner);
      const classes = exact ? [exact] : [thisOwner, ...index.getSubclasses(thisOwner)];
      return mergeEach(classes, (summary) => terms.getClassValue(isStatic ? "class" : "instance", summary));
    }
    default:
      return EMPTY;
  }
}

function getSiteTerm(
  { terms }: Analysis,
  kind: "collection" | "imported" | "operation" | "declaration",
  site: Site,
): Value {
  return terms.intern([kind, site], () => fromTerm({ kind, site }));
}

function evaluateCall(analysis: Analysis, call: Call, self: Self, outcome: Outcome): Value {
  const { tracer } = analysis;
  if (tracer && call.form !== "callback")
    return tracer.mark(call, () => evaluateModel(analysis, call, self, outcome), outcome);
  const value = evaluateModel(analysis, call, self, outcome);
  return ignore(analysis, value, call);
}

function evaluateModel(analysis: Analysis, call: Call, self: Self, outcome: Outcome): Value {
  const model = analysis.getModel(call);
  const demand = outcome === "all" ? "all" : "failures";
  const modeled = model[outcome === "thrown" || outcome === "signaled" ? outcome : "result"];
  const value = modeled ? evaluate(analysis, modeled, self, demand) : EMPTY;
  if (!model.callee) return value;
  const bound = analysis.terms.bindCall(call, analysis.restrictSelf(self, call.owner));
  return merge(value, invoke(analysis, evaluate(analysis, model.callee, self, "all"), outcome, bound));
}

function ignore(analysis: Analysis, value: Value, { ignore: comment }: Pick<Call, "ignore">): Value {
  return comment
    ? analysis.apply(
        analysis.terms.intern(["ignore", comment], () => ({ kind: "ignore", comment })),
        value,
        "all",
      )
    : value;
}

function evaluateThrow(analysis: Analysis, statement: Throw, self: Self): Value {
  const value = ignore(analysis, evaluate(analysis, statement.operand, self, "failures"), statement);
  const { bits, terms } = value;
  const [parameter] = statement.owner.parameters;
  if (!bits || !parameter || !mayDependOnFlag(statement)) return value;
  const step = analysis.terms.intern(["guard", statement, bits], (): Step => ({
    kind: "guard",
    statement,
    bits,
  }));
  return { bits: 0n, terms: [...terms, analysis.terms.getStepTerm(step, parameter)] };
}

function evaluateReference(analysis: Analysis, reference: Reference, self: Self, demand: Demand): Value {
  const { variable, name } = reference;
  if (!variable) {
    const global = analysis.index.findGlobal(name);
    return global
      ? evaluate(analysis, global, undefined, demand)
      : demand === "all"
        ? MARKERS.external
        : EMPTY;
  }
  const value = evaluateVariable(analysis, variable, analysis.restrictSelf(self, variable.owner), demand);
  const mayHaveError =
    value.bits !== 0n || value.terms.some(({ kind }) => kind === "step" || kind === "parameter");
  const step =
    reference.guard &&
    mayHaveError &&
    analysis.terms.intern(["narrow", reference], (): Step | undefined =>
      mayNarrow(analysis, reference) ? { kind: "narrow", reference } : undefined,
    );
  return step ? analysis.apply(step, value, demand) : value;
}

function evaluateVariable(analysis: Analysis, variable: Variable, self: Self, demand: Demand): Value {
  const { values, owner } = variable;
  const only = values.length === 1 && !variable.isReassigned ? values[0]?.expression : undefined;
  // These cannot depend on the variable itself, so they need no cell.
  if (only?.kind === "parameter" || only?.kind === "function" || only?.kind === "caught")
    return evaluate(analysis, only, self, demand);
  const target = only?.kind === "import" ? analysis.index.resolve(only) : undefined;
  if (target?.kind === "function") return evaluate(analysis, target, undefined, demand);

  const compute = (): Value =>
    mergeEach(values, (assignment) => {
      // The parameters of a nested function that assigns the variable have no meaning outside that function.
      let environment: Environment;
      for (
        let nested: FunctionSummary | undefined = assignment.owner;
        nested && nested !== owner;
        nested = nested.parent
      )
        environment = analysis.terms.extend(environment, nested, "global");
      return analysis.substitute(
        evaluate(analysis, assignment.expression, self, demand),
        environment,
        demand,
      );
    });
  return analysis.solve([demand, self, variable], compute, { isLocal: !!owner.parent, demand });
}

function evaluateImport(
  analysis: Analysis,
  { site, specifier, name }: Extract<Expression, { kind: "import" }>,
  demand: Demand,
): Value {
  const file = analysis.facts.resolveModule(site.file, specifier);
  const exported = file && name !== undefined ? analysis.index.findExport(file, name) : undefined;
  if (exported)
    return analysis.solve([demand, undefined, exported], () =>
      evaluate(analysis, exported, undefined, demand),
    );
  if (demand === "failures") return EMPTY;
  if (file && name === undefined)
    return analysis.terms.intern(["module", file], () => fromTerm({ kind: "module", file }));
  return getSiteTerm(analysis, "imported", site);
}

function getAccessorCall(
  { index, terms }: Analysis,
  access: Access,
  prefix: "get" | "set",
  owner: FunctionSummary,
): Call | undefined {
  if (!index.accessorNames[prefix].has(access.name)) return undefined;
  return terms.intern(["accessor", prefix, access], () => {
    const callee = { ...access, name: `${prefix} ${access.name}`, isImplicit: true };
    return createCall({ site: access.site, owner }, callee, [], { form: "call" });
  });
}

function evaluateAccess(analysis: Analysis, access: Access, self: Self, demand: Demand): Value {
  const constant = analysis.index.resolve(access);
  if (constant !== access)
    return analysis.solve([demand, self, access], () => evaluate(analysis, constant, self, demand));
  const { object, name, key } = access;
  if (demand === "failures" && object.kind !== "this" && !mayHoldFailure(analysis.index, access))
    return EMPTY;
  const value = evaluate(analysis, object, self, "all");
  const options = name === undefined && key ? getKeyOptions(analysis, key) : undefined;
  if (!options || !key) return analysis.apply(access, value, demand);
  // A key that is a parameter stays symbolic, so that each caller of `fail(code)` gets only its own code.
  const keys = key.kind === "reference" ? evaluate(analysis, key, self, "all") : MARKERS.unknown;
  const getMember = (term: Term): Value =>
    term.kind === "step" || term.kind === "parameter"
      ? analysis.apply(access, fromTerm(term), demand)
      : analysis.apply(
          analysis.terms.intern(["key", access, term], (): Step => ({
            kind: "key",
            object: term,
            access,
            options,
          })),
          keys,
          demand,
        );
  return mergeEach(value.terms, getMember, analysis.apply(access, { bits: value.bits, terms: [] }, demand));
}

/** Returns the strings that `key` may be, or `undefined` if they are not known. */
function getKeyOptions(analysis: Analysis, key: Expression): readonly string[] | undefined {
  if (key.kind === "literal") return [String(key.value)];
  const site = getSite(key);
  if (site) return analysis.facts.getType(site).stringLiterals;
  const options =
    key.kind === "union" ? key.operands.map((operand) => getKeyOptions(analysis, operand)) : [undefined];
  return options.every((each) => each !== undefined) ? options.flat() : undefined;
}
