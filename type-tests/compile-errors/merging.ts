import { defineErrors, mergeErrors } from "wirefault";

const Plain = defineErrors({ A: { message: "a", close: { code: 4000 } } });

mergeErrors(Plain, defineErrors({ A: { message: "a", close: { code: 4000 }, description: "A description." } }));
mergeErrors(Plain, defineErrors({ A: { message: "a", close: { code: 4000 }, status: "invalid_argument" } })).A();
mergeErrors(Plain, defineErrors({ A: { message: "a", close: { code: 4000, reason: "A" } } }));
mergeErrors(Plain, defineErrors({ A: { message: "a", close: { code: 4000 }, status: "aborted" } })); //! A is declared twice
mergeErrors(Plain, defineErrors({ A: { message: "a", close: { code: 4000, reason: "B" } } })); //! A is declared twice
mergeErrors(Plain, defineErrors({ A: { message: "a", close: { code: 4000 }, httpStatus: 400 } })); //! A is declared twice
