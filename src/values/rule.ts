// Shared code for run-time rules. A rule is a function that returns the first issue with a value, if any.

/** Why a value is invalid. Switch on `rule`; display `message`, which never contains the value. */
export interface Issue {
  readonly rule: "type" | "empty" | "length" | "grammar" | "control" | "surrogate" | "range";
  readonly message: string;
}

/** The result of a `parse…` function. Check `ok`, then read `value` or `issue`. */
export type Parsed<T> =
  { readonly ok: true; readonly value: T } | { readonly ok: false; readonly issue: Issue };

export type Rule = (value: unknown) => Issue | undefined;

export function createIssue(rule: Issue["rule"], message: string): Issue {
  return { rule, message };
}

/** Brands `value`, or throws a `TypeError`. */
export function enforceRule<T>(rule: Rule, value: unknown): T {
  const issue = rule(value);
  if (issue) throw new TypeError(issue.message);
  return value as T;
}

/** Brands `value`, or returns its issue. */
export function parseWithRule<T>(rule: Rule, value: unknown): Parsed<T> {
  const issue = rule(value);
  return issue ? { ok: false, issue: issue } : { ok: true, value: value as T };
}
