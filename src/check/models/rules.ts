// The library functions whose behaviour does not follow from their signature. To model another, add a row to `RULES`.
import type { SymbolFacts } from "../compiler/facts.ts";
import type { ProgramIndex } from "../solver/program-index.ts";
import {
  ADDING_METHODS,
  createMarker,
  createObject,
  EXTERNAL,
  getDirectErrors,
  getFulfillment,
  getItems,
  getIterationErrors,
  getName,
  getOption,
  getRejections,
  getSignaled,
  getSite,
  getThrown,
  NOTHING,
  operate,
  toContained,
  toIterationError,
  toRejection,
  unite,
} from "../summaries/expressions.ts";
import type { Expression } from "../summaries/summary.ts";
import { PASSED_TO_PACKAGE, isFunction, isPrimitive } from "./library-model.ts";
import { HTTP_METHODS } from "./http-methods.ts";
import { getKeyedValues } from "./keyed-values.ts";
import { type LibraryCall, type Model, settle } from "./model.ts";

export type Rule = (library: LibraryCall, index: ProgramIndex) => Model;

export const STORED_REJECT = "a function that rejects a promise or fails the request is stored";

const toErrors = (value: Expression | undefined, { call }: LibraryCall): Expression =>
  operate({ kind: "errors", site: (value && getSite(value)) ?? call.site }, value);
const getAllMembers = (object: Expression | undefined, { call: { site } }: LibraryCall): Expression =>
  object ? { kind: "access", site, object, objectSite: getSite(object) ?? site, name: undefined } : NOTHING;

/** Calls a callback for each item, and returns what `getResult` selects. An iterator is consumed. */
function forEachItem(
  getResult: (items: Expression, results: Expression, library: LibraryCall) => Expression,
): Rule {
  return (library) => {
    const { receiver, args } = library;
    const items = getItems(receiver);
    const callback = library.invoke(args[0], items);
    return { thrown: getThrown(callback), result: getResult(items, callback, library) };
  };
}

const selectItems = forEachItem((items) => items);
const mapItems = forEachItem((_, results, { args }) => unite(results, args[1]));
const visitItems = forEachItem(() => EXTERNAL);
const returnItems: Rule = ({ receiver }) => ({ result: getItems(receiver) });
const returnAll: Rule = ({ receiver, args }) => ({ result: unite(getItems(receiver), ...args) });
const returnArguments: Rule = ({ args }) => ({ result: unite(...args) });

function consuming(rule: Rule): Rule {
  return (library, index) => {
    const model = rule(library, index);
    return { ...model, thrown: unite(model.thrown, getIterationErrors(library.receiver)) };
  };
}

/** An iterator helper runs its callback only when the result is iterated. */
function lazily(rule: Rule): Rule {
  return (library, index) => {
    const { thrown, result } = consuming(rule)(library, index);
    return { result: unite(result, toIterationError(thrown)) };
  };
}

const addArguments: Rule = ({ call, receiver, args }, index) => {
  const mayBeSink = (value: Expression): boolean =>
    value.kind === "reference" && isFunction(index, value, true);
  const values = args.flatMap((argument) =>
    argument.kind === "object" ? argument.members.map(({ expression }) => expression) : argument,
  );
  const stored = unite(
    ...values.filter(
      (value) =>
        value.kind === "reference" &&
        value.variable?.values[0]?.expression.kind === "parameter" &&
        mayBeSink(value),
    ),
  );
  return {
    added: unite(...args),
    result: unite(receiver, ...args),
    signaled: operate({ kind: "unresolve", site: call.site, reason: STORED_REJECT, isSink: true }, stored),
  };
};

const createCollection: Rule = ({ call, args: [items] }) => ({
  thrown: getIterationErrors(items),
  result: { kind: "array", site: call.site, items: [getItems(items)] },
});

const collectItems: Rule = (library) => {
  const [source, map] = library.args;
  const callback = map && library.invoke(map, getItems(source));
  return {
    thrown: unite(getIterationErrors(source), callback && getThrown(callback)),
    result: unite(callback ?? getItems(source), EXTERNAL),
  };
};

/** A handler that may be `undefined` may also let the outcome pass. */
function handleOutcome(
  library: LibraryCall,
  { facts }: ProgramIndex,
  handler: Expression | undefined,
  input: Expression,
  passed: Expression,
): Expression {
  if (!handler || isPrimitive(handler)) return passed;
  const site = handler.kind !== "function" && getSite(handler);
  return unite(
    settle(library.invokeWith(handler, [input])),
    site && facts.getType(site).shapes.includes("undefined") && passed,
  );
}

function chainPromise(
  library: LibraryCall,
  index: ProgramIndex,
  onFulfilled?: Expression,
  onRejected?: Expression,
): Model {
  const [value, errors] = [getFulfillment(library.receiver), getRejections(library.receiver)];
  return {
    result: unite(
      handleOutcome(library, index, onFulfilled, value, value),
      handleOutcome(library, index, onRejected, errors, toRejection(errors)),
    ),
  };
}

const joinPromises: Rule = ({ args: [promises] }) => ({
  result: unite(getItems(promises), toRejection(getIterationErrors(promises))),
});

const callFunction =
  (getArguments: (args: readonly Expression[]) => [readonly Expression[], number]): Rule =>
  (library) => {
    const [args, spreadIndex] = getArguments(library.args);
    const call = {
      ...library.invokeWith(
        library.receiver,
        args,
        Math.min(spreadIndex, Math.max(library.call.spreadIndex - 1, 0)),
      ),
      form: "call" as const,
      ignore: library.call.ignore,
    };
    return { thrown: getThrown(call), result: call, signaled: getSignaled(call) };
  };

/** The promise rejects with what the function that creates it passes to `reject`, and with each `holder.reject(error)`. */
const createResolvers: Rule = ({ call }, index) => {
  const { site, owner } = call;
  const remote = index.getCalls("reject").filter(({ callee, calleeSite }) => {
    const holder = callee.kind === "access" ? index.resolve(callee.object) : undefined;
    const mayBeThis = holder && (holder === call || holder.kind !== "call");
    return mayBeThis && index.facts.getSymbol(calleeSite)?.parentName === "PromiseWithResolvers";
  });
  const signaled = unite(...(owner.parent ? owner.calls.map(getSignaled) : []));
  const errors = unite(
    getRejections(signaled),
    operate({ kind: "unresolved" }, signaled),
    ...remote.map((each): Expression => ({
      kind: "global",
      expression: operate({ kind: "errors", site: each.site }, each.args[0]),
    })),
  );
  const values = {
    promise: unite(createMarker("unknown"), toRejection(errors)),
    resolve: createMarker("resolve"),
    reject: createMarker("reject"),
  };
  return { result: createObject(site, owner, values) };
};

const passErrorToPackage: Rule = ({ call, args }) => ({
  thrown: operate({ kind: "unresolve", site: call.site, reason: PASSED_TO_PACKAGE }, args[0]),
});

const signalError: Rule = ({ args }) => ({ signaled: getDirectErrors(args[0]), result: EXTERNAL });

/** Calls the argument at `callbackIndex` with the arguments from `firstIndex` on. */
function callArgument(callbackIndex: number, firstIndex: number): Rule {
  return (library, index) => {
    const { args, call } = library;
    // The `setTimeout` of node:timers/promises takes no callback.
    if (!isFunction(index, args[callbackIndex] ?? NOTHING, true)) return { result: EXTERNAL };
    const spreadIndex = Math.max(call.spreadIndex - firstIndex, 0);
    const callback = library.invokeWith(args[callbackIndex], args.slice(firstIndex), spreadIndex);
    return { thrown: getThrown(callback), result: unite(EXTERNAL, callback) };
  };
}

const emitEvent: Rule = (library, index) => {
  const [event, ...args] = library.args;
  const getEventName = (name: Expression | undefined): unknown => {
    const constant = name && index.resolve(name);
    return constant?.kind === "literal" ? constant.value : undefined;
  };
  const listeners = LISTENER_METHODS.flatMap((name) => index.getCalls(name)).filter(
    ({ callee, calleeSite, args: [otherEvent] }) => {
      const names = [getEventName(event), getEventName(otherEvent)];
      if (callee.kind !== "access" || (names[0] !== names[1] && !names.includes(undefined))) return false;
      const [first, second] = [index.resolve(callee.object), index.resolve(library.receiver)];
      const mayBeSame =
        first === second || ((first.kind !== "call" || second.kind !== "call") && !names.includes(undefined));
      return mayBeSame && index.facts.getSymbol(calleeSite)?.packageName === "node";
    },
  );
  const calls = listeners.map(({ args: [, listener = NOTHING] }) =>
    library.invokeWith({ kind: "global", expression: listener }, args),
  );
  return { thrown: unite(...calls.map(getThrown)), result: EXTERNAL };
};
const LISTENER_METHODS = ["on", "once", "addListener", "prependListener", "prependOnceListener"];

const ARRAYS = "Array ReadonlyArray";
const MAPS = "Map ReadonlyMap WeakMap Set ReadonlySet WeakSet";
const ITERATORS = "Iterator IteratorObject Generator AsyncIterator AsyncGenerator";

/**
 * Each row has a package, the interfaces or classes that declare the functions, their names, and the rule. The standard
 * library's package is empty, and so is the interface of a top-level function.
 */
const RULES: readonly (readonly [packageName: string, parentNames: string, names: string, rule: Rule])[] = [
  ["", `${ARRAYS} ${MAPS}`, "filter find findLast sort toSorted", selectItems],
  ["", `${ARRAYS} ${MAPS}`, "forEach some every findIndex findLastIndex", visitItems],
  ["", ARRAYS, "map flatMap reduce reduceRight", mapItems],
  [
    "",
    `${ARRAYS} ${MAPS}`,
    "at get pop shift slice reverse toReversed flat values keys entries",
    returnItems,
  ],
  ["", ARRAYS, "concat with toSpliced", returnAll],
  ["", `${ARRAYS} ${MAPS} DisposableStack AsyncDisposableStack`, ADDING_METHODS.join(" "), addArguments],
  [
    "",
    "DisposableStack AsyncDisposableStack",
    "dispose disposeAsync",
    (library) => {
      const callback = library.invoke(operate({ kind: "functions" }, library.receiver), EXTERNAL);
      return getName(library.call.callee) === "dispose"
        ? { thrown: getThrown(callback) }
        : { result: settle(callback) };
    },
  ],
  ["", "DisposableStack AsyncDisposableStack", "move", returnItems],
  ["", "", "Array Map Set WeakMap WeakSet DisposableStack AsyncDisposableStack", createCollection],
  ["", "ArrayConstructor", "from", collectItems],
  [
    "",
    "ArrayConstructor",
    "fromAsync",
    (library, index) => {
      const { thrown, result } = collectItems(library, index);
      return { result: unite(result, toRejection(thrown)) };
    },
  ],
  ["", "ArrayConstructor IteratorConstructor", "of", returnArguments],
  ["", "IteratorConstructor", "from", returnArguments],
  ["", "ObjectConstructor", "freeze seal assign fromEntries", returnArguments],
  [
    "",
    "ObjectConstructor",
    "values entries",
    (library) => ({ result: getAllMembers(library.args[0], library) }),
  ],

  ["", ITERATORS, "map flatMap", lazily(mapItems)],
  ["", ITERATORS, "filter", lazily(selectItems)],
  ["", ITERATORS, "take drop", lazily(returnItems)],
  ["", ITERATORS, "next return throw toArray", consuming(returnItems)],
  ["", ITERATORS, "find", consuming(selectItems)],
  ["", ITERATORS, "reduce", consuming(mapItems)],
  ["", ITERATORS, "forEach some every", consuming(visitItems)],

  [
    "",
    "Promise PromiseLike",
    "then",
    (library, index) => chainPromise(library, index, library.args[0], library.args[1]),
  ],
  ["", "Promise", "catch", (library, index) => chainPromise(library, index, undefined, library.args[0])],
  [
    "",
    "Promise",
    "finally",
    (library) => ({
      result: unite(
        library.receiver,
        toRejection(getRejections(settle(library.invokeWith(library.args[0], [])))),
      ),
    }),
  ],
  ["", "PromiseConstructor", "all race", joinPromises],
  ["", "PromiseConstructor", "resolve", returnArguments],
  ["", "PromiseConstructor", "withResolvers", createResolvers],
  [
    "",
    "PromiseConstructor",
    "reject",
    (library) => ({ result: toRejection(toErrors(library.args[0], library)) }),
  ],
  [
    "",
    "PromiseConstructor",
    "try",
    (library) => ({ result: settle(library.invokeWith(library.args[0], library.args.slice(1))) }),
  ],
  [
    "",
    "PromiseConstructor",
    "allSettled",
    ({ args: [promises] }) => ({ result: unite(EXTERNAL, toContained(getRejections(promises))) }),
  ],
  [
    "",
    "PromiseConstructor",
    "any",
    ({ args: [promises] }) => ({
      result: unite(getFulfillment(promises), toRejection(createMarker("aggregate"))),
    }),
  ],
  [
    "",
    "",
    "Promise",
    (library) => {
      const executor = library.invokeWith(library.args[0], [createMarker("resolve"), createMarker("reject")]);
      const signaled = getSignaled(executor);
      const untraced = operate({ kind: "unresolved" }, signaled);
      return {
        result: unite(
          createMarker("unknown"),
          toRejection(unite(getThrown(executor), getRejections(signaled), untraced)),
        ),
        signaled: getDirectErrors(signaled),
      };
    },
  ],

  ["", "Function CallableFunction", "call", callFunction((args) => [args.slice(1), Infinity])],
  ["", "Function CallableFunction", "apply", callFunction((args) => [args.slice(1), 0])],
  [
    "",
    "Function CallableFunction",
    "bind",
    ({ receiver, args }, { facts }) => {
      const isSend =
        receiver.kind === "access" &&
        receiver.name === "send" &&
        facts.getSymbol(receiver.site)?.parentName === "FastifyReply";
      return {
        result: unite(
          isSend ? createMarker("next") : receiver,
          ...args.slice(1).filter(({ kind }) => kind === "function"),
        ),
      };
    },
  ],
  ["", "", "setTimeout setInterval", callArgument(0, 2)],
  ["node", "", "setTimeout setInterval", callArgument(0, 2)],
  ["node", "", "setImmediate", callArgument(0, 1)],
  ["node", "Process", "nextTick", callArgument(0, 1)],
  ["node", "AsyncLocalStorage", "run", callArgument(1, 2)],

  ["", "AbortController", "abort", passErrorToPackage],
  ["node", "AbortController", "abort", passErrorToPackage],
  ["node", "Readable Writable Duplex Socket IncomingMessage", "destroy", passErrorToPackage],
  ["fastify", "FastifyReply", "send", signalError],
  ["express-serve-static-core", "Request", "next", signalError],
  [
    "express-serve-static-core",
    "Response",
    "format",
    (library) => ({ thrown: getThrown(library.invoke(getAllMembers(library.args[0], library), EXTERNAL)) }),
  ],
  [
    "hono",
    "Context",
    "get",
    ({ args: [key] }, index) => {
      const name = key && index.resolve(key);
      const values = name?.kind === "literal" ? getKeyedValues(index, name.value) : [];
      return { result: unite(createMarker(values.length > 0 ? "open" : "unknown"), ...values) };
    },
  ],
  // A router is a function, but it is not a wrapper of its handlers: each route is checked by itself.
  [
    "express-serve-static-core",
    "IRouter IRoute Application",
    [...HTTP_METHODS, "use", "param"].join(" "),
    () => ({ result: EXTERNAL }),
  ],
  ["hono", "Context", "set", () => ({})],
  ["@hono/zod-openapi", "", "createRoute", returnArguments],
  // The formatter sends a public error that is the cause.
  ["@trpc/server", "", "TRPCError", ({ args }) => ({ result: getDirectErrors(getOption(args[0], "cause")) })],
  ["@trpc/server", "TRPCRootObject", "middleware", returnArguments],
  ["@trpc/server", "MiddlewareBuilder", "unstable_pipe", returnAll],
  ["node", "EventEmitter", "emit", emitEvent],
  [
    "rxjs",
    "",
    "throwError",
    (library) => ({
      result: unite(EXTERNAL, toRejection(getDirectErrors(library.invokeWith(library.args[0], [])))),
    }),
  ],
];

const RULES_BY_KEY = new Map(
  RULES.flatMap(([packageName, parentNames, names, rule]) =>
    parentNames
      .split(" ")
      .flatMap((parentName) =>
        names.split(" ").map((name) => [`${packageName} ${parentName} ${name}`, rule] as const),
      ),
  ),
);

export function findRule({
  packageName,
  parentName,
  name,
}: Pick<SymbolFacts, "packageName" | "parentName" | "name">): Rule | undefined {
  return RULES_BY_KEY.get(`${packageName} ${parentName} ${name}`);
}
