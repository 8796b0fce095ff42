import { type DeclarationRecord, getDeclarationRecord } from "../../wire/declaration.ts";

interface Route {
  readonly path: string;
  readonly handler: unknown;
}
type MatchResult = readonly [matches: readonly (readonly [readonly [handler: unknown, route: Route]])[]];

/**
 * Returns the path pattern of the route that has the declaration `record`. The routes that matched are behind the only
 * symbol of the request's prototype, which is private API, read from Hono 4.13 and 5.0.
 */
export function getRoutePath(request: object, record: DeclarationRecord): string | undefined {
  const [key] = Object.getOwnPropertySymbols(Object.getPrototypeOf(request));
  const routes = (key && (Reflect.get(request, key) as MatchResult | undefined))?.[0]?.map(
    (match) => match[0][1],
  );
  // A sub-app that has its own error handler wraps its middleware, so the declaration may not be found.
  const { routeIndex = 0 } = request as { routeIndex?: number };
  return (routes?.find(({ handler }) => getDeclarationRecord(handler) === record) ?? routes?.[routeIndex])
    ?.path;
}
