import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const PACKAGES = join(import.meta.dirname, '..', 'node_modules');

export const read = (...path) => readFileSync(join(PACKAGES, ...path), 'utf8');

export const page = (title, markup) => `<!doctype html><title>${title}</title>${markup}`;

/** All pages share an origin, so an app that keeps its state would see that of its other release. */
export const FORGET = '<script>localStorage.clear(); sessionStorage.clear()</script>';

/** Gives each release the same answers, by their path within its folder. */
export const routes = (releases, answers) =>
  releases.flatMap((release) =>
    Object.entries(answers).map(([path, answer]) => [
      `/${release}/${path}`,
      (request) => (typeof answer === 'function' ? answer(release, request) : answer),
    ]),
  );
