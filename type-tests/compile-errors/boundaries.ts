import * as v from "valibot";
import { ActionError, authorizedSubject, defineErrors, GuardRejection, HandshakeRejection } from "wirefault";
import { LifecycleError, parsePayload, parseValue, ProtocolError, toPublicError, violation } from "wirefault";
import { toResponse } from "wirefault/http";
import { replyFor, sendFailure } from "wirefault/websocket";

declare const socket: WebSocket;
declare const text: string;
declare const anyValue: any;
const onError = () => {};
const Chat = defineErrors({
  MUTED: { message: "Muted." },
  SLOW_DOWN: { message: "Wait.", data: v.object({ seconds: v.number() }) },
});

const handshake = HandshakeRejection.rejected(403, "NO", "No.");
sendFailure(socket, handshake, { onError }); //! a handshake rejection exists only before the socket opens
replyFor(handshake); //! a handshake rejection exists only before the socket opens
sendFailure(socket, toPublicError(text), { onError, ackId: "1" });

sendFailure(socket, LifecycleError.connected(text), { onError });
sendFailure(socket, LifecycleError.connected(text), { onError, ackId: "1" }); //! a lifecycle error is never an ack
GuardRejection.ack(LifecycleError.connected(text)); //! a lifecycle error is never an ack

GuardRejection.ack(Chat.MUTED());
GuardRejection.ack(Chat.SLOW_DOWN({ data: { seconds: 1 } })); //! a guard's ack carries a code and a message, never data
GuardRejection.ack("MUTED", "Muted.", { data: { seconds: 1 } }); //! a guard's ack carries a code and a message, never data

HandshakeRejection.rejected(401, "NO", "No.", { headers: { "www-authenticate": "Bearer" } });
HandshakeRejection.rejected(401, "NO", "No."); //! a 401 needs a WWW-Authenticate header
HandshakeRejection.rejected(401, Chat.MUTED()); //! a 401 needs a WWW-Authenticate header
HandshakeRejection.rejected(401, "NO", "No.", { headers: { "Retry-After": 1 } }); //! a 401 needs a WWW-Authenticate header
HandshakeRejection.rejected(401, "NO", "No.", { headers: { "WWW-Authenticate": undefined } }); //! a 401 needs a WWW-Authenticate header
HandshakeRejection.rejected(401, "NO", "No.", { headers: { "WWW-Authenticate": text, "Retry-After": text.length } });
HandshakeRejection.rejected(429, "NO", "No.", { headers: { "Retry-After": 1.5 } }); //! header Retry-After must be an integer
HandshakeRejection.rejected(401, "NO", "No.", { headers: { "WWW-Authenticate": [] } }); //! a 401 needs a WWW-Authenticate header
HandshakeRejection.rejected(429, "NO", "No.", { headers: { "Retry-After": " " } }); //! header Retry-After must be 1 to 4096 characters
HandshakeRejection.rejected(429, "NO", "No.", { headers: { "Retry-After": "soon" } }); //! header Retry-After must be integer seconds or an HTTP date
HandshakeRejection.rejected(429, "NO", "No.", { headers: { "retry-after": -1 } }); //! header retry-after must be integer seconds or an HTTP date
HandshakeRejection.rejected(429, "NO", "No.", { headers: { "Retry-After": "Mon, 04 Jan 2027 09:30:00 GMT" } });
HandshakeRejection.rejected(400, "NO", "No.");
HandshakeRejection.rejected(599, "NO", "No.");
HandshakeRejection.rejected(399, "NO", "No."); //! HTTP status 399 cannot reject a handshake
HandshakeRejection.rejected(600, "NO", "No."); //! HTTP status 600 cannot reject a handshake
HandshakeRejection.rejected(405, "NO", "No."); //! HTTP status 405 cannot reject a handshake
HandshakeRejection.rejected(407, "NO", "No."); //! HTTP status 407 cannot reject a handshake
HandshakeRejection.rejected(426, "NO", "No."); //! HTTP status 426 cannot reject a handshake
HandshakeRejection.rejected(403, "no", "No."); //! error code must start with a letter A-Z
HandshakeRejection.rejected(403, "NO", "No.", { headers: { Location: "/" } }); //! header Location is not allowed
HandshakeRejection.rejected(403, "NO", "No.", { headers: { "Set-Cookie": ["a=1", "b\r\nX: y"] } }); //! header Set-Cookie must be 1 to 4096 characters of printable ASCII
HandshakeRejection.rejected(403, "NO", "No.", { headers: { "Retry-After": "" } }); //! header Retry-After must be 1 to 4096 characters

ProtocolError.closing("BAD", "Bad.", { code: 1005 }); //! close code 1005 is reserved
GuardRejection.close(Chat.MUTED(), { code: 1015 }); //! close code 1015 is reserved
ActionError.closing("BAD", "Bad.", { code: 4000, reason: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" }); //! close reason is 124 bytes; the limit is 123
ActionError.closing(Chat.MUTED(), { code: anyValue }); //! an argument has type any
ActionError.rejected("bad", "Bad."); //! error code must start with a letter A-Z
ActionError.rejected("BAD", text); //! public message must be a literal
ActionError.rejected("BAD", anyValue); //! an argument has type any
ActionError.closing("BAD", "Bad.", { code: anyValue }); //! an argument has type any

export const requireUser = <User extends { id: number }>(user: User | undefined): User => authorizedSubject(user);
authorizedSubject(anyValue).greet();
void authorizedSubject(text ? null : Promise.resolve(1)); //! the identity is a promise; await it first
void authorizedSubject(Promise.resolve({ id: 1 })); //! the identity is a promise; await it first
parsePayload(v.objectAsync({}), text); //! parsePayload needs a synchronous schema
toResponse(text, {}); //! Property 'onError' is missing
sendFailure(socket, text, {}); //! Property 'onError' is missing
parseValue(v.objectAsync({}), text); //! needs a synchronous schema

Chat.MUTED({ violations: [violation(text, "TAKEN", "In use."), violation(text, Chat.MUTED())], retryAfterMs: 5 });
violation("email", "taken", "In use."); //! error code must start with a letter A-Z
violation("email", "TAKEN", text); //! public message must be a literal
violation("email", "TAKEN", anyValue); //! an argument has type any
Chat.MUTED({ violations: [{ field: "email", code: "TAKEN", message: text }] }); //! is not assignable to type 'PublicMessage
