/** Hono 5 wraps a thrown non-`Error` in an `Error` that adds nothing. Classification needs the original value. */
export function unwrapHonoError(caught: unknown): unknown {
  try {
    const { name, message, cause } = caught as Error;
    const isWrapper =
      name === "Error" && cause !== undefined && message === (typeof cause === "string" ? cause : "");
    return isWrapper && Object.keys(caught as Error).length === 0 ? cause : caught;
  } catch {
    // `caught` is `undefined`, or a getter threw.
    return caught;
  }
}
