// The window's address names what it shows, as in `#page=runs&run=…&view=inspect`.
import { type RunMode, useView, type ViewState } from './view.ts';

type Page = ViewState['page'];
type Params = Record<string, string | number | false | null | undefined>;

/** Back does not stop at a change of these alone. */
const DETAILS = ['step', 'picked', 'layout', 'zoom'];

const countIn = (text = ''): number | null => (/^[1-9]\d*$/.test(text) ? Number(text) : null);

function paramsOf(view: ViewState): Params {
  const { runMode: mode } = view;
  switch (view.page) {
    case 'flow':
      return {
        view: view.editor === 'yaml' && 'yaml',
        layout: view.isMirrorAlone && 'mirror',
        zoom: view.isFullSize && 100,
      };
    case 'runs':
      return {
        run: view.runUuid ?? view.openingRun,
        scenario: view.runSid,
        view: mode.kind !== 'steps' && mode.kind,
        step: view.runStep !== null && view.runStep + 1,
        picked: mode.kind === 'repair' && mode.picked,
        otherRun: mode.kind === 'compare' && mode.other?.uuid,
        otherScenario: mode.kind === 'compare' && mode.other?.sid,
      };
    case 'flaky':
      return { series: view.seriesId };
    case 'scenarios':
      return { project: view.teamFile?.name, file: view.teamFile?.file };
    default:
      return {};
  }
}

function runModeOf(params: Partial<Record<string, string>>): RunMode {
  const { view: kind, picked, otherRun: uuid, otherScenario: sid } = params;
  if (kind === 'repair') return { kind, picked };
  if (kind === 'compare') return { kind, other: uuid && sid ? { uuid, sid } : undefined };
  return { kind: kind === 'inspect' || kind === 'explain' ? kind : 'steps' };
}

function viewOf(page: Page, params: Partial<Record<string, string>>): Partial<ViewState> {
  const { view, run, scenario, project, file } = params;
  const step = countIn(params.step);
  switch (page) {
    case 'flow':
      return {
        editor: view === 'yaml' ? 'yaml' : 'steps',
        isMirrorAlone: params.layout === 'mirror',
        isFullSize: params.zoom === '100',
      };
    case 'runs':
      return {
        runUuid: run || null,
        runSid: scenario || null,
        runMode: runModeOf(params),
        runStep: step && step - 1,
      };
    case 'flaky':
      return { seriesId: countIn(params.series) };
    case 'scenarios':
      return { teamFile: project && file ? { name: project, file } : null };
    default:
      return {};
  }
}

const present = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

function addressOf(view: ViewState): URLSearchParams {
  const params = { token: present().get('token'), page: view.page, ...paramsOf(view) };
  return new URLSearchParams(
    Object.entries(params).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])),
  );
}

function isNewPlace(from: URLSearchParams, to: URLSearchParams): boolean {
  // Runs opens on the newest, and names it once it is known.
  const ignored = from.has('run') ? DETAILS : [...DETAILS, 'run'];
  return [...from.keys(), ...to.keys()].some(
    (name) => !ignored.includes(name) && from.get(name) !== to.get(name),
  );
}

function write(): void {
  const [from, to] = [present(), addressOf(useView.getState())];
  if (from.toString() === to.toString()) return;
  history[isNewPlace(from, to) ? 'pushState' : 'replaceState'](null, '', `#${to.toString()}`);
}

/** Goes where the address says, and from then on keeps the two in step. */
export function followAddress(pages: readonly [Page, ...Page[]]): void {
  const read = (): void => {
    const params = Object.fromEntries(present());
    const page = pages.find((one) => one === params.page);
    if (page) useView.setState({ page, ...viewOf(page, params) });
    else if (!pages.includes(useView.getState().page)) useView.setState({ page: pages[0] });
    history.replaceState(null, '', `#${addressOf(useView.getState()).toString()}`);
  };
  read();
  window.addEventListener('popstate', read);
  // One move may change the view several times.
  useView.subscribe(() => queueMicrotask(write));
}
