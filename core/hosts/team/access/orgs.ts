// Orgs and their lists of members. A change of a list holds at once for those who are signed in.
import { ORPCError } from '@orpc/server';
import { type Database, json, lock } from '../database.ts';
import type { Sql } from '../sql.ts';
import type { Member, Org, Role } from '../page-calls.ts';
import type { Identity } from './github.ts';

export const FIRST_ORG = 'default';
export const SESSION_SECONDS = 7 * 86_400;
const LISTS = ['logins', 'githubOrgs', 'teams', 'editorTeams'] as const;

export const isListed = (own: string[], listed: string[] = []): boolean =>
  listed.some((one) => own.includes(one.toLowerCase()));

export function roleIn(rules: Org, { login, orgs, teams }: Identity): Role | undefined {
  if (isListed(teams, rules.editorTeams)) return 'editor';
  const isViewer =
    isListed([login], rules.logins) ||
    isListed(orgs, rules.githubOrgs) ||
    isListed(teams, rules.teams);
  return isViewer ? 'viewer' : undefined;
}

/** No sign-in gets its roles from lists that are being changed. */
export function withMembers<Result>(
  database: Database,
  work: (sql: Sql) => Promise<Result>,
): Promise<Result> {
  return database.transaction((sql) => lock(sql, 'members').then(() => work(sql)));
}

/** So that a new server has somewhere to put a run. */
export async function ensureFirstOrg(sql: Sql): Promise<void> {
  const org: Org = { name: FIRST_ORG, logins: [], githubOrgs: [], teams: [], editorTeams: [] };
  await sql('INSERT INTO reins.orgs VALUES ($1, $2) ON CONFLICT DO NOTHING', org.name, json(org));
}

export function saveOrg(database: Database, org: Org): Promise<void> {
  return withMembers(database, async (sql) => {
    const [old] = await sql<{ rules: Org }>(
      'SELECT rules FROM reins.orgs WHERE name = $1',
      org.name,
    );
    await sql(
      'INSERT INTO reins.orgs VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET rules = $2',
      org.name,
      json(org),
    );
    const isNarrower = LISTS.some((list) =>
      old?.rules[list].some((one) => !org[list].includes(one)),
    );
    const sessions = await sql<{
      hash: string;
      login: string;
      role: Role | null;
      identity: Identity | null;
    }>(
      'SELECT hash, login, roles ->> $1 AS role, identity FROM reins.sessions WHERE NOT is_admin ORDER BY expires_at',
      org.name,
    );
    for (const { hash, login, role, identity } of sessions) {
      // A session that does not know its teams keeps its role only while no list has lost an entry.
      if (!identity && !(role && isNarrower)) continue;
      const now = roleIn(org, identity ?? { login, orgs: [], teams: [] }) ?? null;
      if (now === role) continue;
      await sql(
        'UPDATE reins.sessions SET roles = jsonb_strip_nulls(roles || $2) WHERE hash = $1',
        hash,
        json({ [org.name]: now }),
      );
      await sql('DELETE FROM reins.members WHERE (org, login) = ($1, $2)', org.name, login);
      if (now)
        await sql(
          'INSERT INTO reins.members VALUES ($1, $2, $3, reins.epoch())',
          org.name,
          login,
          now,
        );
    }
    await sql("DELETE FROM reins.sessions WHERE roles = '{}' AND NOT is_admin");
  });
}

export function setRetired(database: Database, name: string, isRetired: boolean): Promise<void> {
  return withMembers(database, async (sql) => {
    const found = await sql(
      'UPDATE reins.orgs SET is_retired = $2 WHERE name = $1 RETURNING 1',
      name,
      isRetired,
    );
    if (found.length === 0)
      throw new ORPCError('NOT_FOUND', { message: `There is no org ${name}.` });
    if (isRetired) await sql('DELETE FROM reins.sessions WHERE roles ? $1 AND NOT is_admin', name);
  });
}

/** Those who have signed in to the org, and the admins who are signed in. */
export async function membersOf(sql: Sql, name: string): Promise<{ org: Org; signedIn: Member[] }> {
  const [row] = await sql<{ rules: Org }>('SELECT rules FROM reins.orgs WHERE name = $1', name);
  const signedIn = await sql<Member>(
    `WITH open AS (
       SELECT login::reins.word, count(*) AS sessions, bool_or(is_admin) AS is_admin, max(expires_at) - $2 AS opened_at
       FROM reins.sessions WHERE expires_at > reins.epoch() GROUP BY 1)
     SELECT login, coalesce(role, 'admin') AS role, coalesce(seen_at, opened_at) AS "seenAt", coalesce(sessions, 0) AS sessions
     FROM (SELECT * FROM reins.members WHERE org = $1) AS members FULL JOIN open USING (login)
     WHERE role IS NOT NULL OR is_admin ORDER BY login`,
    name,
    SESSION_SECONDS,
  );
  return { org: row?.rules as Org, signedIn };
}
