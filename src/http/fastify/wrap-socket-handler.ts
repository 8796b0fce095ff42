// @fastify/websocket passes a handler's failure to its own `errorHandler`, whose default only terminates the socket.
import { getHttpStatus } from "../../core/http-status.ts";
import { getRecord, type PublicError } from "../../core/public-error.ts";
import { isThenable } from "../../core/thenable.ts";

type SocketHandler = (this: unknown, ...args: never[]) => unknown;

interface WebSocketLike {
  terminate(): void;
  close(code: number, reason: string): void;
}

const POLICY_VIOLATION = 1008;
const INTERNAL_ERROR = 1011;

/**
 * Wraps a WebSocket route's `handler`. If the plugin reacts to its failure by terminating the socket, the failure goes
 * to `resolveError`, and the socket closes with its code instead. An application's own `errorHandler` is not affected.
 */
export function wrapSocketHandler<Request>(
  handler: SocketHandler,
  resolveError: (thrown: unknown, request: Request) => PublicError,
): SocketHandler {
  return function (...args: unknown[]) {
    const [socket, request] = args as [WebSocketLike, Request];
    const restoreTerminate = (): boolean => Reflect.deleteProperty(socket, "terminate");

    function interceptTerminate(thrown: unknown): never {
      setTimeout(restoreTerminate);
      socket.terminate = () => {
        restoreTerminate();
        const { socket: action, body } = getRecord(resolveError(thrown, request));
        if (action.kind === "close") socket.close(action.code, action.reason);
        else socket.close(getHttpStatus(body.status) < 500 ? POLICY_VIOLATION : INTERNAL_ERROR, body.code);
      };
      throw thrown;
    }

    try {
      const result = handler.apply(this, args as never[]);
      return isThenable(result) ? Promise.resolve(result).catch(interceptTerminate) : result;
    } catch (thrown) {
      return interceptTerminate(thrown);
    }
  };
}
