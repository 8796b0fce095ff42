// The OpenAPI responses for the errors of a contract or a route.
import type { JsonSchema } from "../../contract/get-json-schema.ts";
import { BUILT_IN, type BuiltInCode } from "../../core/built-in.ts";
import { type Contract, type Entry, getEntries, getEntry } from "../../core/entry.ts";
import { getHttpStatus, resolveHttpStatus } from "../../core/http-status.ts";
import { getBuiltInCode } from "../../error-handler/framework-error.ts";
import type { DeclarationRecord } from "../declaration.ts";
import { getReasonPhrase } from "../get-reason-phrase.ts";
import { getBodyJsonSchema } from "./data-json-schema.ts";
import { createExamples, type Examples } from "./format-examples.ts";
import {
  createAnyBuiltInSchema,
  createBuiltInSchema,
  createEntrySchema,
  type DefineComponent,
} from "./problem-schemas.ts";
import { toOpenApi30 } from "./to-openapi-30.ts";

export type MediaType<Body> = [Body] extends [undefined] ? "application/problem+json" : "application/json";

/** The HTTP statuses of the entries of `C`. That of a built-in code is not a literal, and is omitted. */
export type HttpStatusOf<C> =
  // The conditional type drops this alias, which a user's emitted declarations could not name.
  HttpStatusByCode<C>[keyof C] extends infer HttpStatus extends number ? HttpStatus : never;

type HttpStatusByCode<C> = {
  [Code in keyof C]-?: Code extends BuiltInCode
    ? never
    : C[Code] extends (options: never) => { readonly httpStatus: infer HttpStatus extends number }
      ? HttpStatus
      : never;
};

export interface ErrorResponse {
  description: string;
  headers?: Record<string, { description: string; schema: { type: "string" } }>;
  /** One media type. With `format` it has `examples`, and a `schema` only with `bodySchema`. */
  content: Record<string, { schema?: JsonSchema; examples?: Examples }>;
}

interface OutputOptions {
  /** Uses only the keywords that OpenAPI 3.0 shares with 3.1. */
  readonly isPortable: boolean;
  /** Without it, every schema is inlined. */
  readonly define?: DefineComponent;
}

/** Returns a response for each HTTP status of the contract, and `default` for the built-in codes with any other status. */
export function createErrorResponses(
  { contract, parentContract, format, bodySchema }: DeclarationRecord,
  { isPortable, define }: OutputOptions,
): Record<string, ErrorResponse> & { default: ErrorResponse } {
  const convertSchema = (schema: JsonSchema): JsonSchema => (isPortable ? toOpenApi30(schema) : schema);
  const defineComponent: DefineComponent | undefined =
    define && ((name, schema) => define(name, convertSchema(schema)));

  function createContent(status: number, entries?: readonly Entry[]): ErrorResponse["content"] {
    if (format) {
      const schema = bodySchema && getBodyJsonSchema(bodySchema);
      return {
        "application/json": {
          ...(schema && { schema: defineComponent?.("Problem_Body", schema) ?? convertSchema(schema) }),
          examples: createExamples(format, status, entries),
        },
      };
    }
    // If `default` accepted any code, a client that merges all the responses into one union could not narrow it by `code`.
    if (!entries)
      return {
        "application/problem+json": { schema: convertSchema(createAnyBuiltInSchema(defineComponent)) },
      };
    const builtInCodes = getBuiltInCodes(parentContract, status).filter(
      (code) => !entries.some((entry) => entry.code === code),
    );
    const oneOf = [
      ...entries.map((entry) => createEntrySchema(entry, defineComponent)),
      ...builtInCodes.map((code) => createBuiltInSchema(code, status, defineComponent)),
    ];
    return { "application/problem+json": { schema: convertSchema({ oneOf }) } };
  }

  const responses: Record<string, ErrorResponse> = {};
  const sortedEntries = getEntries(contract).sort((a, b) => (a.code < b.code ? -1 : 1));
  for (const [status, entries] of Map.groupBy(sortedEntries, resolveHttpStatus)) {
    const content = createContent(status, entries);
    responses[status] = { description: getReasonPhrase(status), content, ...createHeaders(status) };
  }
  return { ...responses, default: { description: "Any other problem", content: createContent(500) } };
}

/**
 * A built-in code is sent with its default HTTP status, unless `contract` overrides that. It is also sent with
 * the more specific status of any framework error that maps to it.
 */
function getBuiltInCodes(contract: Contract, status: number): BuiltInCode[] {
  return (Object.keys(BUILT_IN) as BuiltInCode[]).filter((code) => {
    const entry = getEntry(contract, code);
    if (entry && resolveHttpStatus(entry) === status) return true;
    return status === getHttpStatus(BUILT_IN[code][0])
      ? code !== "REQUEST_REFUSED" && entry?.httpStatus === undefined
      : code === getBuiltInCode(status);
  });
}

function createHeaders(status: number): Pick<ErrorResponse, "headers"> {
  const schema = { type: "string" } as const;
  if (status === 401)
    return { headers: { "WWW-Authenticate": { description: "How to authenticate.", schema } } };
  if (status !== 429 && status !== 503) return {};
  return {
    headers: { "Retry-After": { description: "When to try again, in seconds or as a date.", schema } },
  };
}
