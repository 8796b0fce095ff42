import { HTTP_METHODS } from "../../models/http-methods.ts";
import { settle } from "../../models/model.ts";
import {
  createCall,
  EXTERNAL,
  getDirectErrors,
  getOption,
  getRejections,
  getSignaled,
  unite,
} from "../../summaries/expressions.ts";
import type { Call, Expression } from "../../summaries/summary.ts";
import { formatRouteName, type Framework, getOptionText, getText } from "./framework.ts";

/** The hooks whose errors reach the error handler. */
const HOOKS = ["onRequest", "preParsing", "preValidation", "preHandler", "preSerialization", "onSend"];

/** Returns the functions in a route's `options` that throw or return errors, in the order in which they run. */
export function getOptionHandlers(options: Expression | undefined): Expression[] {
  return [
    ...[...HOOKS, "schemaErrorFormatter", "handler"].map((option) => getOption(options, option)),
    ["config", "rateLimit", "errorResponseBuilder"].reduce(getOption, options) as Expression,
  ];
}

/** Returns the errors that `handler` passes to the next error handler, other than the one that it receives. */
function getErrorHandlerErrors(origin: Call, handler: Expression): Expression {
  const call = createCall(origin, handler, [EXTERNAL], { spreadIndex: 0 });
  return unite(getRejections(settle(call)), getDirectErrors(call), getSignaled(call));
}

export const fastify: Framework = {
  packageNames: ["fastify"],
  names: [...HTTP_METHODS, "route", "addHook", "setErrorHandler"],
  read(call, { name, parentName }, index) {
    const [first, ...rest] = call.args;
    if (parentName !== "FastifyInstance" || !first) return [];
    if (name === "setErrorHandler") {
      const errors = getErrorHandlerErrors(call, first);
      return [{ kind: "shared", call, name: "the error handler", handlers: [], errors }];
    }
    if (name === "addHook") {
      const hook = getText(index, first);
      return hook === undefined || HOOKS.includes(hook)
        ? [
            {
              kind: "shared",
              call,
              name: hook ? `the ${hook} hook` : "a hook",
              handlers: rest,
              hasErrorCallback: true,
            },
          ]
        : [];
    }
    const options = name === "route" ? first : rest[0];
    const routeName =
      name === "route"
        ? formatRouteName(getOptionText(index, first, "method"), getOptionText(index, first, "url"))
        : formatRouteName(name, getText(index, first));
    return [
      {
        kind: "route",
        call,
        name: routeName,
        handlers: [...getOptionHandlers(options), ...rest],
        errors: getErrorHandlerErrors(call, getOption(options, "errorHandler")),
        hasErrorCallback: true,
      },
    ];
  },
};
