import { z } from "zod";
import type { DeclaredError } from "../core/stage-error.ts";
import { mapValues } from "../core/map-values.ts";
import {
  type BuiltInBody,
  type Declaration,
  type ErrorBody,
  getDeclarationRecord,
} from "../wire/declaration.ts";
import {
  createErrorResponses,
  type ErrorResponse,
  type HttpStatusOf,
  type MediaType,
} from "../wire/openapi/error-responses.ts";
import { mergeResponses, type RouteResponse } from "../wire/openapi/merge-responses.ts";
import { defineSharedComponent, toZodSchema } from "./to-zod-schema.ts";

/** The part of a route's config that `addErrorResponses` reads. */
interface RouteConfigLike {
  readonly responses: object;
  readonly middleware?: unknown;
}

/** The result of `addErrorResponses`: `Config`, with typed responses for the errors of `C` and the built-in ones. */
export type WithErrorResponses<Config extends RouteConfigLike, C, Body> = Omit<Config, "responses"> & {
  responses: Omit<WithNumericKeys<Config["responses"]>, HttpStatusOf<C> | "4XX" | "5XX"> & {
    [Key in HttpStatusOf<C> | "4XX" | "5XX"]: {
      description: string;
      content: Record<
        MediaType<Body>,
        {
          schema: z.ZodType<
            | (Key extends number ? EntryBody<C[keyof C], Key, Body> : BuiltInBody<Body>)
            | OwnBody<WithNumericKeys<Config["responses"]>, Key>
          >;
        }
      >;
    };
  };
};

/** Under `const`, a spread turns the key `200` into `"200"`, which @hono/zod-openapi does not read as a status. */
type WithNumericKeys<Responses> = {
  [
    Key in keyof Responses as Key extends `${infer HttpStatus extends number}` ? HttpStatus : Key
  ]: Responses[Key];
};

type EntryBody<Constructor, HttpStatus, Body> = Constructor extends ((
  options: never,
) => infer E extends DeclaredError)
  ? E["httpStatus"] extends HttpStatus
    ? ErrorBody<E, Body>
    : never
  : never;

/** The body of a response that the route itself lists under `Key`. */
type OwnBody<Responses, Key> = Key extends keyof Responses
  ? Responses[Key] extends { readonly content: Readonly<Record<string, { readonly schema: infer Schema }>> }
    ? z.infer<Schema>
    : never
  : never;

/** `const` keeps the literal method and path, but it also makes arrays read-only, which `createRoute` rejects. */
type Writable<Config> = {
  [Key in keyof Config]: Key extends "responses" | "request" ? Config[Key] : WritableArrays<Config[Key]>;
};

type WritableArrays<Value> = Value extends (...args: never) => unknown
  ? Value
  : { -readonly [Key in keyof Value]: WritableArrays<Value[Key]> };

/**
 * Returns `config` for @hono/zod-openapi's `createRoute`, with `declaration` as its first middleware and a response
 * for each of its errors. `4XX` and `5XX` have the built-in codes. The result is valid in OpenAPI 3.0 and 3.1.
 *
 * @throws {TypeError} If `declaration` is not a result of `declareErrors`.
 * @example
 * const route = createRoute(addErrorResponses(declareErrors(Shop, "SOLD_OUT"), { method: "post", path, responses }));
 */
export function addErrorResponses<C, Body, const Config extends RouteConfigLike>(
  declaration: Declaration<C, Body>,
  config: Config,
): WithErrorResponses<Writable<Config>, C, Body>;
export function addErrorResponses(declaration: unknown, config: RouteConfigLike): object {
  const record = getDeclarationRecord(declaration);
  if (!record)
    throw new TypeError(`declaration must be a result of declareErrors, received ${typeof declaration}`);
  const { default: builtIn, ...declared } = createErrorResponses(record, {
    isPortable: true,
    define: defineSharedComponent,
  });
  // In Hono's types, `default` would also cover the 2xx statuses that the route does not list.
  const errors = mapValues({ ...declared, "4XX": builtIn, "5XX": builtIn }, toZodResponse);
  const routeResponses = config.responses as Record<string, RouteResponse<z.ZodType>>;
  return {
    ...config,
    middleware: [declaration, config.middleware ?? []].flat(),
    responses: mergeResponses(routeResponses, errors, (...variants) => z.union(variants)),
  };
}

function toZodResponse(response: ErrorResponse): RouteResponse<z.ZodType> {
  const content = mapValues(response.content, ({ schema, ...media }) => ({
    ...media,
    ...(schema && { schema: toZodSchema(schema) }),
  }));
  return { ...response, content };
}
