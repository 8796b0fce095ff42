import { expectAssignable, expectError, expectNotAssignable, expectType } from "tsd";
import * as v from "valibot";
import {
  type ByteLength,
  type ClientCloseCode,
  clientCloseCode,
  type CloseCode,
  closeCode,
  CloseCodeSchema,
  type CloseReason,
  closeReason,
  type ErrorCode,
  errorCode,
  fitCloseReason,
  fitPublicMessage,
  isErrorCode,
  type Issue,
  parsePublicMessage,
  type PublicMessage,
  publicMessage,
  PublicMessageSchema,
} from "wirefault";

declare const text: string;
declare const template: `id ${string}`;
declare const anyValue: any;
declare const neverValue: never;
declare const union: "A" | "B";
declare const input: unknown;
declare function getByteLength<S extends string>(text: S): ByteLength<S>;
enum Code {
  Full = "ROOM_FULL",
}

// A literal keeps its type.
expectType<ErrorCode<"ROOM_FULL">>(errorCode("ROOM_FULL"));
expectType<PublicMessage<"Hi.">>(publicMessage("Hi."));
expectType<CloseReason<"">>(closeReason(""));
expectType<CloseCode<1011>>(closeCode(1011));
expectType<ClientCloseCode<4000>>(clientCloseCode(4000));
expectType<ErrorCode<"A" | "B">>(errorCode(union));
expectAssignable<ErrorCode & Code>(errorCode(Code.Full));
expectAssignable<ErrorCode>(errorCode(neverValue));

// A branded value is accepted, and no brand is assignable to an unrelated one.
expectAssignable<PublicMessage>(publicMessage(fitPublicMessage(text)));
expectAssignable<CloseCode>(closeCode(clientCloseCode(1000)));
expectAssignable<CloseCode>(clientCloseCode(1000));
expectNotAssignable<ClientCloseCode>(closeCode(1000));
expectNotAssignable<CloseReason>(fitPublicMessage(text));
expectNotAssignable<PublicMessage>("Hi.");
expectError(closeReason(fitPublicMessage(text)));

expectError(publicMessage(text));
expectError(publicMessage(template));
expectError(publicMessage(anyValue));

// The run-time functions and schemas.
expectType<CloseReason>(fitCloseReason(text));
if (isErrorCode(input)) expectType<ErrorCode>(input);
const parsed = parsePublicMessage(input);
if (parsed.ok) expectType<PublicMessage>(parsed.value);
else expectType<Issue>(parsed.issue);
expectType<PublicMessage>(v.parse(PublicMessageSchema, input));
expectType<{ code: CloseCode }>(v.parse(v.object({ code: CloseCodeSchema }), input));

expectType<0>(getByteLength(""));
expectType<2>(getByteLength("ş"));
expectType<10>(getByteLength("aş部😀"));
expectType<1 | 3>(getByteLength(text ? "a" : "部"));
expectType<9>(getByteLength(Code.Full));
expectType<number>(getByteLength(text));
expectType<number>(getByteLength(template));
expectType<number>(0 as ByteLength<any>);
expectType<never>(getByteLength(neverValue));
