// Constructors for expressions, which the summarizer and the library models share.
import type {
  Call,
  Expression,
  FunctionSummary,
  Layer,
  MarkerName,
  ObjectLiteral,
  Operator,
  Site,
} from "./summary.ts";

export const NOTHING: Expression = { kind: "nothing" };

export const createMarker = (name: MarkerName): Expression => ({ kind: "marker", name });
export const EXTERNAL = createMarker("external");

export function unite(...operands: (Expression | undefined | false)[]): Expression {
  const present = operands.filter((operand): operand is Expression => !!operand && operand !== NOTHING);
  return present.length > 1 ? { kind: "union", operands: present } : (present[0] ?? NOTHING);
}

export function operate(operator: Operator, operand: Expression | undefined): Expression {
  return !operand || operand === NOTHING ? NOTHING : { kind: "operation", operator, operand };
}

function defineLayerOperator(
  kind: "extract" | "strip" | "wrap",
  layer: Layer,
): (operand?: Expression) => Expression {
  const operator = { kind, layer };
  return (operand) => operate(operator, operand);
}

export const getDirectErrors = defineLayerOperator("extract", "direct");
export const getRejections = defineLayerOperator("extract", "rejected");
export const getIterationErrors = defineLayerOperator("extract", "iterated");
export const getRetainedErrors = defineLayerOperator("extract", "retained");
export const getFulfillment = defineLayerOperator("strip", "rejected");
export const toRejection = defineLayerOperator("wrap", "rejected");
export const toIterationError = defineLayerOperator("wrap", "iterated");
export const toContained = defineLayerOperator("wrap", "contained");
export const toRetained = defineLayerOperator("wrap", "retained");

const ITEMS: Operator = { kind: "items" };
export const getItems = (collection?: Expression): Expression => operate(ITEMS, collection);

export const getThrown = (call: Call): Expression => ({ kind: "outcome", outcome: "thrown", call });
export const getSignaled = (call: Call): Expression => ({ kind: "outcome", outcome: "signaled", call });

export function getSite(expression: Expression): Site | undefined {
  return "site" in expression ? expression.site : undefined;
}

/** Returns the property `name` of `options`, which may lack it. */
export function getOption(options: Expression | undefined, name: string): Expression {
  const site = options && options.kind !== "function" && getSite(options);
  return site
    ? { kind: "access", site, object: options, objectSite: site, name, isImplicit: true, isOption: true }
    : NOTHING;
}

/** Creates a call that is not written in the source, at the location of `origin`. */
export function createCall(
  origin: Pick<Call, "site" | "owner">,
  callee: Expression,
  args: readonly Expression[],
  { spreadIndex = Infinity, form = "callback" }: Partial<Pick<Call, "spreadIndex" | "form">> = {},
): Call {
  const { site, owner } = origin;
  return { kind: "call", site, owner, callee, calleeSite: getSite(callee) ?? site, args, spreadIndex, form };
}

/** Creates an object that is not written in the source. */
export function createObject(
  site: Site,
  owner: FunctionSummary,
  values: Record<string, Expression> = {},
  name?: string,
): ObjectLiteral {
  const parent: ObjectLiteral = {
    kind: "object",
    site,
    name,
    owner,
    members: [],
    spreads: [],
    isArgument: false,
  };
  for (const [key, expression] of Object.entries(values))
    parent.members.push({ name: key, site, parent, expression, owner, isStatic: false, isDeclaration: true });
  return parent;
}

/** The last name in `expression`, such as `save` in `users.save`. */
export function getName(expression: Expression): string | undefined {
  if (expression.kind === "super") return "super";
  return expression.kind === "call"
    ? getName(expression.callee)
    : "name" in expression
      ? expression.name
      : undefined;
}

/** The methods that may add an argument to their receiver. The library models decide whether a call does. */
export const ADDING_METHODS = ["push", "unshift", "splice", "add", "set", "defer", "adopt", "use"] as const;
