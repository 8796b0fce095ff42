// Maps Fastify's Ajv errors to violations. Its zod and TypeBox providers use the same error format.
// `instancePath` mixes schema keys with keys from the input, and only schema keys may be exposed.
import { type Constraint, createLimitConstraint, type LimitKind, getNamedConstraint } from "./constraint.ts";
import type { Violation } from "../core/stage-error.ts";
import {
  type FailedCheck,
  MAX_ISSUES,
  type PathSegment,
  type ViolationOptions,
  createViolations,
} from "./create-violations.ts";
import { readIssue, resolvePath, type ValidationContext } from "./failed-check.ts";

interface AjvError {
  readonly instancePath?: string;
  readonly schemaPath?: string;
  readonly keyword?: unknown;
  readonly message?: unknown;
  readonly params?: Readonly<Record<string, unknown>>;
}

/** Matches the `schemaPath` keywords that descend one level into the value. */
const CHILD_KEYWORDS =
  /\/(?:(properties|patternProperties)\/[^/]*|(items|prefixItems|(?:additional|unevaluated)(?:Properties|Items)))(?=\/)/g;

const ZOD_CODE = /^(?:custom|(?:too|invalid|not|unrecognized)_\w+)$/;

const LIMIT_KINDS: Readonly<Record<string, LimitKind>> = {
  minLength: "minCharacters",
  maxLength: "maxCharacters",
  minItems: "minItems",
  maxItems: "maxItems",
  minimum: "min",
  maximum: "max",
  exclusiveMinimum: "above",
  exclusiveMaximum: "below",
  multipleOf: "multiple",
};

export function getAjvViolations(
  errors: readonly AjvError[],
  validation: ValidationContext | undefined,
  options: ViolationOptions | undefined,
): readonly Violation[] | undefined {
  return createViolations(readAjvErrors(errors.slice(0, MAX_ISSUES), validation), (check) => check, options);
}

/** Ajv emits the errors of a union's branches just before the union's error. They become its `branches`. */
function readAjvErrors(
  errors: readonly AjvError[],
  validation: ValidationContext | undefined,
): FailedCheck[] {
  const checks: (FailedCheck & { readonly schemaPath: string })[] = [];
  for (const error of errors) {
    const { schemaPath = "", keyword } = error;
    const isUnion = keyword === "anyOf" || keyword === "oneOf";
    const branchPrefix = `${schemaPath.replace(/\/(?:any|one)Of$/, "")}/${String(keyword)}/`;
    const checksByBranch = new Map<number, FailedCheck[]>();
    for (let last; isUnion && (last = checks.at(-1))?.schemaPath.startsWith(branchPrefix); checks.pop()) {
      const index = parseInt(last.schemaPath.slice(branchPrefix.length), 10);
      checksByBranch.set(index, [last, ...(checksByBranch.get(index) ?? [])]);
    }
    const branches = isUnion ? () => [...checksByBranch.values()].reverse() : undefined;
    for (const check of readAjvError(error, validation))
      checks.push({ ...check, schemaPath, ...(branches && { branches }) });
  }
  return checks;
}

function readAjvError(error: AjvError, validation: ValidationContext | undefined): FailedCheck[] {
  const { instancePath = "", schemaPath = "", keyword, params = {}, message } = error;
  const keys = instancePath
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (validation && ZOD_CODE.test(keyword as string)) {
    // The zod provider puts the rest of zod's issue in `params`, and writes the root path as `/`.
    const path = instancePath === "/" ? [] : keys;
    const issue = { ...params, code: keyword, message: message as string, path };
    const check = readIssue(issue, validation);
    return [keyword === "invalid_format" ? { ...check, check: keyword } : check];
  }
  const path = validation ? resolvePath(keys, validation).path : inferPathSegments(keys, schemaPath);
  const missingKeys = [params.missingProperty ?? params.requiredProperties]
    .flat()
    .filter((key) => typeof key === "string");
  if (missingKeys.length > 0)
    return missingKeys.map((key) => ({ path: [...path, key], check: "required", message }));
  const unknownKey = params.additionalProperty ?? params.unevaluatedProperty ?? params.additionalProperties;
  // Ajv's message does not name the key, as those of other libraries do.
  if (unknownKey !== undefined)
    return [
      {
        path,
        check: keyword,
        constraint: { kind: "knownKeys" },
        message: `${String(message)}: ${JSON.stringify(unknownKey)}`,
      },
    ];
  return [{ path, check: keyword, constraint: getAjvConstraint(keyword, params), message }];
}

function getAjvConstraint(keyword: unknown, params: NonNullable<AjvError["params"]>): Constraint | undefined {
  const kind = Object.hasOwn(LIMIT_KINDS, keyword as string) && LIMIT_KINDS[keyword as string];
  if (kind) return createLimitConstraint(kind, params.limit ?? params.multipleOf);
  if (keyword === "type") return getNamedConstraint(params.type);
  if (keyword === "format") return getNamedConstraint(params.format === "url" ? "uri" : params.format);
  if (keyword === "pattern") return getNamedConstraint(keyword);
  return keyword === "enum" || keyword === "const" ? getNamedConstraint("enum") : undefined;
}

/** Infers from `schemaPath` which `keys` the schema declares, when there is no `ValidationContext`. */
function inferPathSegments(keys: readonly string[], schemaPath: string): PathSegment[] {
  const childKeywords = Array.from(
    schemaPath.replace(/^.*\/(?:definitions|\$defs)\/[^/]*/, "").matchAll(CHILD_KEYWORDS),
    ([, withKey, withoutKey]) => withKey ?? withoutKey,
  );
  return keys.map((key, i): PathSegment => {
    // Align the two paths at their ends, because a `$ref` restarts `schemaPath`.
    const keyword = childKeywords[childKeywords.length - keys.length + i];
    if (/items$/i.test(keyword ?? "")) return /^\d+$/.test(key) ? Number(key) : undefined;
    return keyword === "properties" ? key : undefined;
  });
}
