import { z } from 'zod';
import { UserError } from '../../../base/errors.ts';

const ANSWER_LIMIT_MS = 15_000;

export interface GitHubApp {
  clientId: string;
  clientSecret: string;
  /** `https://github.com`, or that of an Enterprise Server. */
  url: string;
  adminTeams: string[];
}

/** In lower case. A team is `org/slug`. */
export interface Identity {
  login: string;
  orgs: string[];
  teams: string[];
}

const account = z.object({ login: z.string().toLowerCase() });
const grant = z.object({
  access_token: z.string().optional(),
  error_description: z.string().optional(),
});

export function authorizeUrl(
  { url, clientId }: GitHubApp,
  redirect: string,
  state: string,
): string {
  const query = new URLSearchParams({
    client_id: clientId,
    redirect_uri: redirect,
    scope: 'read:org',
    state,
  });
  return new URL(`/login/oauth/authorize?${query.toString()}`, url).href;
}

async function ask(url: string | URL, init: RequestInit): Promise<Response> {
  const response = await fetch(url, {
    ...init,
    signal: AbortSignal.timeout(ANSWER_LIMIT_MS),
  }).catch(() => undefined);
  if (response?.ok) return response;
  throw new UserError(
    `GitHub ${response ? `answered ${response.status}` : 'did not answer'} at ${new URL(url).pathname}, so membership is unknown.`,
    'sign in again',
  );
}

/** Throws unless every page of every list was read. */
export async function identify(
  { url, clientId, clientSecret }: GitHubApp,
  code: string,
  redirect: string,
): Promise<Identity> {
  const body = new URLSearchParams({
    client_id: clientId,
    client_secret: clientSecret,
    code,
    redirect_uri: redirect,
  });
  const granted = await ask(new URL('/login/oauth/access_token', url), {
    method: 'POST',
    headers: { accept: 'application/json' },
    body,
  });
  // A refusal comes with the status 200.
  const { access_token, error_description } = grant.parse(await granted.json());
  if (!access_token)
    throw new UserError(`GitHub refused the sign-in: ${error_description}`, 'sign in again');
  const api =
    new URL(url).host === 'github.com' ? 'https://api.github.com' : new URL('/api/v3', url).href;
  const headers = {
    accept: 'application/vnd.github+json',
    authorization: `Bearer ${access_token}`,
    'user-agent': 'reins',
  };
  const listOf = async <Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> => {
    const items = [];
    for (let page = 1; ; page++) {
      const response = await ask(`${api}${path}?per_page=100&page=${page}`, { headers });
      items.push(...z.array(item).parse(await response.json()));
      if (!response.headers.get('link')?.includes('rel="next"')) return items;
    }
  };
  const [user, orgs, teams] = await Promise.all([
    ask(`${api}/user`, { headers }).then((response) => response.json() as unknown),
    listOf('/user/orgs', account),
    listOf('/user/teams', z.object({ slug: z.string().toLowerCase(), organization: account })),
  ]);
  return {
    ...account.parse(user),
    orgs: orgs.map(({ login }) => login),
    teams: teams.map(({ slug, organization }) => `${organization.login}/${slug}`),
  };
}
