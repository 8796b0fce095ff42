export type { ByteLength } from "./values/byte-length.ts";
export {
  type CheckedClientCloseCode,
  type ClientCloseCode,
  clientCloseCode,
  isClientCloseCode,
  parseClientCloseCode,
} from "./values/client-close-code.ts";
export {
  type CheckedCloseCode,
  type CloseCode,
  closeCode,
  isCloseCode,
  parseCloseCode,
} from "./values/close-code.ts";
export {
  type CheckedCloseReason,
  type CloseReason,
  closeReason,
  fitCloseReason,
  isCloseReason,
  MAX_CLOSE_REASON_BYTES,
  parseCloseReason,
} from "./values/close-reason.ts";
export { defineText, type Text, type TextKind, type TextLiteral, type TextOf } from "./values/define-text.ts";
export {
  type CheckedErrorCode,
  type ErrorCode,
  errorCode,
  isErrorCode,
  MAX_ERROR_CODE_BYTES,
  parseErrorCode,
  type PlainCode,
} from "./values/error-code.ts";
export type { Invalid } from "./values/literal.ts";
export {
  type CheckedPublicMessage,
  fitPublicMessage,
  isPublicMessage,
  MAX_PUBLIC_MESSAGE_BYTES,
  parsePublicMessage,
  type PublicMessage,
  publicMessage,
} from "./values/public-message.ts";
export type { Issue, Parsed } from "./values/rule.ts";
export {
  ClientCloseCodeSchema,
  CloseCodeSchema,
  CloseReasonSchema,
  ErrorCodeSchema,
  PublicMessageSchema,
} from "./values/schemas.ts";

export type { BuiltInCode } from "./core/built-in.ts";
export type { Contract } from "./core/entry.ts";
export { isPublicError, PublicError } from "./core/public-error.ts";
export type { DeclaredError, ErrorJson, Stage, StageError, Violation } from "./core/stage-error.ts";
export type { ErrorData } from "./core/error-data.ts";
export type { Status } from "./core/status.ts";

export { ActionError } from "./boundaries/action-error.ts";
export { authorizedSubject } from "./boundaries/authorized-subject.ts";
export { CodecError } from "./boundaries/codec-error.ts";
export { ConnectionError, type Receipt } from "./boundaries/connection-error.ts";
export { type Acks, GuardRejection } from "./boundaries/guard-rejection.ts";
export { HandshakeRejection, type RejectsHandshake } from "./boundaries/handshake-rejection.ts";
export { LifecycleError } from "./boundaries/lifecycle-error.ts";
export { ProtocolError } from "./boundaries/protocol-error.ts";
export type { Closes, Rejects } from "./boundaries/rejection.ts";
export { violation } from "./boundaries/violation.ts";

export type { AnswerOptions } from "./error-handler/resolve-error.ts";
export { handleError } from "./handle-error.ts";
export { type LoggableError, toLoggable } from "./to-loggable.ts";
export { toPublicError } from "./to-public-error.ts";

export { assertCompatible } from "./description/assert-compatible.ts";
export { contractFrom, type DescribedContract } from "./client/contract-from.ts";
export { decodeError } from "./client/decode-error.ts";
export {
  type Constructors,
  type ContractOf,
  type ContractOptions,
  defineErrors,
} from "./contract/define-errors.ts";
export {
  type ContractDescription,
  describeErrors,
  type ErrorDescription,
  type KeyDescription,
} from "./description/describe-errors.ts";
export type { Definition } from "./contract/entry-rule.ts";
export { type ErrorOf, isErrorOf, type RaisedBy } from "./contract/error-of.ts";
export type { DecodedError, UndeclaredError } from "./client/from-wire.ts";
export { type Arms, matchError, type OptionalArms, type ResultOf } from "./client/match-error.ts";
export type { Hinted } from "./core/contextual-result.ts";
export { type Merged, mergeErrors } from "./contract/merge-errors.ts";
export {
  type CheckedMessages,
  defineMessages,
  type MessageIssue,
  type Messages,
  type ParsedMessages,
  parseMessages,
} from "./client/messages.ts";
export { relayError } from "./client/relay-error.ts";
export { type Operation, operation, type WithoutErrors } from "./operation.ts";
export { type Picked, pickErrors } from "./contract/pick-errors.ts";
export type { Raise, RaiseOptions, RaiseOptionsWith } from "./contract/raise.ts";
export type { CheckedEntries, Definitions } from "./contract/table-rule.ts";

export type { ViolationOptions } from "./validation/create-violations.ts";
export { invalidPayload } from "./validation/invalid-payload.ts";
export { parsePayload } from "./validation/parse-payload.ts";
export { type ParsedPayload, parseValue, type SynchronousSchema } from "./validation/parse-value.ts";

export { deadline, deadlineScope } from "./deadline/deadline.ts";
export type { Deadline, DeadlineOptions, DeadlineScopeOptions } from "./deadline/types.ts";
