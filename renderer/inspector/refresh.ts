// Keeps the tree, the selected element's details and a typed selector's matches true to the screen.
import type { Snapshot } from '../../core/language/element/element.ts';
import { ElementTree } from '../../core/language/element/tree.ts';
import type { StudioState } from '../../core/services/studio/calls/state.ts';
import { api } from '../host/host.ts';
import { faultOf } from '../state/notices.ts';
import { oneAtATime } from '../state/one-at-a-time.ts';
import { isFrozen, isLive, isRunning, useStudio } from '../state/studio.ts';
import { detailsIn, findIn } from './past.ts';
import { NOTHING_INSPECTED, useInspector } from './store.ts';

const SHORTEST_REST_MS = 250;
/** A new label, or a row below the fold, brings no new picture to announce it. */
const UNSEEN_CHANGE_MS = 3000;
/** A page that is slow to read is read less often, so that it stays quick to use. */
const REST_PER_READING_TIME = 4;
const POINTER_REST_MS = 1000;

/** A run has the app to itself. */
const isReadable = (state: StudioState = useStudio.getState()): boolean =>
  isLive(state) && !isRunning(state) && !useInspector.getState().past;

const readDetails = oneAtATime(async () => {
  const { past, selected: element } = useInspector.getState();
  const ref = element?.ref;
  if (past && element) return useInspector.setState({ details: detailsIn(past, element) });
  if (!ref || !isReadable()) return;
  // A page that cannot be read says so in the tree.
  const details = await api.inspector.details({ ref }).catch(() => null);
  const { selected } = useInspector.getState();
  if (selected?.ref === ref)
    useInspector.setState({ details, selected: details?.element ?? selected });
});

const readMatches = oneAtATime(async () => {
  const { query, past } = useInspector.getState();
  if (!query.trim() || !(past ?? isReadable())) return useInspector.setState({ found: null });
  const found = await (past ? findIn(past, query) : api.inspector.find({ selector: query })).then(
    (elements) => ({ query, elements }),
    (error) => ({ query, elements: [], fault: faultOf(error) }),
  );
  useInspector.setState({ found });
});

let restMs = SHORTEST_REST_MS;
let lastPointed = -Infinity;
let endRest = (): void => {};

const addressOf = ({ app }: StudioState): string => (app.status === 'live' ? app.url : '');

/** A new tree draws every pane again. */
function treeOf(snapshot: Snapshot): ElementTree {
  const { tree } = useInspector.getState();
  const isSame = tree && JSON.stringify(tree.snapshot) === JSON.stringify(snapshot);
  return isSame ? tree : new ElementTree(snapshot);
}

const readScreen = oneAtATime(async () => {
  await new Promise<void>((resolve) => setTimeout((endRest = resolve), restMs));
  // Reading a large page would freeze the outline under a moving pointer.
  const isInTheWay = restMs > SHORTEST_REST_MS && performance.now() - lastPointed < POINTER_REST_MS;
  if (!isReadable() || isInTheWay) return;
  const began = performance.now();
  const reading = await api.inspector.snapshot().then(
    (snapshot) => ({ tree: treeOf(snapshot), treeFault: null }),
    (error) => ({ tree: null, treeFault: faultOf(error) }),
  );
  if (!isReadable()) return;
  useInspector.setState(({ readings }) => ({ ...reading, readings: readings + 1 }));
  await Promise.all([readDetails(), readMatches()]);
  restMs = Math.max(SHORTEST_REST_MS, (performance.now() - began) * REST_PER_READING_TIME);
});

export function screenChanged(): void {
  void readScreen();
}

export function pointerMoved(): void {
  lastPointed = performance.now();
}

export function keepInspectorFresh(): void {
  setInterval(() => document.hidden || screenChanged(), UNSEEN_CHANGE_MS);
  useStudio.subscribe((now, before) => {
    if (isReadable(before) && !isReadable(now)) useInspector.setState(NOTHING_INSPECTED);
    // Another page or tab makes the tree wrong, and not merely old.
    if (addressOf(now) !== addressOf(before)) endRest();
    if (isReadable(now) !== isReadable(before) || isFrozen(now) !== isFrozen(before))
      screenChanged();
  });
  useInspector.subscribe((now, before) => {
    if (now.selected?.ref !== before.selected?.ref) void readDetails();
    if (now.query !== before.query || now.past !== before.past) void readMatches();
  });
}
