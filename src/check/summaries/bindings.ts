// Declarations, assignments and destructuring.
import type * as Ast from "typescript/ast";
import type { Builder } from "./builder.ts";
import { createCall, createMarker, getItems, getIterationErrors, NOTHING, unite } from "./expressions.ts";
import type { Access, Expression, Member, Site, Variable } from "./summary.ts";

/** Returns the text of a property name, or `undefined` if it is computed. */
export function getPropertyName(builder: Builder, node: Ast.Node): string | undefined {
  const { ts } = builder;
  return ts.isComputedPropertyName(node)
    ? getKeyText(builder, node.expression)
    : (node as Ast.Identifier).text;
}

/** Returns the property that the key expression `node` names, if its syntax shows that. */
export function getKeyText({ ts }: Builder, node: Ast.Node): string | undefined {
  if (ts.isStringLiteral(node) || ts.isNoSubstitutionTemplateLiteral(node)) return node.text;
  const isSymbol =
    ts.isPropertyAccessExpression(node) &&
    ts.isIdentifier(node.expression) &&
    node.expression.text === "Symbol";
  return isSymbol ? `Symbol.${node.name.text}` : undefined;
}

export function addMember(builder: Builder, member: Omit<Member, "owner">): void {
  const owned = { ...member, owner: builder.owner };
  if (member.parent.kind !== "assigned") member.parent.members.push(owned);
  builder.file.members.push(owned);
}

export function addAccessorEffect(builder: Builder, access: Access, prefix: "get" | "set"): void {
  if (access.name) builder.effects.push({ kind: "accessor", prefix, access, owner: builder.owner });
}

/** Records a call that the language makes if `object` has the method `name`. */
export function addImplicitCall(builder: Builder, object: Expression, site: Site, name: string): Expression {
  const callee: Access = { kind: "access", site, object, objectSite: site, name, isImplicit: true };
  return builder.addCall(createCall({ site, owner: builder.owner }, callee, [], { form: "call" }));
}

const OPEN = createMarker("open");

/** Records the errors of iterating over `iterable`, and returns its items. */
export function iterate(builder: Builder, iterable: Expression, node: Ast.Node, isAsync = false): Expression {
  if (iterable === NOTHING) return NOTHING;
  const site = builder.createSite(node);
  const names = isAsync ? ["Symbol.iterator", "Symbol.asyncIterator"] : ["Symbol.iterator"];
  // The iterable's type selects the implementation, which is much cheaper than tracing every array.
  const iterators =
    iterable.kind === "array" ? [] : names.map((name) => addImplicitCall(builder, OPEN, site, name));
  const all = unite(iterable, ...iterators);
  builder.addEffect(getIterationErrors(all));
  return getItems(all);
}

/**
 * Gives `value` to the name or pattern `target`.
 * @param declare Declares a name. Without it, `target` is the left side of an assignment.
 */
export function bind(
  builder: Builder,
  target: Ast.Node,
  value: Expression,
  declare?: (name: string) => Variable,
): void {
  const { ts, owner } = builder;
  if (ts.isIdentifier(target)) {
    if (declare) declare(target.text).values.push({ expression: value, owner });
    else store(builder, builder.visit(target), value, "assignment");
  } else if (ts.isObjectBindingPattern(target) || ts.isObjectLiteralExpression(target)) {
    const objectSite = builder.createSite(target);
    for (const element of ts.isObjectBindingPattern(target) ? target.elements : target.properties)
      bindProperty(builder, element, value, objectSite, declare);
  } else if (ts.isArrayBindingPattern(target) || ts.isArrayLiteralExpression(target)) {
    const items = iterate(builder, value, target);
    for (const element of target.elements) bind(builder, element, items, declare);
  } else if (ts.isBindingElement(target) || ts.isParameterDeclaration(target)) {
    if (target.name) bind(builder, target.name, addDefault(builder, value, target.initializer), declare);
  } else if (ts.isBinaryExpression(target)) {
    bind(builder, target.left, addDefault(builder, value, target.right));
  } else if (ts.isSpreadElement(target) || ts.isSpreadAssignment(target)) {
    bind(builder, target.expression, value);
  } else {
    const { effects } = builder;
    const destination = builder.visit(target);
    // The last effect is the read of `destination`, which an assignment does not perform.
    const last = effects.at(-1);
    if (last?.kind === "accessor" && last.access === destination) effects.pop();
    if (destination.kind === "access") addAccessorEffect(builder, destination, "set");
    store(builder, destination, value, "assignment");
  }
}

function bindProperty(
  builder: Builder,
  element: Ast.Node,
  object: Expression,
  objectSite: Site,
  declare?: (name: string) => Variable,
): void {
  const { ts } = builder;
  const { propertyName, name: nameNode, dotDotDotToken } = element as Ast.BindingElement;
  const keyNode = propertyName ?? nameNode;
  if (dotDotDotToken || !keyNode) return bind(builder, element, object, declare);
  const name = getPropertyName(builder, keyNode);
  const key =
    name === undefined ? builder.visit((keyNode as Ast.ComputedPropertyName).expression) : undefined;
  const access: Access = {
    kind: "access",
    site: builder.createSite(nameNode as Ast.Node),
    object,
    objectSite,
    name,
    key,
  };
  addAccessorEffect(builder, access, "get");
  bind(
    builder,
    ts.isPropertyAssignment(element) ? element.initializer : ts.isBindingElement(element) ? element : keyNode,
    access,
    declare,
  );
}

function addDefault(builder: Builder, value: Expression, initializer: Ast.Node | undefined): Expression {
  return initializer
    ? { kind: "union", operator: "default", operands: [value, builder.visit(initializer)] }
    : value;
}

/** Records that the variable or property `destination` is assigned `value`, or that its collection receives `value`. */
export function store(
  builder: Builder,
  destination: Expression,
  value: Expression,
  mode: "assignment" | "addition",
): void {
  const { owner, file } = builder;
  const isPrimitive = value === NOTHING || value.kind === "literal" || value.kind === "test";
  if (destination.kind === "access") file.writtenNames.add(destination.name);
  if (value.kind === "reference")
    owner.storedReferences.push({
      reference: value,
      ignore: builder.getIgnoreComment(builder.nodes[value.site.index] as Ast.Node),
    });
  const addToUnnamedCollection = (): unknown =>
    file.additions.push({ collection: destination, expression: value, owner });
  if (destination.kind === "reference") {
    builder.defer(() => {
      const { variable } = destination;
      if (!variable) return;
      variable.isReassigned = true;
      if (isPrimitive && mode === "addition") return;
      variable.values.push({ expression: value, owner });
      // The collection may have been created elsewhere, and be read there.
      const initial = variable.values[0]?.expression;
      const isCreatedHere =
        initial?.kind === "array" ||
        initial?.kind === "object" ||
        (initial?.kind === "call" && initial.form === "new");
      if (mode === "addition" && !isCreatedHere) addToUnnamedCollection();
    });
  } else if (isPrimitive) {
    // A primitive is neither a function nor an error.
  } else if (destination.kind !== "access") {
    addToUnnamedCollection();
  } else if (destination.name === undefined) {
    store(builder, destination.object, value, "addition");
  } else if (isDescriptorValue(builder, destination)) {
    owner.returns.push({ expression: value, guard: undefined });
  } else {
    const { object, objectSite, name, site } = destination;
    const parent =
      (object.kind === "this" && owner.thisOwner) || ({ kind: "assigned", site: objectSite } as const);
    addMember(builder, {
      name,
      site,
      parent,
      expression: value,
      isStatic: owner.isStatic,
      isDeclaration: false,
    });
    if (mode === "addition") addToUnnamedCollection();
  }
}

/** A legacy decorator provides its replacement by assigning the `value` of its third parameter, and not by returning it. */
function isDescriptorValue({ ts, owner, nodes }: Builder, { object, name }: Access): boolean {
  const third = owner.parameters[2] && (nodes[owner.parameters[2].site.index] as Ast.Node);
  return (
    name === "value" &&
    object.kind === "reference" &&
    !!third &&
    ts.isIdentifier(third) &&
    third.text === object.name
  );
}
