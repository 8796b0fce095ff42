// Expressions other than functions, classes and object literals.
import type * as Ast from "typescript/ast";
import type { Compiler } from "../compiler/load-compiler.ts";
import { addAccessorEffect, bind, getKeyText, iterate, store } from "./bindings.ts";
import type { Builder, Visitors } from "./builder.ts";
import {
  ADDING_METHODS,
  createMarker,
  getFulfillment,
  getRejections,
  NOTHING,
  unite,
} from "./expressions.ts";
import type { Access, Call, Expression } from "./summary.ts";
import { createImport } from "./visit-modules.ts";

const createLiteral = (value: string | boolean | null | undefined): Expression => ({
  kind: "literal",
  value,
});
const UNDEFINED = createLiteral(undefined);

/** Records the rejections of `promise`, and returns its value. */
export function addAwait(builder: Builder, promise: Expression): Expression {
  builder.addEffect(getRejections(promise));
  return getFulfillment(promise);
}

function visitAccess(
  builder: Builder,
  node: Ast.PropertyAccessExpression | Ast.ElementAccessExpression,
): Access {
  const objectNode = node.expression;
  const object = builder.visit(objectNode);
  const keyNode = builder.ts.isElementAccessExpression(node) ? node.argumentExpression : undefined;
  const name = keyNode ? getKeyText(builder, keyNode) : (node as Ast.PropertyAccessExpression).name.text;
  const key = name === undefined ? builder.visit(keyNode) : undefined;
  const access: Access = {
    kind: "access",
    site: builder.createSite(node),
    object,
    objectSite: builder.createSite(objectNode),
    name,
    key,
  };
  addAccessorEffect(builder, access, "get");
  return access;
}

function visitCall(
  builder: Builder,
  node: Ast.Node,
  calleeNode: Ast.Node,
  argumentNodes: Iterable<Ast.Node>,
  form: "call" | "new",
): Call {
  const { ts } = builder;
  const callee = builder.visit(calleeNode);
  const args: Expression[] = [];
  let spreadIndex = Infinity;
  for (const argumentNode of argumentNodes) {
    if (ts.isSpreadElement(argumentNode)) spreadIndex = Math.min(spreadIndex, args.length);
    const argument = builder.visit(argumentNode);
    if (argument.kind === "object") argument.isArgument = true;
    args.push(argument);
  }
  const isMethodCall = callee.kind === "access" && ts.isPropertyAccessExpression(calleeNode);
  const call = builder.addCall({
    kind: "call",
    site: builder.createSite(node),
    owner: builder.owner,
    callee,
    calleeSite: callee.kind === "access" ? callee.site : builder.createSite(calleeNode),
    args,
    spreadIndex,
    form,
    // In a chain of calls, the comment may be above the method's name.
    ignore:
      builder.getIgnoreComment(node) ??
      (isMethodCall ? builder.getIgnoreComment(calleeNode.name) : undefined),
  });
  builder.file.calls.push(call);
  const mayAdd = isMethodCall && (ADDING_METHODS as readonly unknown[]).includes(callee.name);
  const isPrimitive = args.every(({ kind }) => kind === "nothing" || kind === "literal");
  if (mayAdd)
    store(
      builder,
      callee.object,
      isPrimitive ? NOTHING : { kind: "outcome", outcome: "added", call },
      "addition",
    );
  return call;
}

function visitBinary(builder: Builder, node: Ast.BinaryExpression): Expression {
  const { SyntaxKind: Kind } = builder.ts;
  const { left: leftNode, right: rightNode } = node;
  const operator: Ast.SyntaxKind = node.operatorToken.kind;
  switch (operator) {
    case Kind.EqualsToken:
    case Kind.BarBarEqualsToken:
    case Kind.AmpersandAmpersandEqualsToken:
    case Kind.QuestionQuestionEqualsToken: {
      const value = builder.visit(
        rightNode,
        ((leftNode as Ast.PropertyAccessExpression).name ?? leftNode).text,
      );
      bind(builder, leftNode, value);
      return operator === Kind.EqualsToken ? value : unite(builder.visit(leftNode), value);
    }
  }
  const left = builder.visit(leftNode);
  const isAnd = operator === Kind.AmpersandAmpersandToken;
  if (isAnd || operator === Kind.BarBarToken) {
    const right = builder.runGuarded(left, isAnd, () => builder.visit(rightNode));
    return { kind: "union", operator: isAnd ? "&&" : "||", operands: [left, right] };
  }
  const operands = [left, builder.visit(rightNode)];
  switch (operator) {
    case Kind.QuestionQuestionToken:
      return { kind: "union", operator: "default", operands };
    case Kind.CommaToken:
      return operands[1] as Expression;
    case Kind.InstanceOfKeyword:
      return { kind: "test", operator: "instanceof", operands };
    case Kind.EqualsEqualsEqualsToken:
      return { kind: "test", operator: "===", operands };
    case Kind.EqualsEqualsToken:
      return { kind: "test", operator: "==", operands };
    case Kind.ExclamationEqualsEqualsToken:
      return { kind: "test", operator: "!", operands: [{ kind: "test", operator: "===", operands }] };
    case Kind.ExclamationEqualsToken:
      return { kind: "test", operator: "!", operands: [{ kind: "test", operator: "==", operands }] };
    default:
      return NOTHING;
  }
}

export function createExpressionVisitors(ts: Compiler): Visitors {
  const { SyntaxKind: Kind } = ts;
  const visitInner = (builder: Builder, node: Ast.AsExpression, name?: string): Expression =>
    builder.visit(node.expression, name);
  const visitText = (_: Builder, node: Ast.StringLiteral): Expression => createLiteral(node.text);
  return {
    [Kind.Identifier](builder, node: Ast.Identifier) {
      const { text } = node;
      if (text === "arguments") return unite(...builder.owner.parameters, createMarker("unknown"));
      return text === "undefined" ? UNDEFINED : builder.createReference(node, text);
    },
    [Kind.StringLiteral]: visitText,
    [Kind.NoSubstitutionTemplateLiteral]: visitText,
    [Kind.TrueKeyword]: () => createLiteral(true),
    [Kind.FalseKeyword]: () => createLiteral(false),
    [Kind.NullKeyword]: () => createLiteral(null),
    [Kind.ThisKeyword]: ({ owner }) => ({ kind: "this", owner }),
    [Kind.SuperKeyword]: ({ owner }) => ({ kind: "super", owner }),
    [Kind.ParenthesizedExpression]: visitInner,
    [Kind.AsExpression]: visitInner,
    [Kind.SatisfiesExpression]: visitInner,
    [Kind.NonNullExpression]: visitInner,
    [Kind.TypeAssertionExpression]: visitInner,
    [Kind.ExpressionWithTypeArguments]: visitInner,
    [Kind.PropertyAccessExpression]: visitAccess,
    [Kind.ElementAccessExpression]: visitAccess,
    [Kind.BinaryExpression]: visitBinary,
    [Kind.CallExpression](builder, node: Ast.CallExpression) {
      const { expression: callee, arguments: args } = node;
      if (callee.kind !== Kind.ImportKeyword) return visitCall(builder, node, callee, args, "call");
      const [specifier] = args;
      return specifier && ts.isStringLiteral(specifier)
        ? createImport(builder, specifier, node)
        : createMarker("unknown");
    },
    [Kind.NewExpression]: (builder, node: Ast.NewExpression) =>
      visitCall(builder, node, node.expression, node.arguments ?? [], "new"),
    [Kind.TaggedTemplateExpression](builder, node: Ast.TaggedTemplateExpression) {
      const { template } = node;
      const spans = ts.isTemplateExpression(template)
        ? Array.from(template.templateSpans, (span) => span.expression)
        : [];
      return visitCall(
        builder,
        node,
        node.tag,
        [ts.isTemplateExpression(template) ? template.head : template, ...spans],
        "call",
      );
    },
    [Kind.ArrayLiteralExpression](builder, node: Ast.ArrayLiteralExpression) {
      const items = Array.from(node.elements, (element) => builder.visit(element));
      return { kind: "array", site: builder.createSite(node), items };
    },
    [Kind.SpreadElement]: (builder, { expression }: Ast.SpreadElement) =>
      iterate(builder, builder.visit(expression), expression),
    [Kind.AwaitExpression]: (builder, node: Ast.AwaitExpression) =>
      addAwait(builder, builder.visit(node.expression)),
    [Kind.YieldExpression](builder, { expression, asteriskToken }: Ast.YieldExpression) {
      const { owner } = builder;
      let value = builder.visit(expression);
      if (asteriskToken) value = iterate(builder, value, expression as Ast.Node, owner.isAsync);
      owner.returns.push({ expression: owner.isAsync ? addAwait(builder, value) : value, guard: undefined });
      return createMarker("unknown");
    },
    [Kind.ConditionalExpression](builder, node: Ast.ConditionalExpression, name) {
      const condition = builder.visit(node.condition);
      const whenTrue = builder.runGuarded(condition, true, () => builder.visit(node.whenTrue, name));
      const whenFalse = builder.runGuarded(condition, false, () => builder.visit(node.whenFalse, name));
      return { kind: "union", operands: [whenTrue, whenFalse] };
    },
    [Kind.PrefixUnaryExpression](builder, node: Ast.PrefixUnaryExpression) {
      const operands = [builder.visit(node.operand)];
      return node.operator === Kind.ExclamationToken ? { kind: "test", operator: "!", operands } : NOTHING;
    },
  };
}
