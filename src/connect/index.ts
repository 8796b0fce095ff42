export type { ErrorInterceptorOptions } from "./call.ts";
export { fromConnectError, toConnectError } from "./connect-error.ts";
export { errorInterceptor } from "./error-interceptor.ts";
export { withErrorBoundary } from "./with-error-boundary.ts";
