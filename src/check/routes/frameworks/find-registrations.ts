import { HTTP_METHODS } from "../../models/http-methods.ts";
import type { ProgramIndex } from "../../solver/program-index.ts";
import { getSite } from "../../summaries/expressions.ts";
import { express } from "./express.ts";
import { fastify, getOptionHandlers } from "./fastify.ts";
import { formatRouteName, getText, type Registration } from "./framework.ts";
import { hono, zodOpenApi } from "./hono.ts";
import { koa } from "./koa.ts";
import { trpc } from "./trpc.ts";

const FRAMEWORKS = [hono, zodOpenApi, express, fastify, koa, trpc];

export function findRegistrations(index: ProgramIndex): Registration[] {
  const named = FRAMEWORKS.flatMap(({ packageNames, names, read }) =>
    names
      .flatMap((name) => index.getCalls(name))
      .flatMap((call) => {
        const symbol = index.facts.getSymbol(call.calleeSite);
        return symbol && packageNames.includes(symbol.packageName) ? read(call, symbol, index) : [];
      }),
  );
  return [...named, ...findComputedRegistrations(index)];
}

/** Finds `app[method](path, ...handlers)`, whose callee has no symbol that names its framework. */
function findComputedRegistrations(index: ProgramIndex): Registration[] {
  return index.getCalls(undefined).flatMap((call): Registration[] => {
    const [path, ...handlers] = call.args;
    if (handlers.length === 0 || call.callee.kind !== "access") return [];
    const site = call.callee.key && getSite(call.callee.key);
    const methods = site && index.facts.getType(site).stringLiterals;
    if (!methods?.every((method) => HTTP_METHODS.includes(method))) return [];
    return [
      {
        kind: "route",
        call,
        name: formatRouteName(methods.join(), getText(index, path)),
        handlers: [...getOptionHandlers(handlers[0]), ...handlers],
        hasErrorCallback: true,
        mayFallThrough: true,
        // An HTTP client has the same methods, but no `route`.
        needsDeclaration: !index.facts.hasProperty(call.callee.objectSite, "route"),
      },
    ];
  });
}
