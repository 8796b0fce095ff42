import { type Contract, contractFrom, decodeError, defineErrors, defineMessages, type ErrorOf, matchError, pickErrors } from "wirefault";
import { z } from "zod";

declare const description: unknown;

const Files = defineErrors({
  NOT_UNIQUE: { message: "{table}", data: z.object({ table: z.string(), fields: z.array(z.string()) }) },
  GONE: { message: "Gone.", status: "not_found" },
});
const Described = contractFrom<typeof Files>(description);

export const asContract: Contract = Described;
export const toOriginal = (error: ErrorOf<typeof Described>): ErrorOf<typeof Files> => error;
export const toDescribed = (error: ErrorOf<typeof Files>): ErrorOf<typeof Described> => error;
export const createGeneric = <C extends Contract>(): Contract => contractFrom<C>(description);

const error = decodeError(Described, null);
export const fields: string[] = matchError(error, { NOT_UNIQUE: ({ data }) => data.fields, GONE: () => [], unknown: () => [] });
matchError(error, { NOT_UNIQUE: () => 1, unknown: () => 1 }); //! Property 'GONE' is missing
defineMessages(pickErrors(Described, "NOT_UNIQUE"), { NOT_UNIQUE: "{table}" });
defineMessages(Described, { NOT_UNIQUE: "{tablo}", GONE: "Yok." }); //! placeholder {tablo} is not a key of data

Described.GONE(); //! a contract from contractFrom only decodes
Described.NOT_UNIQUE({ data: { table: "a", fields: [] } }); //! a contract from contractFrom only decodes
contractFrom<string>(description); //! does not satisfy the constraint 'Contract'
