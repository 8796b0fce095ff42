import * as v from "valibot";
import { defineErrors, fitPublicMessage, mergeErrors, operation, pickErrors } from "wirefault";

const Api = defineErrors({
  GONE: { message: "Gone." },
  FULL: { message: "Full.", data: v.object({ limit: v.number() }) },
});
declare const text: string;
declare const anyValue: any;

export const code: "GONE" = Api.GONE.withMessage("No {such} link.").code;
export const limit: number = mergeErrors(Api).FULL.withMessage(fitPublicMessage(text), { data: { limit: 1 } }).data.limit;
Api.GONE.withMessage(text); //! public message must be a literal
Api.GONE.withMessage(`No link ${text}.`); //! public message must be a literal
Api.GONE.withMessage(anyValue); //! an argument has type any
Api.GONE.withMessage(""); //! public message is empty
Api.FULL.withMessage("Full."); //! Expected 2 arguments
Api.GONE({ message: "Other." }); //! 'message' does not exist
operation(pickErrors(Api, "FULL"), () => Api.GONE.withMessage("Other.")); //! GONE is not in the operation's contract
