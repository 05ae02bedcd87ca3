import { HTML_DATA_FOLDER } from '../../core/results/reports/names.ts';
import {
  linkTo,
  type ReportIndex,
  type ReportScenario,
} from '../../core/results/reports/viewer-data.ts';
import type { RunFiles } from '../viewer/files.ts';
import { type Moment, momentsOf } from '../viewer/moments.ts';

export interface Loaded extends ReportScenario {
  /** In the list. */
  position: number;
  run: RunFiles;
  /** Of each attempt. */
  moments: Moment[][];
}

const inPage = (id: string): string | undefined => document.getElementById(id)?.textContent;

export const index = JSON.parse(inPage('index')!) as ReportIndex;

export const anchorOf = (sid: string): string => `#${encodeURIComponent(sid.toWellFormed())}`;

/** What the scripts beside the page have handed over. */
const besidePage = new Map<number, string>();
Object.assign(window, { reinsScenario: besidePage.set.bind(besidePage) });

export async function loadScenario(position: number): Promise<Loaded> {
  const read = (): string | undefined => inPage(`scenario-${position}`) ?? besidePage.get(position);
  const src = `${HTML_DATA_FOLDER}/${position}.js`;
  if (!read()) {
    await new Promise((done) => {
      const script = document.createElement('script');
      document.head.append(Object.assign(script, { src, onload: done, onerror: done }));
    });
  }
  const json = read();
  if (!json) throw new Error(`${src} is missing. Keep the run's folder together.`);
  const scenario = JSON.parse(json) as ReportScenario;
  const run: RunFiles = {
    media: (name) => Promise.resolve(linkTo(name)),
    tree: (name) => Promise.resolve(scenario.trees[name]),
  };
  const moments = scenario.attempts.map(({ record }) => momentsOf(record));
  return { ...scenario, position, run, moments };
}
