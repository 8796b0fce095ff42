export { declareErrors } from "./declare-errors.ts";
export type { Declaration, DeclarationOptions, ProblemOf } from "../wire/declaration.ts";
export { expressErrorHandler, type ExpressRequestLike } from "./express/express-error-handler.ts";
export {
  fastifyErrorHandler,
  type FastifyReplyLike,
  type FastifyRequestLike,
} from "./fastify/fastify-error-handler.ts";
export { type ErrorParts, fromHttp, type HttpFailure, type ReadOptions } from "./client/from-http.ts";
export { type FetchResponse, fromResponse } from "./client/from-response.ts";
export type { HandlerOptions, InstallOptions } from "./handler-options.ts";
export { type HonoContextLike, honoErrorHandler } from "./hono/hono-error-handler.ts";
export { type FastifyAppLike, installOnFastify } from "./fastify/install-on-fastify.ts";
export { type HonoAppLike, installOnHono } from "./hono/install-on-hono.ts";
export type { NodeResponse } from "./node/node-response.ts";
export type { HttpOptions } from "../wire/resolve-http-error.ts";
export type { Problem } from "../wire/problem.ts";
export { toProblem } from "./to-problem.ts";
export { sendProblem } from "./node/send-problem.ts";
export { timeoutFrom, timeoutHeaders } from "../wire/timeout-headers.ts";
export { toResponse } from "./to-response.ts";
