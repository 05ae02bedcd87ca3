import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { messageOf, UserError } from '../base/errors.ts';
import type { Target } from './target.ts';

export interface ClientCertificate {
  cert?: Buffer;
  key?: Buffer;
  pfx?: Buffer;
  passphrase?: string;
}

/** The target's secrets are bound already. */
export function readClientCertificate({
  clientCertificate: files,
  access,
}: Target): ClientCertificate | undefined {
  if (!files) return undefined;
  if (Boolean(files.cert) === Boolean(files.pfx))
    throw new UserError('app.clientCertificate takes either `cert` or `pfx`.');
  const read = (file?: string): Buffer | undefined => (file ? readFileSync(file) : undefined);
  try {
    const certificate = {
      cert: read(files.cert),
      key: read(files.pfx ? undefined : (files.key ?? files.cert)),
      pfx: read(files.pfx),
      passphrase: access.certificatePassphrase,
    };
    createSecureContext(certificate);
    return certificate;
  } catch (error) {
    throw new UserError(
      `app.clientCertificate cannot be used: ${messageOf(error)}.`,
      'check its files, that the key belongs to the certificate, and its `passphrase`',
    );
  }
}
