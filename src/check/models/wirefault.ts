// The models of wirefault's own exports.
import type * as Connect from "../../connect/index.ts";
import type * as Http from "../../http/index.ts";
import type * as Root from "../../index.ts";
import type * as Protobuf from "../../protobuf/index.ts";
import type * as Trpc from "../../trpc/index.ts";
import type * as WebSocket from "../../websocket/index.ts";
import type * as ZodOpenApi from "../../zod-openapi/index.ts";
import { isBuiltIn } from "../../core/built-in.ts";
import type { ProgramIndex } from "../solver/program-index.ts";
import {
  createCall,
  createObject,
  getName,
  getOption,
  getSite,
  NOTHING,
  operate,
  unite,
} from "../summaries/expressions.ts";
import type { Call, Expression } from "../summaries/summary.ts";
import type { LibraryCall, Model } from "./model.ts";

/** The name of an export. Renaming one is a compile error wherever the command refers to it. */
export type WirefaultExport = keyof (typeof Root &
  typeof Http &
  typeof Connect &
  typeof Protobuf &
  typeof Trpc &
  typeof WebSocket &
  typeof ZodOpenApi);

export const WITH_MESSAGE = "withMessage" satisfies keyof Root.Raise<string, Root.Status, undefined>;

type Rule = (library: LibraryCall, index: ProgramIndex) => Model;

/** Returns the name under which wirefault exports the value of `expression`. */
export function getWirefaultName(index: ProgramIndex, expression: Expression): WirefaultExport | undefined {
  const target = index.resolve(expression);
  const isImported =
    target.kind === "import" || (target.kind === "access" && index.resolve(target.object).kind === "import");
  const symbol = isImported ? index.facts.getSymbol(target.site) : undefined;
  return symbol?.origin === "wirefault" && !symbol.parentName ? (symbol.name as WirefaultExport) : undefined;
}

export function findWirefaultCalls(index: ProgramIndex, name: WirefaultExport): Call[] {
  return index.getCalls(name).filter(({ callee }) => getWirefaultName(index, callee) === name);
}

/** Returns `expression` as a contract, which is read from its type if it cannot be traced. */
export function toContract(expression: Expression | undefined, call: Call): Expression {
  return operate({ kind: "contract", site: (expression && getSite(expression)) ?? call.site }, expression);
}

const readContract: Rule = ({ call: { site } }) => ({ result: { kind: "typed", as: "contract", site } });
const declare: Rule = ({ call: { site } }) => ({ result: { kind: "typed", as: "declaration", site } });
const returnFirstArgument: Rule = ({ args }) => ({ result: args[0] ?? NOTHING });
/** A decoded error is masked wherever it is thrown, so no contract needs to list it. */
const decode: Rule = () => ({});

const RULES: Partial<Record<WirefaultExport, Rule>> = {
  defineErrors: readContract,
  mergeErrors: readContract,
  pickErrors(library, index) {
    const { call, args } = library;
    const codes = args.slice(1).map((code) => (code.kind === "literal" ? code.value : undefined));
    if (!codes.every((code) => typeof code === "string")) return readContract(library, index);
    return { result: operate({ kind: "pick", codes, includesCommon: false }, toContract(args[0], call)) };
  },
  operation: ({ call: { site } }) => ({ result: { kind: "typed", as: "operation", site } }),
  declareErrors: declare,
  declareTrpcErrors: declare,
  addErrorResponses: ({ call: { site, owner }, args: [declaration, config] }) => ({
    result: createObject(site, owner, { middleware: unite(declaration, getOption(config, "middleware")) }),
  }),
  relayError: ({ call, args }) => ({
    result: unite(operate({ kind: "entries" }, toContract(args[0], call)), args[1]),
  }),
  invalidPayload: ({ call: { site } }) => ({ result: { kind: "typed", as: "errors", site } }),
  toPublicError: returnFirstArgument,
  toConnectError: returnFirstArgument,
  handleError: returnFirstArgument,
  decodeError: decode,
  decodeClose: decode,
  fromConnectError: decode,
  fromHttp: decode,
  fromResponse: decode,
  fromStatus: decode,
  fromTrpcError: decode,
};

const BOUNDARIES: readonly unknown[] = [
  "HandshakeRejection",
  "ProtocolError",
  "GuardRejection",
  "ActionError",
  "LifecycleError",
  "CodecError",
  "ConnectionError",
] satisfies WirefaultExport[];

export function createWirefaultModel(library: LibraryCall, index: ProgramIndex): Model | undefined {
  const { call, receiver, args } = library;
  const name = getWirefaultName(index, call.callee);
  if (name) return RULES[name]?.(library, index);
  const method = getName(call.callee);
  if (method === WITH_MESSAGE) return { result: createCall(call, receiver, [], { form: "call" }) };
  const target = index.resolve(call.callee);
  if (target.kind !== "access" || !BOUNDARIES.includes(getWirefaultName(index, target.object)))
    return undefined;
  const { site } = call;
  const takesCause = index.facts.getErrors(site).every((error) => error && isBuiltIn(error.code));
  const error = takesCause ? undefined : args.find((argument) => isError(index, argument));
  return {
    result: error ? operate({ kind: "boundary", site }, error) : { kind: "typed", as: "errors", site },
  };
}

function isError({ facts }: ProgramIndex, expression: Expression): boolean {
  const site = getSite(expression);
  return !!site && facts.getType(site).shapes.includes("error");
}
