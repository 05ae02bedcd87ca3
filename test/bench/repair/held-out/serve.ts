import { extname } from 'node:path';
import sirv from 'sirv';
import { CONSOLES } from './hosts/consoles.ts';
import { EDITORS } from './hosts/editors.ts';
import { REPORTS } from './hosts/reports.ts';
import { PACKAGES } from './hosts/routes.ts';
import { SITES } from './hosts/sites.ts';
import manifest from './package.json' with { type: 'json' };

const ANSWERS = new Map([...CONSOLES, ...EDITORS, ...REPORTS, ...SITES]);
const TEXT_TYPES = { '.js': 'text/javascript', '.md': 'text/markdown' };
const files = sirv(PACKAGES, { dev: true });

/** No package of this half has the name of one in the other. */
export const isHeldOut = (url) => Object.hasOwn(manifest.dependencies, url.split('/')[1]);

/** Answers a request for a page of this half, or for a file of its packages. */
export function serveHeldOut(request, response) {
  const [path] = request.url.split('?');
  if (!ANSWERS.has(path)) {
    // One app's server publishes its static folder under this prefix.
    request.url = request.url.replace('/-/static/', '/static/');
    return files(request, response);
  }
  const answer = ANSWERS.get(path)(request);
  const isText = typeof answer === 'string';
  const type = isText ? (TEXT_TYPES[extname(path)] ?? 'text/html') : 'application/json';
  response.writeHead(200, { 'content-type': `${type}; charset=utf-8` });
  response.end(isText ? answer : JSON.stringify(answer));
}
