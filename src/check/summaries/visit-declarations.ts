// Functions, classes and object literals.
import type * as Ast from "typescript/ast";
import type { Compiler } from "../compiler/load-compiler.ts";
import { addMember, bind, getPropertyName } from "./bindings.ts";
import type { Builder, Visitors } from "./builder.ts";
import { createCall, createObject, EXTERNAL, getName, NOTHING, unite } from "./expressions.ts";
import type {
  ClassSummary,
  Expression,
  FunctionSummary,
  ObjectLiteral,
  Parameter,
  Variable,
} from "./summary.ts";

type FunctionNode = Ast.FunctionDeclaration | Ast.ArrowFunction | Ast.MethodDeclaration;
type ThisTraits = Pick<FunctionSummary, "thisOwner" | "isStatic">;

const NO_THIS: ThisTraits = { thisOwner: undefined, isStatic: false };

/** Declares the name of a function, a class or an enum, and exports it if `node` has that modifier. */
export function declareNamed(
  builder: Builder,
  node: Ast.ModifiersBase & { name?: Ast.Node | undefined },
  value: Expression,
): void {
  const { ModifierFlags } = builder.ts;
  const name = (node.name as Ast.Identifier | undefined)?.text ?? "default";
  builder.declare(name).values.push({ expression: value, owner: builder.owner });
  const flags = node.modifierFlags;
  if (flags & ModifierFlags.Export)
    builder.exports.set(
      flags & ModifierFlags.Default ? "default" : name,
      builder.createReference(node, name),
    );
}

function summarizeFunction(
  builder: Builder,
  node: FunctionNode,
  name: string | undefined,
  { thisOwner, isStatic }: ThisTraits,
): FunctionSummary {
  const { ts } = builder;
  const isAsync = !!(node.modifierFlags & ts.ModifierFlags.Async);
  const summary = builder.createFunction(node, {
    name,
    thisOwner,
    isStatic,
    isAsync,
    isGenerator: !!node.asteriskToken,
  });
  const body = node.body as Ast.Node;
  const { opaqueRanges } = builder.file;
  if (node.type && body.pos >= (opaqueRanges.at(-1) ?? 0)) opaqueRanges.push(body.pos, body.end);
  builder.runInFunction(summary, () => {
    if (ts.isFunctionExpression(node) && (node as Ast.FunctionDeclaration).name)
      builder.declare(name as string).values.push({ expression: summary, owner: summary });
    const hasTypeParameters = !!node.typeParameters || !!summary.parent?.parent || !!thisOwner;
    for (const parameter of node.parameters) addParameter(builder, parameter, hasTypeParameters);
    const expression = builder.visit(body, name);
    if (!ts.isBlock(body)) summary.returns.push({ expression, guard: undefined });
  });
  return summary;
}

/** @param hasTypeParameters A type parameter may be in scope, so the name of an annotation may not identify a type. */
function addParameter(builder: Builder, node: Ast.ParameterDeclaration, hasTypeParameters: boolean): void {
  const { ts, owner } = builder;
  const { name, type } = node;
  const text = ts.isIdentifier(name) ? name.text : undefined;
  if (text === "this") return;
  const [site, index] = [builder.createSite(name), owner.parameters.length];
  const parameter: Parameter = { kind: "parameter", site, owner, index, isRest: !!node.dotDotDotToken };
  owner.parameters.push(parameter);
  bind(builder, node, parameter, (variableName): Variable => {
    const variable = builder.declare(variableName);
    if (text && type && (!hasTypeParameters || type.kind === ts.SyntaxKind.StringKeyword))
      variable.typeName = type.getText();
    return variable;
  });
  if (text && owner.thisOwner && node.modifierFlags & ts.ModifierFlags.ParameterPropertyModifier) {
    const [parent, expression] = [owner.thisOwner, builder.createReference(name, text)];
    addMember(builder, {
      name: text,
      site: builder.createSite(node),
      parent,
      expression,
      isStatic: false,
      isDeclaration: false,
    });
  }
}

/** Adds the member that `node` declares in a class or an object literal. */
function visitMember(
  builder: Builder,
  node: Ast.Node,
  parent: ClassSummary | ObjectLiteral,
  isStatic: boolean,
): void {
  const { ts } = builder;
  const {
    name: nameNode,
    initializer,
    body,
  } = node as Ast.PropertyDeclaration & Pick<Ast.MethodDeclaration, "body">;
  const isShorthand = ts.isShorthandPropertyAssignment(node);
  if (!initializer && !body && !isShorthand) return;
  const text = getPropertyName(builder, nameNode);
  if (text === undefined) builder.visit(nameNode);
  const prefix = ts.isGetAccessorDeclaration(node) ? "get " : ts.isSetAccessorDeclaration(node) ? "set " : "";
  const traits = { thisOwner: parent, isStatic };
  const isFunction = body ?? (initializer && ts.isFunctionExpression(initializer));
  const value = isFunction
    ? summarizeFunction(
        builder,
        (initializer ?? node) as FunctionNode,
        (initializer as Ast.FunctionExpression | undefined)?.name?.text ?? text,
        traits,
      )
    : builder.visit(isShorthand ? nameNode : initializer, text);
  const expression =
    parent.kind === "class" ? applyDecorators(builder, node as Ast.MethodDeclaration, value) : value;
  const name = text === undefined ? undefined : prefix + text;
  addMember(builder, {
    name,
    site: builder.createSite(node),
    parent,
    expression,
    isStatic,
    isDeclaration: true,
  });
}

/** Returns `method`, and the functions with which its decorators may replace it. */
function applyDecorators(builder: Builder, node: Ast.MethodDeclaration, method: Expression): Expression {
  const { ts, owner } = builder;
  const decorators = Array.from(node.modifiers ?? []).filter(ts.isDecorator);
  return decorators.reduceRight((value, decorator) => {
    const site = builder.createSite(decorator);
    // A standard decorator takes the method first, and a legacy one takes its descriptor third.
    const descriptor = createObject(site, owner, { value });
    const call = createCall({ site, owner }, builder.visit(decorator.expression), [
      value,
      EXTERNAL,
      descriptor,
    ]);
    return unite(value, { kind: "operation", operator: { kind: "functions" }, operand: call });
  }, method);
}

function summarizeClass(
  builder: Builder,
  node: Ast.ClassDeclaration,
  name: string | undefined,
): ClassSummary {
  const { ts } = builder;
  const clauses = Array.from(node.heritageClauses ?? []);
  const baseNode = clauses.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
  const summary: ClassSummary = {
    kind: "class",
    site: builder.createSite(node),
    name: node.name?.text ?? name,
    members: [],
    base: baseNode && builder.visit((baseNode as Ast.ExpressionWithTypeArguments).expression),
    initializer: undefined,
    constructorFunction: undefined,
    hasHeritage: clauses.length > 0,
  };
  builder.file.classes.push(summary);
  const [staticInitializer, initializer] = [true, false].map((isStatic) =>
    builder.createFunction(node, {
      name: undefined,
      thisOwner: summary,
      isStatic,
      isAsync: false,
      isGenerator: false,
    }),
  ) as [FunctionSummary, FunctionSummary];
  summary.initializer = initializer;
  for (const member of node.members) {
    const isBlock = ts.isClassStaticBlockDeclaration(member);
    const isStatic = isBlock || !!((member as Ast.MethodDeclaration).modifierFlags & ts.ModifierFlags.Static);
    if (ts.isConstructorDeclaration(member)) {
      if (member.body)
        summary.constructorFunction = summarizeFunction(builder, member as never, "constructor", initializer);
    } else {
      builder.runInFunction(isStatic ? staticInitializer : initializer, () =>
        isBlock ? builder.visitChildren(member) : visitMember(builder, member, summary, isStatic),
      );
    }
  }
  return summary;
}

export function createDeclarationVisitors(ts: Compiler): Visitors {
  const { SyntaxKind: Kind } = ts;
  return {
    [Kind.ArrowFunction]: (builder, node: Ast.ArrowFunction, name) =>
      summarizeFunction(builder, node, name, builder.owner),
    [Kind.FunctionExpression]: (builder, node: Ast.FunctionDeclaration, name) =>
      summarizeFunction(builder, node, node.name?.text ?? name, NO_THIS),
    [Kind.FunctionDeclaration](builder, node: Ast.FunctionDeclaration) {
      if (node.body)
        declareNamed(builder, node, summarizeFunction(builder, node, node.name?.text ?? "default", NO_THIS));
      else if (node.modifierFlags & ts.ModifierFlags.Ambient) declareNamed(builder, node, EXTERNAL);
    },
    [Kind.ClassExpression]: summarizeClass,
    [Kind.ClassDeclaration](builder, node: Ast.ClassDeclaration) {
      const isAmbient = node.modifierFlags & ts.ModifierFlags.Ambient;
      declareNamed(builder, node, isAmbient ? EXTERNAL : summarizeClass(builder, node, "default"));
    },
    [Kind.EnumDeclaration](builder, node: Ast.EnumDeclaration) {
      const object = createObject(builder.createSite(node.name), builder.owner);
      for (const member of node.members) visitMember(builder, member, object, false);
      declareNamed(builder, node, object);
    },
    [Kind.ObjectLiteralExpression](builder, node: Ast.ObjectLiteralExpression, name) {
      const object = createObject(builder.createSite(node), builder.owner, undefined, name);
      for (const property of node.properties) {
        const spread = ts.isSpreadAssignment(property) ? builder.visit(property.expression) : undefined;
        if (!spread) visitMember(builder, property, object, false);
        else if (spread !== NOTHING) object.spreads.push(spread);
        if (spread) builder.file.spreadNames.add(getName(spread) ?? "");
      }
      return object;
    },
  };
}
