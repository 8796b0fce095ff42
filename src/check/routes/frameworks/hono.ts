import { HTTP_METHODS } from "../../models/http-methods.ts";
import { flattenLiterals } from "../../models/library-model.ts";
import type { ProgramIndex } from "../../solver/program-index.ts";
import { getOption, getRetainedErrors, NOTHING, unite } from "../../summaries/expressions.ts";
import type { Call, Expression } from "../../summaries/summary.ts";
import {
  formatRouteName,
  type Framework,
  getOptionText,
  getText,
  readMethodCall,
  type Registration,
} from "./framework.ts";

/** `createRoute`, `addErrorResponses` and `defineOpenAPIRoute` may each wrap an object literal. */
const MAX_WRAPPER_COUNT = 3;
/** A body's schema is at `request.body.content[mediaType].schema`. */
const SCHEMA_DEPTH = 4;

export const hono: Framework = {
  packageNames: ["hono"],
  names: [...HTTP_METHODS, "on", "use"],
  read(call, { name, parentName }, index) {
    if (parentName === "Context" || parentName === "HonoRequest") return [];
    if (name !== "on") return readMethodCall(call, name, index);
    const [method, path, ...handlers] = call.args;
    const routeName = formatRouteName(getText(index, method), getText(index, path));
    return [{ kind: "route", call, name: routeName, handlers, mayFallThrough: true }];
  },
};

export const zodOpenApi: Framework = {
  packageNames: ["@hono/zod-openapi"],
  names: ["openapi", "openapiRoutes", "OpenAPIHono"],
  read(call, { name, parentName }, index) {
    const [first = NOTHING, ...handlers] = call.args;
    if (name === "OpenAPIHono")
      return [{ kind: "shared", call, name: "defaultHook", handlers: [getOption(first, "defaultHook")] }];
    if (parentName !== "OpenAPIHono") return [];
    if (name === "openapi") return [readRoute(index, call, first, handlers)];
    const list = index.resolve(first);
    return (list.kind === "array" ? list.items : [first]).map((item) => {
      const literal = unwrapLiteral(index, item);
      const [definition, origin] =
        literal.kind === "object" ? [literal, { ...call, site: literal.site }] : [item, call];
      const getMember = (option: string): Expression => getOption(definition, option);
      return readRoute(index, origin, getMember("route"), [getMember("handler"), getMember("hook")]);
    });
  },
};

/** Follows the last argument of each wrapping call. */
function unwrapLiteral(index: ProgramIndex, expression: Expression): Expression {
  let literal = index.resolve(expression);
  for (let i = 0; i < MAX_WRAPPER_COUNT && literal.kind === "call"; i++)
    literal = index.resolve(literal.args.at(-1) ?? literal);
  return literal;
}

function readRoute(
  index: ProgramIndex,
  call: Call,
  config: Expression,
  handlers: readonly Expression[],
): Registration {
  const literal = unwrapLiteral(index, config);
  const request = literal.kind === "object" && literal.members.find(({ name }) => name === "request");
  const schemas = request ? flattenLiterals(index, request.expression, SCHEMA_DEPTH) : [];
  return {
    kind: "route",
    call,
    name: formatRouteName(getOptionText(index, literal, "method"), getOptionText(index, literal, "path")),
    handlers: [getOption(config, "middleware"), ...handlers],
    errors: unite(...schemas.map(getRetainedErrors)),
  };
}
