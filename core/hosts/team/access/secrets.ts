// A project's secrets. One with no project is shared by its org, unless a project has its own.
import { UserError } from '../../../base/errors.ts';
import type { Stores } from '../stores.ts';
import { seal, unseal } from './sealing.ts';

interface Owner {
  org: string;
  project?: string;
}

const labelOf = ({ org, project }: Owner, name: string): string =>
  project ? `${org}/${project}/${name}` : `${org}/${name}`;

export function secretNames(
  { sql }: Stores,
  { org, project = '' }: Owner,
): Promise<{ name: string; isShared: boolean }[]> {
  return sql(
    `SELECT name, project = '' AS "isShared" FROM reins.secrets WHERE org = $1 AND project IN ($2, '') ORDER BY 2, 1`,
    org,
    project,
  );
}

export async function setSecret(
  { sql, secretKey }: Stores,
  owner: Owner,
  name: string,
  value: string,
): Promise<void> {
  const stored = await sql(
    owner.project
      ? 'INSERT INTO reins.secrets (org, project, name, sealed) VALUES ($1, $2, $3, $4) ON CONFLICT (org, project, name) DO UPDATE SET sealed = $4 RETURNING 1'
      : 'UPDATE reins.secrets SET sealed = $4 WHERE (org, project, name) = ($1, $2, $3) RETURNING 1',
    ...[owner.org, owner.project ?? '', name, seal(value, labelOf(owner, name), secretKey)],
  );
  if (stored.length === 0) throw new UserError('A new secret belongs to a project.', 'name one');
}

export async function removeSecret(
  { sql }: Stores,
  { org, project = '' }: Owner,
  name: string,
): Promise<void> {
  await sql(
    'DELETE FROM reins.secrets WHERE (org, project, name) = ($1, $2, $3)',
    org,
    project,
    name,
  );
}

/** Only for masking, and for the worker that holds a job. */
export async function secretValues(
  { sql, secretKey }: Stores,
  { org, project }: Required<Owner>,
  names: string[],
): Promise<Record<string, string>> {
  const rows = await sql<Owner & { name: string; sealed: Buffer }>(
    `SELECT DISTINCT ON (name) org, project, name, sealed FROM reins.secrets
     WHERE org = $1 AND project IN ($2, '') AND name = ANY($3) ORDER BY name, project DESC`,
    ...[org, project, names],
  );
  return Object.fromEntries(
    rows.map((row) => [row.name, unseal(row.sealed, labelOf(row, row.name), secretKey)]),
  );
}
