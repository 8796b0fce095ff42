// A route's declaration: the middleware that `declareErrors` returns, which adapters and OpenAPI generators read.
import type { StandardJSONSchemaV1 } from "@standard-schema/spec";
import { createRouteErrors, type RouteErrors } from "../contract/route-errors.ts";
import type { BuiltInCode } from "../core/built-in.ts";
import { type Contract, isContract } from "../core/entry.ts";
import type { DataValue } from "../core/error-data.ts";
import type { DeclaredError, ErrorDetails } from "../core/stage-error.ts";
import type { ProblemOptions } from "./problem.ts";

/** An adapter's options, as far as they determine a route's responses. Write `satisfies`, so that their types are kept. */
export interface DeclarationOptions {
  readonly contract: Contract;
  readonly format?: ProblemOptions["format"];
  readonly bodySchema?: StandardJSONSchemaV1 | undefined;
}

export type SourceContract<Source> = Source extends { readonly contract: Contract }
  ? Source["contract"]
  : Source;

/** The body that the `format` of `Source` sends, or `undefined` for problem documents. An annotation hides which it is. */
export type SourceBody<Source> = Source extends { readonly format: (...args: never) => infer Body }
  ? Serialized<Body>
  : Source extends { readonly contract: Contract }
    ? "format" extends keyof Source
      ? unknown
      : undefined
    : undefined;

/** `Value` after `JSON.stringify` and `JSON.parse`, which make a string of a `Date`. */
type Serialized<Value> = Value extends DataValue
  ? Value
  : Value extends { toJSON(): infer Json }
    ? Json
    : Value extends object
      ? { [Key in keyof Value]: Serialized<Value[Key]> }
      : Value;

/**
 * The middleware that `declareErrors` returns. `C` is the route's contract. `Body` is the return type of `format`, or
 * `undefined` for a problem document.
 */
export interface Declaration<C = Contract, Body = unknown> {
  /** Express and Fastify. */
  (request: object, response: object, next: () => void): void;
  /** Hono and Koa. Hono reads the last signature, and adds its result to the route's responses, although none is returned.
   * Fastify's `addHook` reads it too, and passes a reply as `next`. */
  (context: object, next: object): Promise<EntryResponse<C[keyof C], Body> | BuiltInResponse<Body> | void>;
  /** The route's own codes, and the contract's common ones. */
  readonly contract: C;
}

/** The problem document of one code. */
export interface ProblemOf<Code extends string, HttpStatus extends number, Data> extends ErrorDetails {
  readonly title: string;
  readonly status: HttpStatus;
  readonly detail: string;
  readonly code: Code;
  readonly data: Data;
}

/** The body that is sent for the error `E`. */
export type ErrorBody<E extends DeclaredError, Body> = [Body] extends [undefined]
  ? ProblemOf<E["code"], E["httpStatus"], E["data"]>
  : Body;

export type BuiltInBody<Body> = [Body] extends [undefined] ? ProblemOf<BuiltInCode, number, undefined> : Body;

/** A response with the structure of Hono's `TypedResponse`. */
interface JsonResponse<Body, HttpStatus> extends Response {
  _data: Body;
  _status: HttpStatus;
  _format: "json";
}

/** The error statuses in Hono's `StatusCode`. Hono drops a response with any other, and types those as -1. */
// prettier-ignore
type HonoErrorStatus =
  | 400 | 401 | 402 | 403 | 404 | 405 | 406 | 407 | 408 | 409 | 410 | 411 | 412 | 413 | 414 | 415 | 416 | 417 | 418
  | 421 | 422 | 423 | 424 | 425 | 426 | 428 | 429 | 431 | 451 | 500 | 501 | 502 | 503 | 504 | 505 | 506 | 507 | 508
  | 510 | 511;

type EntryResponse<Constructor, Body> = Constructor extends ((
  options: never,
) => infer E extends DeclaredError)
  ? JsonResponse<
      ErrorBody<E, Body>,
      E["httpStatus"] extends HonoErrorStatus
        ? E["httpStatus"]
        : number extends E["httpStatus"]
          ? HonoErrorStatus
          : -1
    >
  : never;

type BuiltInResponse<Body> = JsonResponse<BuiltInBody<Body>, HonoErrorStatus>;

/** What a declaration holds at run time. */
export interface DeclarationRecord extends RouteErrors, Omit<DeclarationOptions, "contract"> {}

/** The key of a declaration's record. It is registered, so that installed copies recognise each other's. */
export const DECLARATION: unique symbol = /* @__PURE__ */ Symbol.for("wirefault.declaration");

/** Returns the record of `value` if it is a declaration. */
export function getDeclarationRecord(value: unknown): DeclarationRecord | undefined {
  return typeof value === "function" ? (Reflect.get(value, DECLARATION) as DeclarationRecord) : undefined;
}

/**
 * @param caller The public function, which an error message names.
 * @param codes Defaults to all the codes of the contract.
 */
export function createDeclarationRecord(
  caller: string,
  source: Contract | DeclarationOptions,
  codes?: readonly string[],
): DeclarationRecord {
  const { contract, format, bodySchema } = (
    isContract(source) ? { contract: source } : Object(source)
  ) as DeclarationOptions;
  return { ...createRouteErrors(caller, contract, codes ?? Object.keys(contract ?? {})), format, bodySchema };
}
