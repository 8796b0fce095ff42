import type { Contract } from "../core/entry.ts";
import {
  createDeclarationRecord,
  type Declaration,
  type DeclarationOptions,
  getDeclarationRecord,
  type SourceBody,
  type SourceContract,
} from "../wire/declaration.ts";
import {
  createErrorResponses,
  type ErrorResponse,
  type HttpStatusOf,
  type MediaType,
} from "../wire/openapi/error-responses.ts";

/** An OpenAPI Responses Object: one response for each HTTP status, and `default`. `Body` is the result of `format`. */
export type OpenApiResponses<Key extends string | number = string, Body = undefined> = Record<
  Key,
  Omit<ErrorResponse, "content"> & {
    content: Record<
      MediaType<Body>,
      [Body] extends [undefined]
        ? { schema: Record<string, unknown> }
        : { schema?: Record<string, unknown>; examples?: Record<string, { value: unknown }> }
    >;
  }
>;

/**
 * Returns the errors of `source` as a self-contained OpenAPI Responses Object. Each status lists its declared codes
 * and the built-in ones that can be sent with it, and `default` covers the built-in codes with any other status.
 *
 * @param source A contract, a route's declaration, or an adapter's options that have `contract`.
 * @param options `version` defaults to `"3.1"`.
 * @example
 * const responses = { 200: { description: "The order." }, ...toOpenApiResponses(PlaceOrder) };
 */
export function toOpenApiResponses<Source extends Contract | DeclarationOptions>(
  source: Source,
  options?: { readonly version?: "3.0" | "3.1" | undefined },
): OpenApiResponses<
  0 extends 1 & Source ? string : HttpStatusOf<SourceContract<Source>> | "default",
  0 extends 1 & Source
    ? undefined
    : Source extends Declaration<infer _C, infer Body>
      ? Body
      : SourceBody<Source>
>;
export function toOpenApiResponses(
  source: Contract | DeclarationOptions,
  { version = "3.1" }: { version?: unknown } = {},
): object {
  if (version !== "3.0" && version !== "3.1")
    throw new TypeError(`options.version must be "3.0" or "3.1", received ${JSON.stringify(version)}`);
  const record = getDeclarationRecord(source) ?? createDeclarationRecord("toOpenApiResponses", source);
  return createErrorResponses(record, { isPortable: version === "3.0" });
}
