// A stand-in for GitHub's OAuth web flow, and for the three lists that Reins reads.
import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';

export const APP = {
  clientId: 'client-1',
  clientSecret: 'client-secret-1',
  adminTeams: ['Tea/Ops'],
};

/** `users` maps a login to its teams. `state.user` is who signs in, and `state.failsAt` a path that answers 500. */
export function githubStandIn(users, state) {
  const [codes, tokens] = [new Map(), new Map()];
  return async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://github');
    const json = (status, body, headers) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    if (pathname === '/login/oauth/authorize') {
      const code = randomUUID();
      codes.set(code, {
        login: state.user,
        scope: query.get('scope'),
        redirect: query.get('redirect_uri'),
      });
      return response
        .writeHead(302, {
          location: `${query.get('redirect_uri')}?code=${code}&state=${query.get('state')}`,
        })
        .end();
    }
    if (pathname === '/login/oauth/access_token') {
      const form = new URLSearchParams(await text(request));
      const grant = codes.get(form.get('code'));
      codes.delete(form.get('code'));
      const isKnown =
        form.get('client_id') === APP.clientId && form.get('client_secret') === APP.clientSecret;
      const error = !isKnown
        ? 'incorrect_client_credentials'
        : !grant
          ? 'bad_verification_code'
          : grant.redirect !== form.get('redirect_uri') && 'redirect_uri_mismatch';
      const answer = error
        ? { error, error_description: error }
        : { access_token: randomUUID(), scope: grant.scope, token_type: 'bearer' };
      tokens.set(`Bearer ${answer.access_token}`, grant);
      return request.headers.accept === 'application/json'
        ? json(200, answer)
        : response.end(String(new URLSearchParams(answer)));
    }
    const grant = tokens.get(request.headers.authorization);
    if (!grant) return json(401, { message: 'Bad credentials' });
    if (!request.headers['user-agent'] || pathname === state.failsAt)
      return json(state.failsAt ? 500 : 403, {});
    if (pathname === '/api/v3/user') return json(200, { login: grant.login });
    if (grant.scope !== 'read:org') return json(403, {});
    const teams = users[grant.login].map((name) => ({
      slug: name.split('/')[1],
      organization: { login: name.split('/')[0] },
    }));
    const all =
      pathname === '/api/v3/user/teams' ? teams : teams.map(({ organization }) => organization);
    const [size, page] = [
      Math.min(Number(query.get('per_page') ?? 30), 100),
      Number(query.get('page') ?? 1),
    ];
    const link = all.length > size * page && {
      link: `<${pathname}?per_page=${size}&page=${page + 1}>; rel="next"`,
    };
    return json(200, all.slice(size * (page - 1), size * page), link);
  };
}

/** Goes through the flow as a browser does. */
export async function signInThrough(url, state, user, then = '') {
  state.user = user;
  const step = (address, cookie = '') =>
    fetch(address, { redirect: 'manual', headers: { cookie } });
  const start = await step(`${url}auth/github?then=${encodeURIComponent(then)}`);
  const back = (await step(start.headers.get('location'))).headers.get('location');
  const end = await step(back, start.headers.getSetCookie()[0].split(';')[0]);
  return {
    back,
    status: end.status,
    location: end.headers.get('location'),
    text: await end.text(),
    token: /reins_session=([\w-]+)/.exec(end.headers.get('set-cookie'))?.[1],
  };
}
