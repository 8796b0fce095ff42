// A model says what a call does, as expressions over its receiver and its arguments.
import { createCall, getSignaled, getThrown, NOTHING, toRejection, unite } from "../summaries/expressions.ts";
import type { Call, Expression } from "../summaries/summary.ts";

export interface Model {
  /** The functions of the project that the call reaches. */
  readonly callee?: Expression;
  readonly thrown?: Expression;
  readonly result?: Expression;
  /** The errors that it passes to `next` or `reject`, which no `catch` can intercept. */
  readonly signaled?: Expression;
  /** What it adds to its receiver. */
  readonly added?: Expression;
}

/** A call of a library function, with the helpers that a rule needs. */
export class LibraryCall {
  readonly call: Call;
  readonly receiver: Expression;
  readonly args: readonly Expression[];
  readonly #callbacks: Call[] = [];

  constructor(call: Call) {
    this.call = call;
    this.receiver = call.callee.kind === "access" ? call.callee.object : NOTHING;
    this.args = call.args;
  }

  /** Returns the library's call of `callback`. It passes `argument` for every parameter. */
  invoke(callback: Expression | undefined, argument: Expression): Call {
    return this.invokeWith(callback, [argument], 0);
  }

  invokeWith(callback: Expression | undefined, args: readonly Expression[], spreadIndex = Infinity): Call {
    const call = createCall(this.call, callback ?? NOTHING, args, { spreadIndex });
    this.#callbacks.push(call);
    return call;
  }

  /** Completes `model` with the signals of the callbacks that the rule invoked. */
  complete(model: Model): Model {
    return this.#callbacks.length === 0 || model.signaled
      ? model
      : { ...model, signaled: unite(...this.#callbacks.map(getSignaled)) };
  }
}

/** Returns a promise of the outcome of `call`. */
export function settle(call: Call): Expression {
  return unite(toRejection(getThrown(call)), call);
}
