// Reads contracts, operations and public errors from their types.
import type { Type } from "typescript/sync";
import type * as Wirefault from "../../index.ts";
import { memoize } from "../memoize.ts";
import type { CallableFacts, ErrorFacts } from "./facts.ts";
import { getUnionMembers, type TypeReader } from "./type-reader.ts";

/** The interfaces that are recognised by name. Renaming one is a compile error here. */
interface WirefaultTypes {
  Raise: Wirefault.Raise<string, Wirefault.Status, unknown>;
  Operation: Wirefault.Operation<Wirefault.Contract, [], unknown>;
}

export interface ErrorReader {
  readContract(type: Type): readonly ErrorFacts[] | undefined;
  readCallable(type: Type): CallableFacts;
  readErrors(type: Type): readonly (ErrorFacts | undefined)[];
}

const EXPRESS_PACKAGES: readonly unknown[] = ["express", "express-serve-static-core"];

const getText = (type: Type | undefined): string | undefined =>
  type?.isStringLiteralType() ? type.value : undefined;
const getNumber = (type: Type | undefined): number | undefined =>
  type?.isNumberLiteralType() ? type.value : undefined;

export function createErrorReader(reader: TypeReader): ErrorReader {
  const { ts, checker } = reader;

  function getTypeArgumentsOf(type: Type, name: keyof WirefaultTypes): readonly Type[] {
    return reader.getDeclaredName(type, "wirefault") === name ? reader.getTypeArguments(type) : [];
  }

  const readEntry: (type: Type) => ErrorFacts | undefined = memoize((type) => {
    // A code that two merged picks share has the intersection of their types.
    if (type.isIntersectionType()) return type.getTypes().map(readEntry).find(Boolean);
    const [codeType, status, data, definition, domain, httpStatus] = getTypeArgumentsOf(type, "Raise");
    const code = getText(codeType);
    if (code === undefined || !data) return undefined;
    const hasData = !(data.flags & ts.TypeFlags.Undefined);
    // An explicit annotation omits the definition.
    const isWritten = !!definition?.isObjectType();
    const schema = isWritten && hasData ? reader.getPropertyType(definition, "data") : undefined;
    const common = isWritten ? reader.getPropertyType(definition, "common") : undefined;
    return {
      code,
      stage: "action",
      source: isWritten ? "entry" : "typed",
      status: getText(status),
      httpStatus: getNumber(httpStatus),
      domain: getText(domain),
      dataKeys: hasData
        ? reader
            .getProperties(data)
            .map(({ name }) => name)
            .sort()
            .join()
        : null,
      schema: schema && checker.typeToString(schema, undefined, ts.TypeFormatFlags.NoTruncation),
      isCommon: !!common?.isBooleanLiteralType() && common.value,
    };
  });

  const readContract = memoize((type: Type): readonly ErrorFacts[] | undefined => {
    if (!(type.isObjectType() || type.isIntersectionType()) || type.getStringIndexType()) return undefined;
    const properties = reader.getProperties(type);
    const entries = properties.length > 0 ? checker.getTypeOfSymbol(properties).map(readEntry) : [];
    return entries.every((entry) => entry !== undefined) ? entries : undefined;
  });

  const readCallable = memoize((type: Type): CallableFacts => {
    const callable = type.getNonNullableType();
    const members = getUnionMembers(callable);
    const constructors = members.map(readEntry);
    if (constructors.every((entry) => entry !== undefined))
      return { kind: "constructor", entries: constructors };
    const operations = members.map((member) => getTypeArgumentsOf(member, "Operation"));
    const contracts = operations.map(([contract]) => contract && readContract(contract));
    if (contracts.every((entries) => entries !== undefined)) {
      const shapes = operations.flatMap(([, , result]) => reader.readType(result as Type).shapes);
      const result =
        (["promise", "iterable"] as const).find((shape) => shapes.every((each) => each === shape)) ?? "value";
      return { kind: "operation", entries: contracts.flat(), result };
    }
    // An operation whose contract is generic may throw any code.
    if (operations.some(({ length }) => length > 0)) return { kind: "function", origin: "project" };
    const signature = callable.getCallSignatures()[0] ?? callable.getConstructSignatures()[0];
    const symbol = callable.getSymbol();
    if (symbol?.name === "NextFunction" && EXPRESS_PACKAGES.includes(reader.readSymbol(symbol)?.packageName))
      return { kind: "function", origin: "package", isNext: true };
    // A class that declares no constructor has a signature with no declaration.
    return {
      kind: "function",
      origin: reader.getOrigin(signature && (signature.declaration ?? callable.getSymbol()?.declarations[0])),
    };
  });

  const readErrors = memoize((type: Type): readonly (ErrorFacts | undefined)[] =>
    getUnionMembers(type).flatMap((member): (ErrorFacts | undefined)[] => {
      if (!reader.readType(member).shapes.includes("error")) return [];
      const getMember = (name: keyof Wirefault.DeclaredError): Type | undefined =>
        reader.getPropertyType(member.getApparentType(), name);
      const codes = getMember("mayHaveRun") && getMember("code");
      if (!codes) return [];
      const [stage, status] = [getText(getMember("stage")), getText(getMember("status"))];
      return getUnionMembers(codes).map((codeType) => {
        const code = getText(codeType);
        return code && stage ? { code, stage, status, source: "typed" } : undefined;
      });
    }),
  );

  return { readContract, readCallable, readErrors };
}
