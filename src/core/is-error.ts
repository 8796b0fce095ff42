/**
 * True for an `Error` of any realm. Under Jest and in `vm`, Node's own errors are not `instanceof Error`.
 * `Error.isError` alone is false for the errors of @fastify/error and multer, and React Native lacks it.
 */
export function isError(value: unknown): value is Error {
  return value instanceof Error || Error.isError?.(value) === true;
}
