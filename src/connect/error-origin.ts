// Identifies the errors that Connect itself creates, which have no marker.
import type { DescMethod } from "@bufbuild/protobuf";
import { Code, type ConnectError } from "@connectrpc/connect";
import { isReceivedError, repeatsCauseMessage } from "../core/connect-interruptions.ts";

/** The messages of Connect's client for an unusable response or a lost connection. */
export const CLIENT_MESSAGES: RegExp =
  /^(?:protocol error: |unsupported (?:content type|response encoding) |invalid (?:grpc-status|envelope|end stream)|message (?:size|is larger) |http\/2 |(?:parse|serialize) binary: |failed to parse EndStreamResponse|cannot (?:de|en)code |decompression failed|received (?:GOAWAY|compressed envelope)|unexpected end flag|expected open session|connection (?:aborted|establishment timed out)$|PING timed out$)/;

/** True if Connect threw `error` instead of calling the handler. An identical upstream error does not count. */
export function isSkippedCall(error: ConnectError, method: DescMethod): boolean {
  if (error.code !== Code.Unimplemented || isReceivedError(error)) return false;
  return (
    error.rawMessage === `${method.parent.typeName}.${method.name} is not implemented` ||
    /^protocol error: (?:missing|received extra) input message for [a-z-]+ method$/.test(error.rawMessage)
  );
}

/** False for an upstream's response, a wrapped exception, or an error created by Connect's client. */
export function isApplicationError(error: ConnectError): boolean {
  const { rawMessage } = error;
  if (isReceivedError(error) || repeatsCauseMessage(error)) return false;
  return rawMessage !== "the operation timed out" && !CLIENT_MESSAGES.test(rawMessage);
}

/** Wraps `messages` so that `onThrow` receives read errors, such as for an oversized message. */
export function observeFailure<T>(
  messages: AsyncIterable<T>,
  onThrow: (thrown: unknown) => void,
): AsyncIterable<T> {
  const notifyAndRethrow = (thrown: unknown): never => {
    onThrow(thrown);
    throw thrown;
  };
  return {
    [Symbol.asyncIterator]() {
      const inner = messages[Symbol.asyncIterator]();
      const outer: AsyncIterator<T> = { next: () => inner.next().catch(notifyAndRethrow) };
      if (inner.return) outer.return = inner.return.bind(inner);
      if (inner.throw) outer.throw = inner.throw.bind(inner);
      return outer;
    },
  };
}
