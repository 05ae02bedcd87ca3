// Who is calling, and what they may do in which org.
import { hash } from 'node:crypto';
import { ORPCError } from '@orpc/server';
import { UserError } from '../../../base/errors.ts';
import type { Me, Org, Role } from '../page-calls.ts';
import { json, type Sql } from '../database.ts';
import type { GitHubApp, Identity } from './github.ts';
import { isSameSecret, newToken } from '../../../base/tokens.ts';

export const SESSION_SECONDS = 7 * 86_400;
const FIRST_ORG = 'default';

export interface AuthSettings {
  token?: string;
  github?: GitHubApp;
}

export interface Caller {
  login: string;
  isAdmin: boolean;
  isWorker: boolean;
  roles: Record<string, Role>;
  /** The hash of its session's token. */
  session?: string;
}

const hashOf = (token: string): string => hash('sha256', token);

export class Accounts {
  readonly #sql: Sql;
  readonly #settings: AuthSettings;

  constructor(sql: Sql, settings: AuthSettings) {
    this.#sql = sql;
    this.#settings = settings;
  }

  get signIn(): Me['signIn'] {
    return this.#settings.github ? 'github' : this.#settings.token ? 'token' : 'none';
  }

  async callerOf(token: string | undefined): Promise<Caller | undefined> {
    if (this.signIn === 'none') return { login: 'local', isAdmin: true, isWorker: true, roles: {} };
    if (!token) return undefined;
    if (this.#isShared(token))
      return { login: 'token', isAdmin: this.signIn === 'token', isWorker: true, roles: {} };
    const [session] = await this.#sql<Caller>(
      'SELECT login, is_admin AS "isAdmin", false AS "isWorker", roles, hash AS session FROM reins.sessions WHERE hash = $1 AND expires_at > reins.epoch()',
      this.#sessionHash(token),
    );
    return session;
  }

  /** Those that are retired come last, and only for an admin. */
  async orgsOf({
    isAdmin,
    roles,
  }: Caller): Promise<(Me['orgs'][number] & { isRetired: boolean })[]> {
    const orgs = await this.#sql<{ name: string; isRetired: boolean }>(
      'SELECT name, is_retired AS "isRetired" FROM reins.orgs WHERE $1 OR (name = ANY($2) AND NOT is_retired) ORDER BY is_retired, name <> $3, name',
      isAdmin,
      Object.keys(roles),
      FIRST_ORG,
    );
    return orgs.map((org) => ({ ...org, role: isAdmin ? 'admin' : (roles[org.name] ?? 'viewer') }));
  }

  async signInByToken(token: string): Promise<string> {
    if (this.signIn === 'token' && this.#isShared(token)) return this.#open('token', true, {});
    throw new ORPCError('UNAUTHORIZED', {
      message:
        this.signIn === 'github'
          ? 'This server signs in through GitHub.'
          : 'That is not the token.',
    });
  }

  async signInAs({ login, orgs, teams }: Identity): Promise<string> {
    const inAny = (own: string[], listed: string[] = []): boolean =>
      listed.some((one) => own.includes(one.toLowerCase()));
    const isAdmin = inAny(teams, this.#settings.github?.adminTeams);
    const rows = await this.#sql<{ rules: Org }>(
      'SELECT rules FROM reins.orgs WHERE NOT is_retired',
    );
    const roles = rows.flatMap(({ rules }): [string, Role][] => {
      if (inAny(teams, rules.editorTeams)) return [[rules.name, 'editor']];
      return inAny([login], rules.logins) ||
        inAny(orgs, rules.githubOrgs) ||
        inAny(teams, rules.teams)
        ? [[rules.name, 'viewer']]
        : [];
    });
    await this.#sql('DELETE FROM reins.members WHERE login = $1', login);
    if (!isAdmin && roles.length === 0) {
      await this.#sql('DELETE FROM reins.sessions WHERE login = $1', login);
      throw new UserError(
        `${login} is a member of no org on this server.`,
        'ask an admin to add you',
      );
    }
    for (const [org, role] of roles)
      await this.#sql(
        'INSERT INTO reins.members VALUES ($1, $2, $3, reins.epoch()) ON CONFLICT DO NOTHING',
        org,
        login,
        isAdmin ? 'admin' : role,
      );
    return this.#open(login, isAdmin, Object.fromEntries(roles));
  }

  async tokenFor({ session }: Caller): Promise<string> {
    if (!session) throw new UserError('Only a session that has signed in gives a token.');
    const token = newToken();
    await this.#sql(
      'INSERT INTO reins.sessions SELECT $1, login, is_admin, roles, expires_at, hash FROM reins.sessions WHERE hash = $2',
      this.#sessionHash(token),
      session,
    );
    return token;
  }

  async signOut({ session }: Caller): Promise<void> {
    await this.#sql(
      'DELETE FROM reins.sessions WHERE hash = $1 OR expires_at < reins.epoch()',
      session,
    );
  }

  async saveOrg(org: Org): Promise<void> {
    await this.#sql(
      'INSERT INTO reins.orgs VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET rules = $2, is_retired = false',
      org.name,
      json(org),
    );
  }

  /** So that a new server has somewhere to put a run. */
  async ensureFirstOrg(): Promise<void> {
    const org: Org = { name: FIRST_ORG, logins: [], githubOrgs: [], teams: [], editorTeams: [] };
    await this.#sql(
      'INSERT INTO reins.orgs VALUES ($1, $2) ON CONFLICT DO NOTHING',
      org.name,
      json(org),
    );
  }

  async retireOrg(name: string): Promise<void> {
    const retired = await this.#sql(
      'UPDATE reins.orgs SET is_retired = true WHERE name = $1 RETURNING 1',
      name,
    );
    if (retired.length === 0)
      throw new ORPCError('NOT_FOUND', { message: `There is no org ${name}.` });
    await this.#sql('DELETE FROM reins.sessions WHERE roles ? $1 AND NOT is_admin', name);
  }

  async #open(login: string, isAdmin: boolean, roles: Caller['roles']): Promise<string> {
    const token = newToken();
    await this.#sql(
      'INSERT INTO reins.sessions VALUES ($1, $2, $3, $4, reins.epoch() + $5)',
      this.#sessionHash(token),
      login,
      isAdmin,
      json(roles),
      SESSION_SECONDS,
    );
    return token;
  }

  /** A new shared token, or a change to GitHub, ends the sessions that the old one opened. */
  #sessionHash(token: string): string {
    return hashOf(`${this.signIn === 'token' ? this.#settings.token : ''}\n${token}`);
  }

  #isShared(token: string): boolean {
    return Boolean(this.#settings.token) && isSameSecret(token, this.#settings.token ?? '');
  }
}
