// Decides guards, where they test a caught error's code or a literal argument.
import { getOrCreate } from "../memoize.ts";
import { getWirefaultName, toContract } from "../models/wirefault.ts";
import { getName } from "../summaries/expressions.ts";
import type { Call, Expression, Guard, Parameter, Reference, Throw, Variable } from "../summaries/summary.ts";
import type { Analysis } from "./analysis.ts";
import type { Atom } from "./atoms.ts";
import { isSameEntry } from "./verdict.ts";

const UNDECIDED = Symbol("undecided");
/** The error that is being tested. */
const SUBJECT = Symbol("subject");
/** An expression represents an object whose definition is known. */
type Constant = string | boolean | null | undefined | typeof UNDECIDED | typeof SUBJECT | Expression;

const MAX_DEPTH = 40;
const PROBE: Atom = { error: { code: "", stage: "action", source: "entry" } };

interface Context {
  readonly analysis: Analysis;
  readonly subject?: Variable;
  readonly atom?: Atom;
  readonly args: ReadonlyMap<Parameter, Constant>;
  readonly state: { isSubjectTested: boolean; depth: number };
}

function createContext(analysis: Analysis, reference: Reference, atom: Atom): Context {
  // `const error = caught as Error` names the same value.
  let subject = reference.variable as Variable;
  for (
    let alias = subject.values[0]?.expression, i = 0;
    alias?.kind === "reference" && alias.variable && i < MAX_DEPTH;
    i++
  ) {
    if (alias.variable.isReassigned) break;
    subject = alias.variable;
    alias = subject.values[0]?.expression;
  }
  return { analysis, subject, atom, args: new Map(), state: { isSubjectTested: false, depth: 0 } };
}

/** True if the guards of `reference` test which error its variable is. */
export function mayNarrow(analysis: Analysis, reference: Reference): boolean {
  if (reference.variable?.isReassigned) return false;
  const context = createContext(analysis, reference, PROBE);
  for (let { guard } = reference; guard; guard = guard.outer) interpret(guard.condition, context);
  return context.state.isSubjectTested;
}

/** Returns the errors in `bits` with which the guards of `reference` can hold. */
export function narrow(analysis: Analysis, reference: Reference, bits: bigint): bigint {
  const verdicts = analysis.terms.intern(["verdicts", reference], () => new Map<unknown, boolean>());
  return analysis.atoms.map(bits, (atom, bit) =>
    getOrCreate(
      verdicts,
      atom.error,
      () => decideGuards(reference.guard, createContext(analysis, reference, atom)) !== false,
    )
      ? bit
      : 0n,
  );
}

/** True if a guard of `statement` tests one of its function's parameters, or a property of one, as a flag. */
export function mayDependOnFlag({ guard: innermost, owner }: Throw): boolean {
  const isFlag = (expression: Expression | undefined, depth: number): boolean => {
    if (!expression || depth > MAX_DEPTH) return false;
    if (expression.kind === "reference")
      return (
        !expression.variable?.isReassigned && isFlag(expression.variable?.values[0]?.expression, depth + 1)
      );
    if (expression.kind === "access") return isFlag(expression.object, depth + 1);
    if (expression.kind === "parameter") return expression.owner === owner;
    return (
      (expression.kind === "union" || expression.kind === "test") &&
      expression.operands.some((operand) => isFlag(operand, depth + 1))
    );
  };
  for (let guard = innermost; guard; guard = guard.outer) if (isFlag(guard.condition, 0)) return true;
  return false;
}

/** False if the literal arguments of `call` show that `statement` is not reached. */
export function mayReach(analysis: Analysis, statement: Throw, call: Call): boolean {
  if (call.form === "entry" || call.form === "callback") return true;
  const context: Context = { analysis, args: new Map(), state: { isSubjectTested: false, depth: 0 } };
  return (
    decideGuards(statement.guard, {
      ...context,
      args: bindArguments(statement.owner.parameters, call, context),
    }) !== false
  );
}

function bindArguments(
  parameters: readonly Parameter[],
  { args, spreadIndex }: Call,
  context: Context,
): Map<Parameter, Constant> {
  const getArgument = ({ index, isRest }: Parameter): Constant =>
    isRest || index >= spreadIndex ? UNDECIDED : args[index] && interpret(args[index], context);
  return new Map(parameters.map((parameter) => [parameter, getArgument(parameter)]));
}

function decideGuards(innermost: Guard | undefined, context: Context): boolean | undefined {
  let result: boolean | undefined = true;
  for (let guard = innermost; guard; guard = guard.outer) {
    const truth = toTruth(interpret(guard.condition, context));
    if (truth === !guard.expected) return false;
    if (truth === undefined) result = undefined;
  }
  return result;
}

function toTruth(value: Constant): boolean | undefined {
  if (typeof value === "object" && value)
    return value.kind === "object" || value.kind === "array" || undefined;
  return value === UNDECIDED ? undefined : !!value;
}

function interpret(expression: Expression, context: Context): Constant {
  const { state } = context;
  if (state.depth > MAX_DEPTH) return UNDECIDED;
  state.depth++;
  const result = interpretExpression(expression, context);
  state.depth--;
  return result;
}

function interpretExpression(expression: Expression, context: Context): Constant {
  switch (expression.kind) {
    case "literal":
      return expression.value;
    case "parameter":
      return context.args.has(expression) ? context.args.get(expression) : UNDECIDED;
    case "reference": {
      const { variable } = expression;
      if (variable && variable === context.subject) return SUBJECT;
      const initial = variable && !variable.isReassigned && variable.values[0]?.expression;
      return initial ? interpret(initial, context) : UNDECIDED;
    }
    case "import": {
      const target = context.analysis.index.resolve(expression);
      return target.kind === "import" ? target : interpret(target, context);
    }
    case "object":
    case "array":
      return expression;
    case "access":
      return interpretAccess(expression.object, expression.name, context);
    case "call":
      return interpretCall(expression, context);
    case "union":
    case "test":
      return interpretOperator(expression.operator, expression.operands, context);
    default:
      return UNDECIDED;
  }
}

function interpretAccess(objectExpression: Expression, name: string | undefined, context: Context): Constant {
  const object = interpret(objectExpression, context);
  if (object === SUBJECT && (name === "code" || name === "_tag")) {
    context.state.isSubjectTested = true;
    return context.atom?.error?.code ?? UNDECIDED;
  }
  if (object === undefined || object === null) return undefined;
  if (
    typeof object !== "object" ||
    object.kind !== "object" ||
    object.spreads.length > 0 ||
    name === undefined
  )
    return UNDECIDED;
  // An object that has a name may be changed through that name.
  if (!object.isArgument && context.analysis.index.writtenNames.has(name)) return UNDECIDED;
  const members = object.members.filter(
    (member) => member.name === name || member.name === undefined || member.name === `get ${name}`,
  );
  return members.length > 1 ? UNDECIDED : members[0] && interpret(members[0].expression, context);
}

function interpretOperator(
  operator: string | undefined,
  [left, right]: readonly Expression[],
  context: Context,
): Constant {
  if (!operator || !left) return UNDECIDED;
  const first = interpret(left, context);
  const truth = toTruth(first);
  if (operator === "!") return truth === undefined ? UNDECIDED : !truth;
  if (operator === "instanceof")
    return first === SUBJECT ? isInstanceOf(right as Expression, context) : UNDECIDED;
  const second = interpret(right as Expression, context);
  if (operator === "default") return first === undefined ? second : first === null ? UNDECIDED : first;
  if (operator === "&&" || operator === "||") {
    const decisive = operator === "||";
    if (truth !== undefined) return truth === decisive ? first : second;
    return toTruth(second) === decisive ? decisive : UNDECIDED;
  }
  if ([first, second].some((value) => value === UNDECIDED || (typeof value === "object" && value)))
    return UNDECIDED;
  return operator === "==" ? (first ?? null) === (second ?? null) : first === second;
}

function isInstanceOf(classExpression: Expression, { analysis, state }: Context): Constant {
  state.isSubjectTested = true;
  const target = analysis.index.resolve(classExpression);
  if (target.kind === "class") return false;
  if (target.kind === "reference" && !target.variable)
    return target.name === "Error" || target.name === "Object";
  if (getWirefaultName(analysis.index, target) === "PublicError") return true;
  // `toConnectError` returns a `ConnectError` that represents the public error.
  return target.kind === "import" && getName(target) !== "ConnectError" ? false : UNDECIDED;
}

function interpretCall(call: Call, context: Context): Constant {
  const { analysis, atom, state } = context;
  const { callee } = call;
  const args = context.subject ? call.args.map((argument) => interpret(argument, context)) : [];
  if (
    callee.kind === "access" &&
    (callee.name === "includes" || callee.name === "has") &&
    typeof args[0] === "string"
  )
    return includesText(callee.object, args[0], context);
  if (!args.includes(SUBJECT)) return call;
  const name = getWirefaultName(analysis.index, callee);
  if (name === "isPublicError" || name === "isErrorOf") state.isSubjectTested = true;
  if (name === "isPublicError") return atom?.error || atom?.unresolved ? true : false;
  if (name === "isErrorOf") {
    const [contract] = args;
    const isKnown = typeof contract === "object" && contract && atom?.error;
    const terms = isKnown ? analysis.evaluate(toContract(contract, call), undefined, "all").terms : [];
    if (!atom?.error || terms.length !== 1 || terms[0]?.kind !== "contract") return UNDECIDED;
    const { error } = atom;
    return (
      (error.stage === "action" &&
        isSameEntry(
          error,
          terms[0].entries.find(({ code }) => code === error.code),
        )) ??
      UNDECIDED
    );
  }
  const predicate = analysis.index.resolve(callee);
  if (predicate.kind !== "function" || predicate.isAsync) return UNDECIDED;
  const inner = { ...context, args: bindArguments(predicate.parameters, call, context) };
  const verdicts = predicate.returns.map(({ guard }) => decideGuards(guard, inner));
  const truths = predicate.returns.flatMap(({ expression }, i) =>
    verdicts[i] === false ? [] : [toTruth(interpret(expression, inner))],
  );
  // Unless one `return` is certain, the predicate may also end without one.
  if (!verdicts.includes(true)) truths.push(false);
  return truths.every((truth) => truth === truths[0]) ? (truths[0] ?? UNDECIDED) : UNDECIDED;
}

/** Decides `list.includes(text)` or `set.has(text)`, for a list that is written out and never changed. */
function includesText(collection: Expression, text: string, context: Context): Constant {
  let list = interpret(collection, context);
  if (typeof list === "object" && list?.kind === "call" && list.form === "new" && list.args[0])
    list = interpret(list.args[0], context);
  if (typeof list !== "object" || list?.kind !== "array") return UNDECIDED;
  const items = list.items.map((item) => interpret(item, context));
  return items.includes(text) || (items.every((item) => typeof item === "string") ? false : UNDECIDED);
}
