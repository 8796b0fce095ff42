import type { Node } from "typescript/ast";
import type { Compiler } from "./load-compiler.ts";

/** Returns the name under which the operation `call` is stored, or else its route, or else the name of its function. */
export function getOperationName(ts: Compiler, call: Node): string {
  const getText = (node: Node | undefined): string | undefined =>
    node && (ts.isPropertyAccessExpression(node) ? node.name.text : (node as { text?: string }).text);
  const isFunction = (node: Node): boolean => "parameters" in node && !!node.parameters;
  // An operation that a handler creates and calls at once is named after that handler.
  const isCalledAtOnce = ts.isCallExpression(call.parent) && call.parent.expression === call;
  for (let node = call; !ts.isSourceFile(node.parent); node = node.parent) {
    const { parent } = node;
    if (ts.isExportAssignment(parent)) return "default";
    const isAccess = ts.isPropertyAccessExpression(parent);
    const name = ts.isBinaryExpression(parent)
      ? getText(parent.left)
      : !isAccess && getText((parent as { name?: Node }).name);
    if (name && (!isCalledAtOnce || isFunction(parent) || isFunction(node))) return name;
    const [route] = ts.isCallExpression(parent) ? parent.arguments : [];
    if (route && ts.isStringLiteral(route) && ts.isCallExpression(parent))
      return `${getText(parent.expression)} ${route.text}`;
    const isTransparent =
      isAccess ||
      ts.isCallExpression(parent) ||
      ts.isParenthesizedExpression(parent) ||
      ts.isAsExpression(parent) ||
      ts.isSatisfiesExpression(parent);
    if (!isTransparent && !isCalledAtOnce) break;
  }
  const handler = ts.isCallExpression(call) ? call.arguments.at(-1) : undefined;
  return getText(handler) ?? getText((handler as { name?: Node } | undefined)?.name) ?? "an operation";
}
