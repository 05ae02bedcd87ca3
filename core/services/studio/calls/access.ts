import { z } from 'zod';

const typed = z.string().default('');

/** What gets Reins into a staging site, as a person types it. */
export const accessForm = z.object({
  ignoreHttpsErrors: z.boolean().default(false),
  /** One `Name: value` on each line. */
  headers: typed,
  headersAreSecret: z.boolean().default(true),
  username: typed,
  password: typed,
  /** A PEM or a PKCS #12 file. */
  certificate: typed,
  key: typed,
  passphrase: typed,
  proxy: typed,
  proxyUsername: typed,
  proxyPassword: typed,
});

export type AccessForm = z.output<typeof accessForm>;

export const BLANK_ACCESS: AccessForm = accessForm.parse({});
