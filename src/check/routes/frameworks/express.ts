import { HTTP_METHODS } from "../../models/http-methods.ts";
import type { Call, Expression } from "../../summaries/summary.ts";
import { type Framework, readMethodCall, type Registration } from "./framework.ts";

export const express: Framework = {
  packageNames: ["express-serve-static-core"],
  names: [...HTTP_METHODS, "use", "param"],
  read(call, { name, parentName }, index) {
    if (parentName === "Request" || parentName === "Response") return [];
    const isChained = parentName === "IRoute";
    // In `route(path).all(…).get(…)`, the handlers of `all` are checked as part of each later method.
    const isPrefix = (other: Call): boolean => getReceiver(other) === call;
    if (isChained && name === "all" && HTTP_METHODS.some((method) => index.getCalls(method).some(isPrefix)))
      return [];
    return readMethodCall(call, name, index).map((registration): Registration => ({
      ...registration,
      handlers: [...(isChained ? getEarlierHandlers(call, name) : []), ...registration.handlers],
      hasErrorCallback: true,
      errorHandlerArity: name === "param" ? Infinity : 4,
    }));
  },
};

const getReceiver = ({ callee }: Call): Expression | undefined =>
  callee.kind === "access" ? callee.object : undefined;

/** Returns the handlers that earlier calls in the chain of `call` register for `method`. */
function getEarlierHandlers(call: Call, method: string): Expression[] {
  const previous = getReceiver(call);
  if (previous?.kind !== "call" || previous.callee.kind !== "access" || previous.callee.name === "route")
    return [];
  const applies = previous.callee.name === "all" || previous.callee.name === method;
  return [...getEarlierHandlers(previous, method), ...(applies ? previous.args : [])];
}
