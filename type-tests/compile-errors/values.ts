import { type CheckedPublicMessage, clientCloseCode, closeCode, closeReason, errorCode } from "wirefault";
import { type PublicMessage, publicMessage } from "wirefault";

declare const text: string;
declare const number: number;
declare const anyValue: any;
declare const template: `id ${string}`;
declare const foreignBrand: string & { readonly brand: "email" };

errorCode(""); //! error code is empty
errorCode("room_full"); //! error code must start with a letter A-Z
errorCode("9LIVES"); //! error code must start with a letter A-Z
errorCode("ROOM-FULL"); //! error code may contain only A-Z, 0-9 and _
errorCode("AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"); //! error code is 65 bytes; the limit is 64
publicMessage(""); //! public message is empty
publicMessage("two\nlines"); //! public message has a control character, such as a line break or tab
closeReason("two\nlines"); //! close reason has a control character, such as a line break
closeReason("a\ttab");
closeReason("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"); //! close reason is 124 bytes; the limit is 123
closeCode(1006); //! close code 1006 is reserved or out of range; use 1000-1003, 1007-1014 or 3000-4999
clientCloseCode(1001); //! a browser may send only close code 1000 or 3000-4999, not 1001
clientCloseCode(closeCode(1001)); //! client close code must be a literal

errorCode(text); //! error code must be a literal; for a run-time string, use parseErrorCode
publicMessage(text); //! public message must be a literal; for run-time text, use parsePublicMessage or fitPublicMessage
publicMessage(template); //! public message must be a literal
publicMessage(`id ${text}`); //! public message must be a literal
publicMessage(foreignBrand); //! public message must be a literal
closeReason(text); //! close reason must be a literal; for run-time text, use parseCloseReason or fitCloseReason
closeCode(number); //! close code must be a literal; for a run-time number, use parseCloseCode
clientCloseCode(number); //! for a run-time number, use parseClientCloseCode

errorCode(anyValue); //! an argument has type any; pass a literal, or use parseErrorCode
publicMessage(anyValue); //! an argument has type any; pass a literal, or use parsePublicMessage or fitPublicMessage
closeReason(anyValue); //! an argument has type any; pass a literal, or use parseCloseReason or fitCloseReason
closeCode(anyValue); //! an argument has type any; pass a literal, or use parseCloseCode
clientCloseCode(anyValue); //! an argument has type any; pass a literal, or use parseClientCloseCode

// A union is checked member by member, and so is an enum.
errorCode(number ? "GOOD" : "FINE");
errorCode(number ? "GOOD" : "bad"); //! error code must start with a letter A-Z
closeCode(number ? 1000 : 1005); //! close code 1005 is reserved
enum Reason { Valid = "bye", Invalid = "a\nb" }
enum Close { Valid = 4000, Invalid = 1004 }
closeReason(Reason.Valid);
closeCode(Close.Valid);
closeReason(Reason.Invalid); //! close reason has a control character
closeCode(Close.Invalid); //! close code 1004 is reserved

// Passing the diagnostic itself as the argument does not compile.
errorCode("error code must start with a letter A-Z"); //! error code must start with a letter A-Z

function wrapMessage<M extends string>(message: CheckedPublicMessage<M>): PublicMessage<M> {
  return publicMessage<M>(message);
}
wrapMessage("Fine.");
wrapMessage(""); //! public message is empty
wrapMessage(anyValue); //! is not assignable to parameter of type 'never'
wrapMessage(text); //! public message must be a literal
