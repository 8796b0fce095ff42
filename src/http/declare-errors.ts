import type { CommonCode } from "../contract/route-errors.ts";
import type { Contract } from "../core/entry.ts";
import {
  createDeclarationRecord,
  DECLARATION,
  type Declaration,
  type DeclarationOptions,
  type SourceBody,
  type SourceContract,
} from "../wire/declaration.ts";
import { setDeclaredRoute } from "./declared-route.ts";

const doNothing = (): void => {};

/**
 * Declares the errors of one route, as middleware for Hono, Express and Koa, or as a hook for Fastify. Once it has
 * run, the request fails only with `codes`, a common code or a built-in code. Any other is masked and reported.
 *
 * @param source The contract. A service that has `format` passes its adapter's options instead.
 * @param codes The route's own codes. `wirefault check --fix` writes them.
 * @throws {TypeError} If `source` has no contract, or the contract lacks one of `codes`.
 * @example
 * app.post("/orders", declareErrors(Shop, "SOLD_OUT"), handler);
 */
export function declareErrors<
  Source extends Contract | DeclarationOptions,
  Code extends keyof SourceContract<Source> & string = never,
>(
  source: Source,
  ...codes: Code[]
): Declaration<
  // This type has no alias, so that hover text shows these entries and not the whole contract.
  { readonly [Key in Code | CommonCode<SourceContract<Source>>]: SourceContract<Source>[Key] },
  SourceBody<Source>
>;
export function declareErrors(source: Contract | DeclarationOptions, ...codes: string[]): object {
  const record = createDeclarationRecord("declareErrors", source, codes);

  function declaration(
    requestOrContext: { req: object },
    responseOrNext: () => Promise<unknown>,
    next?: () => void,
    // Fastify's `preParsing` passes its callback fourth. Express would take a fourth parameter to mean an error handler.
    ...[done = next]: (typeof next)[]
  ): unknown {
    setDeclaredRoute(done ? requestOrContext : requestOrContext.req, record, requestOrContext);
    // Hono's `next` resolves to its context, which Hono would use as the response if the handler returned none.
    return done ? done() : responseOrNext().then(doNothing);
  }

  return Object.assign(declaration, { contract: record.contract, [DECLARATION]: record });
}
