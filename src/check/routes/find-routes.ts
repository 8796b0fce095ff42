// Finds routes and shared middleware, and the declaration that applies to each.
import { findWirefaultCalls } from "../models/wirefault.ts";
import type { Analysis } from "../solver/analysis.ts";
import { EMPTY, merge, type Value } from "../solver/value.ts";
import { unite } from "../summaries/expressions.ts";
import type { Call, Expression, Site } from "../summaries/summary.ts";
import { addMappedErrors } from "./find-mapped-errors.ts";
import { bindFactory, type Expansion, expandForwarding, splitByRow } from "./forwarding.ts";
import { findRegistrations } from "./frameworks/find-registrations.ts";
import type { Registration } from "./frameworks/framework.ts";
import { getHandlerErrors, mayCallNext } from "./handler-errors.ts";
import { readCodeList } from "./read-code-list.ts";
import type { Subject } from "./subject.ts";

const COVERS_OTHER_ROUTES = "the declaration also covers handlers that are registered elsewhere";

export function findRoutes(analysis: Analysis): Subject[] {
  const { index } = analysis;
  const trpcDeclarations = findWirefaultCalls(index, "declareTrpcErrors");
  const declarations = new Map(
    [...findWirefaultCalls(index, "declareErrors"), ...trpcDeclarations].map((call) => [call.site, call]),
  );
  if (declarations.size === 0) return [];

  const subjects = findRegistrations(index).flatMap((registration) => {
    const handlers = registration.handlers.filter((handler) => !isText(analysis, handler));
    const codes = handlers.flatMap((handler) => {
      const target = index.resolve(handler);
      return target.kind === "call" && declarations.has(target.site) ? target.args.slice(1) : [];
    });
    return expandForwarding(analysis, registration.call, unite(...handlers, ...codes))
      .flatMap((expansion) => splitByRow(analysis, expansion, handlers))
      .flatMap((expansion) =>
        createSubjects(analysis, { ...registration, handlers }, expansion, declarations),
      );
  });
  // With no codes, a tRPC declaration may be the root's formatter.
  const unregistered = new Set(declarations.values())
    .difference(new Set(subjects.map(({ declaration }) => declaration)))
    .difference(new Set(trpcDeclarations.filter(({ args }) => args.length === 1)));
  return [
    ...addMappedErrors(analysis, subjects),
    ...Array.from(unregistered, (call): Subject => ({
      kind: "unregistered",
      call,
      name: "a declaration",
      entries: undefined,
      getErrors: () => EMPTY,
    })),
  ];
}

/** Returns one subject for each declaration among the handlers, or one for a route that has none. */
function createSubjects(
  analysis: Analysis,
  registration: Registration,
  expansion: Expansion,
  declarations: ReadonlyMap<Site, Call>,
): Subject[] {
  const { kind, name, handlers, errors } = registration;
  const { call, evaluate } = expansion;
  const values = handlers.map(evaluate);
  const declarationsByHandler = values.map(({ terms }) =>
    terms.flatMap((term) => (term.kind === "declaration" && declarations.get(term.site)) || []),
  );
  const getErrors = (end?: number): Value =>
    merge(
      getHandlerErrors(analysis, registration, values.slice(0, end).reduce(merge, EMPTY)),
      errors ? evaluate(errors) : EMPTY,
    );

  if (declarationsByHandler.flat().length === 0) {
    const isOperation = values.some(({ terms }) => terms.some((term) => term.kind === "operation"));
    return (kind === "route" && isOperation) || registration.needsDeclaration
      ? []
      : [{ kind: kind === "shared" ? kind : "undeclared", call, name, entries: [], getErrors }];
  }
  const coversOtherRoutes =
    kind === "shared" ||
    (!!registration.mayFallThrough && mayCallNext(analysis, registration, values.at(-1) ?? EMPTY));
  return declarationsByHandler.flatMap((calls, i) => {
    // A declaration applies until the next one runs.
    const nextIndex = declarationsByHandler.findIndex((others, j) => j > i && others.length > 0);
    return calls.map((declaration): Subject => ({
      kind: "route",
      call,
      name,
      declaration,
      ...readCodeList(
        analysis,
        declaration,
        bindFactory(analysis, expansion, handlers[i] as Expression, declaration).evaluate,
        true,
      ),
      getErrors: () =>
        nextIndex >= 0
          ? getErrors(nextIndex)
          : merge(
              getErrors(),
              coversOtherRoutes ? analysis.atoms.getUnresolved(call.site, COVERS_OTHER_ROUTES) : EMPTY,
            ),
    }));
  });
}

/** A path may be a parameter or a variable, which must not count as a handler that cannot be traced. */
function isText({ facts, index }: Analysis, expression: Expression): boolean {
  const target = index.resolve(expression);
  const isUntraced =
    target.kind === "parameter" ||
    target.kind === "reference" ||
    (target.kind === "access" && !target.isImplicit);
  return isUntraced && facts.getType(target.site).shapes.every((shape) => shape === "primitive");
}
