import type { Stores } from '../stores.ts';
import { seal, unseal } from './sealing.ts';

export async function secretNames({ sql }: Stores, org: string): Promise<string[]> {
  return (
    await sql<{ name: string }>('SELECT name FROM reins.secrets WHERE org = $1 ORDER BY name', org)
  ).map(({ name }) => name);
}

export async function setSecret(
  { sql, secretKey }: Stores,
  org: string,
  name: string,
  value: string,
): Promise<void> {
  await sql(
    'INSERT INTO reins.secrets VALUES ($1, $2, $3) ON CONFLICT (org, name) DO UPDATE SET sealed = $3',
    org,
    name,
    seal(value, `${org}/${name}`, secretKey),
  );
}

export async function removeSecret({ sql }: Stores, org: string, name: string): Promise<void> {
  await sql('DELETE FROM reins.secrets WHERE (org, name) = ($1, $2)', org, name);
}

/** Only for masking, and for the worker that holds a job. */
export async function secretValues(
  { sql, secretKey }: Stores,
  org: string,
  names: string[],
): Promise<Record<string, string>> {
  const rows = await sql<{ name: string; sealed: Buffer }>(
    'SELECT name, sealed FROM reins.secrets WHERE org = $1 AND name = ANY($2)',
    org,
    names,
  );
  return Object.fromEntries(
    rows.map(({ name, sealed }) => [name, unseal(sealed, `${org}/${name}`, secretKey)]),
  );
}
