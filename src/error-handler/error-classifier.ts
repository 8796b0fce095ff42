import type { RouteErrors } from "../contract/route-errors.ts";
import type { ForeignError } from "../core/foreign-error.ts";
import type { InterruptionClassifier } from "../core/interruption.ts";
import type { FrameworkError } from "./framework-error.ts";

/**
 * Classifies the errors of one library. The classifiers are in `integrations/`, and each adapter passes only those
 * that it needs, so that its bundle contains no others.
 */
export interface ErrorClassifier extends InterruptionClassifier {
  /** Returns the value inside a wrapper that adds no information. */
  readonly unwrap?: (error: ForeignError) => unknown;
  /** Returns a `FrameworkError` if `error` has the library's own marker. */
  readonly classifyFrameworkError?: (error: ForeignError) => FrameworkError | undefined;
  /** True if `error`, or one of its causes, is a failure of one of the server's connections. */
  readonly isConnectionFailure?: (error: unknown) => boolean;
  /** True for an exception that the library throws only for a bad request, when a framework error wraps it. */
  readonly isClientError?: (error: ForeignError) => boolean;
}

/** Which side, if any, has closed the connection of a request. */
export type ConnectionState = "open" | "closed-by-client" | "closed-by-server";

/** Request state that the thrown value lacks. The functions are called only if the result depends on them. */
export interface RequestContext {
  /** One for each library whose errors can reach the adapter. The first match wins. */
  readonly classifiers: readonly ErrorClassifier[];
  readonly getConnectionState?: () => ConnectionState;
  /** Returns the abort that the client's disconnect caused, if there is one. */
  readonly getDisconnect?: (() => ClientDisconnect | undefined) | undefined;
  /** A signal that the server aborted itself, so that its reason counts as an abort. */
  readonly shutdownSignal?: AbortSignal | undefined;
  /** The client is still connected but will not receive this error, so it is always reported. */
  readonly isUndeliverable?: boolean | undefined;
  /** The route whose declaration applies in place of the adapter's `contract`. */
  readonly route?: DeclaredRoute | undefined;
}

export interface DeclaredRoute {
  readonly errors: RouteErrors;
  /** Returns the route's name for a log, such as `POST /orders/:id`. It has no input of the client. */
  readonly getName: () => string;
}

/** The abort of a request whose client has disconnected or timed out. An aborted `AbortSignal` is one. */
interface ClientDisconnect {
  readonly reason?: unknown;
  /** The client disconnected because of its timeout, although `reason` does not indicate that. */
  readonly isTimeout?: boolean;
}
