import { fromWire, type UndeclaredError } from "../client/from-wire.ts";
import type { ErrorOf } from "../contract/error-of.ts";
import { matchesTemplate } from "../contract/template.ts";
import { isBuiltIn } from "../core/built-in.ts";
import { type Contract, type Entry, getEntry } from "../core/entry.ts";
import type { DeclaredError } from "../core/stage-error.ts";
import type { Status } from "../core/status.ts";
import { isErrorCode } from "../values/error-code.ts";
import { toClientCloseCode, readClose, type ReceivedClose } from "./relay-close.ts";

type WithoutData<E> = E extends DeclaredError ? DeclaredError<E["code"], E["status"], undefined> : never;

/**
 * The key is `"code reason"` for a fixed reason, and the numeric code for a reason with placeholders.
 * Every entry is also indexed by its close code as a string.
 */
type Index = Map<string | number, Entry[]>;

/** The status that each standard close code implies. */
const STATUSES: Readonly<Record<number, Status>> = {
  1001: "unavailable",
  1006: "unavailable",
  1008: "permission_denied",
  1009: "resource_exhausted",
  1011: "internal",
  1012: "unavailable",
  1013: "unavailable",
  1014: "unavailable",
  3000: "unauthenticated",
  3003: "permission_denied",
  3008: "deadline_exceeded",
};

const indexes = /* @__PURE__ */ new WeakMap<Contract, Index>();

function buildIndex(contract: Contract): Index {
  const index: Index = new Map();
  for (const name of Object.keys(contract)) {
    const entry = getEntry(contract, name);
    if (!entry?.close) continue;
    const { words } = entry.close.reason;
    const codes = [...new Set([entry.close.code, toClientCloseCode(entry.close.code)])];
    const keys = codes.map((code) => (words.length === 1 ? `${code} ${words[0]}` : code));
    for (const key of [`${entry.close.code}`, ...keys])
      if (!index.get(key)?.push(entry)) index.set(key, [entry]);
  }
  indexes.set(contract, index);
  return index;
}

/** The status of a standard close, or of the one that 4901-4914 map to, unless `contract` declares `code`. */
function getCloseStatus(contract: Contract, code: number): Status | undefined {
  if (code >= 3000 && (indexes.get(contract) ?? buildIndex(contract)).has(`${code}`)) return undefined;
  return STATUSES[code > 4900 && code < 5000 ? code - 3900 : code];
}

function findUniqueEntry(contract: Contract, code: number, reason: string): Entry | undefined {
  const index = indexes.get(contract) ?? buildIndex(contract);
  const templated =
    index.get(code)?.filter(({ close }) => close && matchesTemplate(close.reason, reason)) ?? [];
  const fixed = index.get(`${code} ${reason}`) ?? [];
  if (fixed.length + templated.length === 1) return fixed[0] ?? templated[0];
  // An application close code is sufficient alone, because a server may change a reason and a proxy may drop it.
  const [firstEntry, secondEntry] = (code >= 3000 && index.get(`${code}`)) || [];
  return !secondEntry && (reason === firstEntry?.code || !isErrorCode(reason)) ? firstEntry : undefined;
}

/**
 * Decodes a close event on a client. The error is declared if the close code and the literal parts of the reason
 * match exactly one entry, or if only one entry has that code in 3000-4999. Otherwise it is undeclared, and its
 * code is the reason if that is a valid error code. A close carries no `data`.
 *
 * @example
 * socket.addEventListener("close", (event) => show(decodeClose(Chat, event)));
 */
export function decodeClose<C extends Contract>(
  contract: C,
  received: ReceivedClose,
): WithoutData<ErrorOf<C>> | UndeclaredError;
export function decodeClose(contract: Contract, received: ReceivedClose | undefined): unknown {
  const { code, reason } = readClose(received);
  const entry = typeof code === "number" ? findUniqueEntry(contract, code, reason) : undefined;
  // A built-in error code in `reason` is more specific than the close code.
  const status = typeof code === "number" && !isBuiltIn(reason) ? getCloseStatus(contract, code) : undefined;
  const fields = { code: entry?.code ?? reason, status, isForeign: !entry, omitsData: true };
  return fromWire(contract, fields, received);
}
