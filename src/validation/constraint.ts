// Library-independent constraints and their violation messages.

/** `#` is replaced by the limit, and `(s)` is removed if the limit is 1. */
const LIMIT_MESSAGES = {
  minCharacters: "be at least # character(s)",
  maxCharacters: "be at most # character(s)",
  exactCharacters: "be exactly # character(s)",
  minItems: "have at least # item(s)",
  maxItems: "have at most # item(s)",
  exactItems: "have exactly # item(s)",
  minBytes: "be at least # byte(s)",
  maxBytes: "be at most # byte(s)",
  min: "be at least #",
  max: "be at most #",
  above: "be greater than #",
  below: "be less than #",
  multiple: "be a multiple of #",
} as const;

/** Keyed by JSON Schema's type and format names, which most libraries also use. */
const NAMED_MESSAGES = {
  string: "be text",
  number: "be a number",
  integer: "be a whole number",
  boolean: "be true or false",
  array: "be a list",
  object: "be an object",
  null: "be null",
  email: "be a valid email address",
  uri: "be a valid URL",
  uuid: "be a valid UUID",
  date: "be a valid date",
  "date-time": "be a valid date and time",
  pattern: "be in the expected format",
  enum: "be one of the allowed values",
} as const;

export type LimitKind = keyof typeof LIMIT_MESSAGES;

export type Constraint =
  | { readonly kind: "knownKeys"; readonly limit?: undefined }
  | { readonly kind: LimitKind; readonly limit: number }
  | { readonly kind: keyof typeof NAMED_MESSAGES; readonly limit?: undefined };

/** Returns `undefined` if `value` is not a finite number, such as a date. */
export function createLimitConstraint(kind: LimitKind, value: unknown): Constraint | undefined {
  const limit = typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (!Number.isFinite(limit)) return undefined;
  return kind === "multiple" && limit === 1 ? { kind: "integer" } : { kind, limit: limit as number };
}

/** Returns the constraint for a type or format `name`, or `undefined` if it has no message. */
export function getNamedConstraint(name: unknown): Constraint | undefined {
  if (typeof name !== "string" || !Object.hasOwn(NAMED_MESSAGES, name)) return undefined;
  return { kind: name as keyof typeof NAMED_MESSAGES };
}

export function isTypeConstraint(constraint: Constraint | undefined): boolean {
  return /^(?:string|number|boolean|array|object|null)$/.test(constraint?.kind ?? "");
}

export function formatConstraintMessage({ kind, limit }: Constraint): string {
  if (kind === "knownKeys") return "An unknown key is not allowed.";
  if (limit === undefined) return `Must ${NAMED_MESSAGES[kind]}.`;
  return `Must ${LIMIT_MESSAGES[kind].replace("#", String(limit)).replace("(s)", limit === 1 ? "" : "s")}.`;
}
