// Maps a valibot, zod or ArkType issue to a constraint. Limits are read from members that copy the schema.
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { type Constraint, createLimitConstraint, type LimitKind, getNamedConstraint } from "./constraint.ts";
import { isObject } from "../core/foreign-error.ts";

/** An issue with the members that these three libraries add to the standard ones. */
export interface SchemaIssue extends StandardSchemaV1.Issue {
  readonly [member: string]: unknown;
}

type Bound = "min" | "max" | "exact";

export function getConstraint(issue: SchemaIssue): Constraint | undefined {
  const isUnknownKey =
    issue.code === "unrecognized_keys" ||
    issue.code === "undeclared" ||
    (issue.type === "strict_object" && issue.expected === "never");
  if (isUnknownKey) return { kind: "knownKeys" };
  if (issue.code === undefined) return getValibotConstraint(issue);
  return getZodConstraint(issue) ?? getArkTypeConstraint(issue);
}

/** Library-specific type and format names, mapped to their JSON Schema names. */
const ALIASES: Readonly<Record<string, string>> = {
  int: "integer",
  safe_integer: "integer",
  rfc_email: "email",
  url: "uri",
  guid: "uuid",
  iso_date: "date",
  iso_timestamp: "date-time",
  iso_date_time: "date-time",
  datetime: "date-time",
  regex: "pattern",
  picklist: "enum",
  literal: "enum",
  variant: "enum",
  tuple: "array",
  record: "object",
  loose_object: "object",
  strict_object: "object",
};

function getAliasedConstraint(name: unknown): Constraint | undefined {
  return getNamedConstraint(typeof name === "string" && (ALIASES[name] ?? name));
}

function createLengthConstraint(bound: Bound, value: unknown, limit: unknown): Constraint | undefined {
  return createLimitConstraint(`${bound}${Array.isArray(value) ? "Items" : "Characters"}`, limit);
}

const VALIBOT_LIMITS: Readonly<Record<string, LimitKind>> = {
  min_value: "min",
  max_value: "max",
  gt_value: "above",
  lt_value: "below",
  multiple_of: "multiple",
  min_bytes: "minBytes",
  max_bytes: "maxBytes",
};

function getValibotConstraint({ type, requirement, input, expected }: SchemaIssue): Constraint | undefined {
  if (typeof type !== "string") return undefined;
  if (type === "non_empty") return createLengthConstraint("min", input, 1);
  const lengthMatch = /^(?:(min|max)_)?(?:length|graphemes)$/.exec(type);
  if (lengthMatch) return createLengthConstraint((lengthMatch[1] ?? "exact") as Bound, input, requirement);
  if (Object.hasOwn(VALIBOT_LIMITS, type))
    return createLimitConstraint(VALIBOT_LIMITS[type] as LimitKind, requirement);
  // An object issue may refer to one of its keys, and a variant issue to the whole value.
  if (expected === "Object" || expected === "Array") return getNamedConstraint(expected.toLowerCase());
  return /object$|tuple$/.test(type) ? undefined : getAliasedConstraint(type);
}

function getZodConstraint(issue: SchemaIssue): Constraint | undefined {
  const { code, inclusive } = issue;
  if (code === "too_small" || code === "too_big") {
    const bound = code === "too_small" ? "min" : "max";
    const limit = bound === "min" ? issue.minimum : issue.maximum;
    // zod 3 has `type` where zod 4 has `origin`.
    const origin = issue.origin ?? issue.type;
    if (origin === "string" || origin === "array")
      return createLengthConstraint(issue.exact ? "exact" : bound, origin === "array" && [], limit);
    if (origin !== "number" && origin !== "int" && origin !== "bigint") return undefined;
    return createLimitConstraint(inclusive === false ? (bound === "min" ? "above" : "below") : bound, limit);
  }
  if (code === "not_multiple_of") return createLimitConstraint("multiple", issue.divisor ?? issue.multipleOf);
  if (code === "invalid_type") return getAliasedConstraint(issue.expected);
  if (code === "invalid_format" || code === "invalid_string")
    return getAliasedConstraint(issue.format ?? issue.validation);
  const isEnum = /^invalid_(?:value|enum_value|literal)$/.test(code as string) || issue.discriminator;
  return isEnum ? getNamedConstraint("enum") : undefined;
}

function getArkTypeConstraint(issue: SchemaIssue): Constraint | undefined {
  const { code, rule, exclusive, data, domain, expected, meta } = issue;
  const lengthMatch = /^(min|max|exact)Length$/.exec(code as string);
  if (lengthMatch) return createLengthConstraint(lengthMatch[1] as Bound, data, rule);
  if (code === "min") return createLimitConstraint(exclusive ? "above" : "min", rule);
  if (code === "max") return createLimitConstraint(exclusive ? "below" : "max", rule);
  if (code === "divisor") return createLimitConstraint("multiple", rule);
  if (code === "domain") return getNamedConstraint(domain);
  if (code === "proto") return expected === "an array" ? getNamedConstraint("array") : undefined;
  // A discriminant also separates a union's types, as in `string | null`. Only an enum starts with a literal.
  if (code === "discriminant" && expected === "boolean") return getNamedConstraint("boolean");
  if (code === "discriminant") return getNamedConstraint(/^["\d-]/.test(expected as string) && "enum");
  if (code === "unit") return getNamedConstraint("enum");
  if (code !== "pattern" && code !== "predicate") return undefined;
  const keyword = isObject(meta) && /^string\.(\w+)/.exec(meta.keyword as string)?.[1];
  return getAliasedConstraint(keyword) ?? getNamedConstraint(code);
}
