// Who is calling, and what they may do in which org.
import { hash } from 'node:crypto';
import { ORPCError } from '@orpc/server';
import { UserError } from '../../../base/errors.ts';
import type { Me, Org, Role } from '../page-calls.ts';
import { type Database, json } from '../database.ts';
import type { Sql } from '../sql.ts';
import type { GitHubApp, Identity } from './github.ts';
import { isSameSecret, newToken } from '../../../base/tokens.ts';
import { FIRST_ORG, isListed, roleIn, SESSION_SECONDS, withMembers } from './orgs.ts';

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
  readonly #database: Database;
  readonly #sql: Sql;
  readonly #settings: AuthSettings;

  constructor(database: Database, settings: AuthSettings) {
    this.#database = database;
    this.#sql = database.sql;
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
  async orgsOf({ isAdmin, roles }: Caller): Promise<Me['orgs']> {
    const orgs = await this.#sql<{ name: string; isRetired: boolean }>(
      'SELECT name, is_retired AS "isRetired" FROM reins.orgs WHERE $1 OR (name = ANY($2) AND NOT is_retired) ORDER BY is_retired, name <> $3, name',
      isAdmin,
      Object.keys(roles),
      FIRST_ORG,
    );
    return orgs.map((org) => ({ ...org, role: isAdmin ? 'admin' : (roles[org.name] ?? 'viewer') }));
  }

  async signInByToken(token: string): Promise<string> {
    if (this.signIn === 'token' && this.#isShared(token))
      return this.#open(this.#sql, { login: 'token', isAdmin: true, roles: {} });
    throw new ORPCError('UNAUTHORIZED', {
      message:
        this.signIn === 'github'
          ? 'This server signs in through GitHub.'
          : 'That is not the token.',
    });
  }

  async signInAs(identity: Identity): Promise<string> {
    const { login, teams } = identity;
    const isAdmin = isListed(teams, this.#settings.github?.adminTeams);
    const token = await withMembers(this.#database, async (sql) => {
      const rows = await sql<{ rules: Org }>('SELECT rules FROM reins.orgs WHERE NOT is_retired');
      const held = rows.flatMap(({ rules }): [string, Role][] => {
        const role = roleIn(rules, identity);
        return role ? [[rules.name, role]] : [];
      });
      const roles = Object.fromEntries(held);
      await sql('DELETE FROM reins.members WHERE login = $1', login);
      // What GitHub says now holds for their other sessions too.
      await sql(
        'UPDATE reins.sessions SET is_admin = $2, roles = $3, identity = $4 WHERE login = $1',
        ...[login, isAdmin, json(roles), json(identity)],
      );
      for (const [org, role] of held)
        await sql(
          'INSERT INTO reins.members VALUES ($1, $2, $3, reins.epoch())',
          ...[org, login, isAdmin ? 'admin' : role],
        );
      if (isAdmin || held.length > 0) return this.#open(sql, { login, isAdmin, roles }, identity);
      await sql('DELETE FROM reins.sessions WHERE login = $1', login);
      return undefined;
    });
    if (token) return token;
    throw new UserError(
      `${login} is a member of no org on this server.`,
      'ask an admin to add you',
    );
  }

  async tokenFor({ session }: Caller): Promise<string> {
    if (!session) throw new UserError('Only a session that has signed in gives a token.');
    const token = newToken();
    await withMembers(this.#database, (sql) =>
      sql(
        'INSERT INTO reins.sessions SELECT $1, login, is_admin, roles, expires_at, hash, identity FROM reins.sessions WHERE hash = $2',
        this.#sessionHash(token),
        session,
      ),
    );
    return token;
  }

  async signOut({ session }: Caller): Promise<void> {
    await this.#sql(
      'DELETE FROM reins.sessions WHERE hash = $1 OR expires_at < reins.epoch()',
      session,
    );
  }

  async endSessions(login: string): Promise<void> {
    await this.#sql('DELETE FROM reins.sessions WHERE login = $1', login);
  }

  async #open(
    sql: Sql,
    { login, isAdmin, roles }: Omit<Caller, 'isWorker'>,
    identity?: Identity,
  ): Promise<string> {
    const token = newToken();
    await sql(
      'INSERT INTO reins.sessions VALUES ($1, $2, $3, $4, reins.epoch() + $5, NULL, $6)',
      ...[
        this.#sessionHash(token),
        login,
        isAdmin,
        json(roles),
        SESSION_SECONDS,
        identity && json(identity),
      ],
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
