import { expectAssignable, expectNotAssignable, expectType } from "tsd";
import * as v from "valibot";
import {
  ActionError,
  authorizedSubject,
  type ClientCloseCode,
  type CloseCode,
  type CodecError,
  deadline,
  errorCode,
  GuardRejection,
  isPublicError,
  parsePayload,
  PublicError,
  type Stage,
  toPublicError,
} from "wirefault";
import { relayClose } from "wirefault/websocket";

declare const caught: unknown;
declare const user: { id: number } | null | undefined | false | "";

expectType<ActionError<"GONE">>(ActionError.rejected("GONE", "Gone."));
expectType<"GONE">(ActionError.rejected(errorCode("GONE"), "Gone.").code);
expectType<GuardRejection<"GONE">>(GuardRejection.error(ActionError.rejected("GONE", "Gone.")));
expectNotAssignable<ActionError>(GuardRejection.ack("MUTED", "Muted."));
expectNotAssignable<PublicError>(Object.assign(new Error(), { code: "23505" }));

const error = toPublicError(caught);
expectType<Stage>(error.stage);
if (error.stage === "handshake") expectType<number>(error.httpStatus);
if (error.stage === "fan-out") expectType<"PARTIAL_BROADCAST">(error.code);
if (isPublicError(caught)) expectType<PublicError>(caught);
if (caught instanceof PublicError) expectAssignable<PublicError>(caught);

expectType<{ id: number }>(authorizedSubject(user));

const payload = parsePayload(v.object({ pin: v.number() }), new Uint8Array());
if (payload.ok) expectType<{ pin: number }>(payload.value);
else expectType<CodecError>(payload.error);

expectType<CloseCode>(relayClose({}).code);
expectType<ClientCloseCode>(relayClose({}, { client: true }).code);

expectType<Promise<number>>(deadline({ parent: deadline() }).run(async () => 1));
expectAssignable<Disposable>(deadline());
