export { declareTrpcErrors, type ErrorJsonOf, type TrpcDeclaration } from "./declare-trpc-errors.ts";
export { fromTrpcError } from "./from-trpc-error.ts";
export {
  trpcErrorFormatter,
  type TrpcErrorShape,
  type TrpcFailure,
  type TrpcOptions,
} from "./trpc-error-formatter.ts";
