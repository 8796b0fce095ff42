// Statements, and the guards that hold after each.
import type * as Ast from "typescript/ast";
import type { Compiler } from "../compiler/load-compiler.ts";
import { addImplicitCall, bind, iterate } from "./bindings.ts";
import type { Builder, Visitors } from "./builder.ts";
import { createCall, EXTERNAL, operate } from "./expressions.ts";
import type { Expression, Guard, Variable } from "./summary.ts";
import { addAwait } from "./visit-expressions.ts";

/** True if control never reaches the statement after `node`. */
function alwaysExits(ts: Compiler, node: Ast.Node | undefined): boolean {
  if (!node) return false;
  if (ts.isBlock(node)) return alwaysExits(ts, node.statements.at(-1));
  if (ts.isIfStatement(node))
    return alwaysExits(ts, node.thenStatement) && alwaysExits(ts, node.elseStatement);
  return (
    ts.isReturnStatement(node) ||
    ts.isThrowStatement(node) ||
    ts.isContinueStatement(node) ||
    ts.isBreakStatement(node)
  );
}

function hasBreak(ts: Compiler, node: Ast.Node): boolean {
  return ts.isBreakStatement(node) || !!node.forEachChild((child) => hasBreak(ts, child));
}

/** @param value Replaces the initializer, in the head of a `for…of`. */
function visitDeclarations(
  builder: Builder,
  list: Ast.VariableDeclarationList,
  isExported: boolean,
  value?: Expression,
): void {
  const { NodeFlags } = builder.ts;
  const form = list.flags & NodeFlags.BlockScoped;
  const declare = (name: string): Variable => {
    if (isExported) builder.exports.set(name, builder.createReference(list, name));
    return builder.declare(name, !form);
  };
  for (const { name, initializer } of list.declarations) {
    const initial = value ?? builder.visit(initializer, (name as Ast.Identifier).text);
    bind(builder, name, initial, declare);
    if (form === NodeFlags.Using || form === NodeFlags.AwaitUsing)
      addDisposal(builder, name as Ast.Identifier, form === NodeFlags.AwaitUsing);
  }
}

function addDisposal(builder: Builder, name: Ast.Identifier, isAsync: boolean): void {
  const resource = builder.createReference(name, name.text);
  const { site } = resource;
  // The value of a disposable stack includes the callbacks that were added to it.
  const callbacks = operate({ kind: "functions" }, resource);
  const results = [
    addImplicitCall(builder, resource, site, "Symbol.dispose"),
    isAsync && addImplicitCall(builder, resource, site, "Symbol.asyncDispose"),
    builder.addCall(createCall({ site, owner: builder.owner }, callbacks, [EXTERNAL])),
  ];
  for (const result of results) if (isAsync && result) addAwait(builder, result);
}

function visitIf(builder: Builder, { expression, thenStatement, elseStatement }: Ast.IfStatement): void {
  const { ts, guard: outer } = builder;
  const condition = builder.visit(expression);
  const toTest = ({ condition: operand, expected }: Guard): Expression =>
    expected ? operand : { kind: "test", operator: "!", operands: [operand] };
  /** Returns the guards that hold at the end of the branch, innermost first, or `undefined` if it always exits. */
  const visitBranch = (statement: Ast.Node | undefined, expected: boolean): Guard[] | undefined => {
    builder.guard = { condition, expected, outer };
    builder.visit(statement);
    const guards: Guard[] = [];
    for (let guard: Guard | undefined = builder.guard; guard && guard !== outer; guard = guard.outer)
      guards.push(guard);
    builder.guard = outer;
    return alwaysExits(ts, statement) ? undefined : guards;
  };
  const branches = [visitBranch(thenStatement, true), visitBranch(elseStatement, false)].filter(
    (guards) => !!guards,
  );
  if (branches.length === 1)
    for (const guard of branches.flat()) builder.addGuard(guard.condition, guard.expected);
  else if (branches.some(({ length }) => length > 1)) {
    const operands = branches.map((guards) =>
      guards.map(toTest).reduce((a, b) => ({ kind: "union", operator: "&&", operands: [a, b] })),
    );
    builder.addGuard({ kind: "union", operator: "||", operands }, true);
  }
}

function visitSwitch(builder: Builder, node: Ast.SwitchStatement): void {
  const { ts } = builder;
  const discriminant = builder.visit(node.expression);
  const clauses = Array.from(node.caseBlock.clauses);
  const tests = clauses.map((clause): Expression | undefined =>
    ts.isCaseClause(clause)
      ? { kind: "test", operator: "===", operands: [discriminant, builder.visit(clause.expression)] }
      : undefined,
  );
  const either = (left: Expression, right: Expression | undefined): Expression =>
    right ? { kind: "union", operator: "||", operands: [left, right] } : left;
  const never: Expression = { kind: "literal", value: false };
  const exitConditions: Expression[] = [];
  let condition: Expression = never;
  let mayBreak = false;
  builder.runInScope(() => {
    for (const [i, clause] of clauses.entries()) {
      // Control enters a clause by its own test, or by falling through from the previous one.
      condition = either(
        condition,
        tests[i] ?? { kind: "test", operator: "!", operands: [tests.reduce<Expression>(either, never)] },
      );
      builder.runGuarded(condition, true, () =>
        Array.from(clause.statements, (statement) => builder.visit(statement)),
      );
      mayBreak ||= hasBreak(ts, clause);
      if (!alwaysExits(ts, clause.statements.at(-1))) continue;
      if (!mayBreak) exitConditions.push(condition);
      [condition, mayBreak] = [never, false];
    }
  });
  for (const exitCondition of exitConditions) builder.addGuard(exitCondition, false);
}

export function createStatementVisitors(ts: Compiler): Visitors {
  const { SyntaxKind: Kind } = ts;
  const visitScope = (builder: Builder, node: Ast.Node): void =>
    builder.runInScope(() => builder.visitChildren(node));
  const skip = (): void => {};
  return {
    [Kind.Block](builder, node: Ast.Block) {
      let { guard } = builder;
      builder.runInScope(() => {
        builder.visitChildren(node);
        ({ guard } = builder);
      });
      // Unlike the body of a loop, a block runs exactly once, so its guards still hold after it.
      builder.guard = guard;
    },
    [Kind.ForStatement]: visitScope,
    [Kind.ForInStatement]: visitScope,
    [Kind.WhileStatement]: visitScope,
    [Kind.DoStatement]: visitScope,
    [Kind.LabeledStatement]: (builder, node: Ast.LabeledStatement) =>
      builder.runInScope(() => builder.visit(node.statement)),
    [Kind.InterfaceDeclaration]: skip,
    [Kind.TypeAliasDeclaration]: skip,
    [Kind.SwitchStatement]: visitSwitch,
    [Kind.VariableDeclarationList]: (builder, node: Ast.VariableDeclarationList) =>
      visitDeclarations(builder, node, false),
    [Kind.VariableStatement](builder, { declarationList, modifierFlags }: Ast.VariableStatement) {
      const value = modifierFlags & ts.ModifierFlags.Ambient ? EXTERNAL : undefined;
      visitDeclarations(builder, declarationList, !!(modifierFlags & ts.ModifierFlags.Export), value);
    },
    [Kind.ForOfStatement](
      builder,
      { initializer, expression, statement, awaitModifier }: Ast.ForOfStatement,
    ) {
      const items = iterate(builder, builder.visit(expression), expression, !!awaitModifier);
      const item = awaitModifier ? addAwait(builder, items) : items;
      builder.runInScope(() => {
        if (ts.isVariableDeclarationList(initializer)) visitDeclarations(builder, initializer, false, item);
        else bind(builder, initializer, item);
        builder.visit(statement);
      });
    },
    [Kind.IfStatement]: visitIf,
    [Kind.ReturnStatement](builder, node: Ast.ReturnStatement) {
      const { owner } = builder;
      const value = builder.visit(node.expression, owner.name);
      // An async generator awaits what it returns, inside any enclosing `try`.
      const expression = owner.isAsync && owner.isGenerator ? addAwait(builder, value) : value;
      owner.returns.push({ expression, guard: builder.guard });
    },
    [Kind.ThrowStatement](builder, node: Ast.ThrowStatement) {
      const { expression } = node;
      const operand = operate(
        { kind: "errors", site: builder.createSite(expression) },
        builder.visit(expression),
      );
      const { owner, guard } = builder;
      builder.addEffect({
        kind: "throw",
        site: builder.createSite(node),
        owner,
        operand,
        guard,
        ignore: builder.getIgnoreComment(node),
      });
    },
    [Kind.TryStatement](builder, { tryBlock, catchClause, finallyBlock }: Ast.TryStatement) {
      const { effects, owner } = builder;
      const caught: Expression[] = [];
      if (catchClause) builder.effects = caught;
      builder.runInScope(() => builder.visit(tryBlock));
      builder.effects = effects;
      builder.runInScope(() => {
        const name = catchClause?.variableDeclaration?.name;
        if (name)
          bind(builder, name, { kind: "caught", owner, effects: caught }, (text) => builder.declare(text));
        builder.visit(catchClause?.block);
      });
      builder.visit(finallyBlock);
    },
  };
}
