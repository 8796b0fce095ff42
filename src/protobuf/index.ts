export {
  type BadRequest,
  BadRequestSchema,
  type ErrorInfo,
  ErrorInfoSchema,
  type RequestInfo,
  RequestInfoSchema,
  type RetryInfo,
  RetryInfoSchema,
  type Status,
  StatusSchema,
} from "../wire/rpc_pb.ts";
export { fromStatus, toStatus } from "./status.ts";
