declare const brand: unique symbol;

/** Text or a tree that has been through the masker, and so may reach a file, terminal or database. */
export type Masked<Value = string> = Value & { readonly [brand]: true };
