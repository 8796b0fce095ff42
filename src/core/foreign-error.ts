/** The members of another library's error that classifiers read. Each may be missing or have any type. */
export interface ForeignError {
  readonly name?: unknown;
  readonly message?: unknown;
  readonly code?: unknown;
  readonly cause?: unknown;
  readonly [member: string]: unknown;
}

export function isObject(value: unknown): value is ForeignError {
  return typeof value === "object" && value !== null;
}
