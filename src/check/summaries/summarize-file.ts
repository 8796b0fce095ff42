import type { Node, SourceFile } from "typescript/ast";
import type { Compiler } from "../compiler/load-compiler.ts";
import { getOrCreate } from "../memoize.ts";
import { Builder } from "./builder.ts";
import type { Call, Expression, FileSummary } from "./summary.ts";
import { createDeclarationVisitors } from "./visit-declarations.ts";
import { createExpressionVisitors } from "./visit-expressions.ts";
import { createModuleVisitors } from "./visit-modules.ts";
import { createStatementVisitors } from "./visit-statements.ts";

/** A summary, and the node of each of its sites. Only the compiler's side reads `nodes`. */
export interface SummarizedFile {
  readonly summary: FileSummary;
  readonly nodes: readonly Node[];
}

export function createSummarizer(ts: Compiler): (source: SourceFile) => SummarizedFile {
  const visitors = {
    ...createDeclarationVisitors(ts),
    ...createExpressionVisitors(ts),
    ...createModuleVisitors(ts),
    ...createStatementVisitors(ts),
  };
  return (source) => {
    const builder = new Builder(ts, source, visitors);
    builder.visitChildren(source);
    builder.finish();
    shareCalleeSites(builder.file);
    return { summary: builder.file, nodes: builder.nodes };
  };
}

/** Gives one site to all the calls whose callee must have the same type, so that the compiler is queried once. */
function shareCalleeSites({ calls }: FileSummary): void {
  const firstCalls = new Map<string, Call>();
  for (const call of calls) {
    const key = getTypeKey(call.callee);
    const { callee, calleeSite } = key === undefined ? call : getOrCreate(firstCalls, key, () => call);
    call.calleeSite = calleeSite;
    if (call.callee.kind === "access" && callee.kind === "access") call.callee.objectSite = callee.objectSite;
  }
}

/** Returns a string that two expressions of one file share only if they have the same type. */
function getTypeKey(expression: Expression): string | undefined {
  if (expression.kind === "access") {
    const objectKey = expression.name && getTypeKey(expression.object);
    return objectKey && `${objectKey}.${expression.name}`;
  }
  if (expression.kind !== "reference") return undefined;
  const { variable, name, guard } = expression;
  if (!variable) return name;
  // A guard may narrow the annotated type.
  const isAnnotated =
    variable.typeName && !variable.isReassigned && (!guard || variable.typeName === "string");
  return isAnnotated && !/^(?:any|unknown)$/.test(variable.typeName as string)
    ? `(${variable.typeName})`
    : undefined;
}
