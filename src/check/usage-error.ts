/** A failure that the user can correct. The command prints its message with no stack, and exits with 2. */
export class UsageError extends Error {}
