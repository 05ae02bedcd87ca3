import path from 'node:path';
import { OWNER_ONLY, writeWhole } from '../../../base/files.ts';
import type { UiElement } from '../../../language/element/element.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { rankSelectors } from '../../../language/element/ranking/rank.ts';
import {
  MAP_NAME,
  screenId,
  type MappedScreen,
  type Move,
  type ScreenMap,
} from '../../../results/screen-map.ts';
import { findAll } from '../../../language/element/match.ts';
import type { Selector } from '../../../language/element/selector.ts';
import type { ElementTree } from '../../../language/element/tree.ts';
import { holdsFigures } from '../../../language/element/ranking/volatility.ts';
import { isWrite } from '../../../engine/effect/requests.ts';
import type { Runtime } from '../../../engine/run/replay.ts';
import { captureScreen } from '../../../engine/session/capture.ts';
import type { Step } from '../../../language/steps/step.ts';
import type { Model } from '../../../services/model/model.ts';
import { ModelStop } from '../../../services/model/provider.ts';
import { Bounds } from '../author/bounds.ts';
import { openAfter, Pilot } from '../../record/index.ts';
import { writeFlows } from './flows.ts';
import { MAP_PAGE, mapPage } from './map-page.ts';
import { askForHints, movesOn } from './screen-moves.ts';
import { nameScreen } from './screen-name.ts';

/** A control that is covered will not come free by waiting. */
const MOVE_SECONDS = 1;
const LANDMARKS_TRIED = 20;

export interface CrawlOptions {
  directory: string;
  maxScreens: number;
  maxSteps: number;
  runtime: Runtime;
  model?: Model;
  /** After each move, once the map's file is up to date. */
  onProgress: (map: ScreenMap) => void;
  warn: (message: string) => void;
}

/** Walks an app breadth first, and adds what it finds to the map. */
export class Crawl {
  readonly #map: ScreenMap;
  readonly #options: CrawlOptions;
  #model: Model | undefined;
  #visit: { pilot: Pilot; bounds: Bounds } | undefined;

  constructor(map: ScreenMap, options: CrawlOptions) {
    this.#map = map;
    this.#options = options;
    this.#model = options.model;
  }

  /** What it has found is kept even when it is cancelled. */
  async run(): Promise<void> {
    const { directory, runtime } = this.#options;
    try {
      await this.#walk().finally(() => this.#leave());
      await writeFlows(this.#map, directory, runtime);
    } catch (error) {
      if (!runtime.signal.aborted) throw error;
    } finally {
      await this.#save();
      await writeWhole(path.join(directory, MAP_PAGE), mapPage(runtime.masker.data(this.#map)));
    }
  }

  async #walk(): Promise<void> {
    const [map, { maxScreens, maxSteps }] = [this.#map, this.#options];
    if (map.screens.length === 0) {
      const { pilot } = await this.#open([]);
      const tree = await pilot.settle(true);
      const cause = await pilot.crashOn(tree);
      const start = await this.#add(tree, [], undefined);
      if (cause) map.crashes.push({ cause, screen: start.id, move: 'the start', steps: [] });
    }
    for (let tried = 0; tried < maxSteps && map.screens.length < maxScreens; tried++) {
      // Follow-ups come last, also within a screen's list: most of them lead to a known screen.
      const screen =
        map.screens.find(({ untried: [next] }) => next && !next.isFollowUp) ??
        map.screens.find(({ untried }) => untried.length > 0);
      if (!screen) return;
      await this.#try(screen.untried[0] as Move, screen);
      screen.untried.shift();
      map.tried++;
      await this.#save();
    }
  }

  async #try(move: Move, screen: MappedScreen): Promise<void> {
    const [map, { runtime, warn }] = [this.#map, this.#options];
    const visit = await this.#open(screen.steps).catch((error: unknown) => {
      runtime.signal.throwIfAborted();
      warn(`The way to "${screen.name}" no longer works, so it is left. ${explainError(error)}`);
      screen.untried.length = 0;
    });
    if (!visit) return;
    const { pilot, bounds } = visit;
    const before = await pilot.settle(true);
    pilot.session.crashes.forgive();
    let hasWritten = false;
    pilot.session.listen((event) => {
      hasWritten ||= event.type === 'requestSent' && isWrite(event.method);
    });
    const execute = (step: Step): ReturnType<typeof pilot.session.execute> =>
      pilot.session.execute({ ...step, timeout: MOVE_SECONDS }, { signal: runtime.signal });
    const steps = [...screen.steps, ...move.steps];
    for (const step of move.steps)
      if ((await pilot.perform(step, execute)).status === 'failed') return;
    const tree = await pilot.settle(true).catch((error: unknown) => {
      runtime.signal.throwIfAborted();
      if (error instanceof UserError) return error;
      throw error;
    });
    const cause = tree instanceof UserError ? tree.message : await pilot.crashOn(tree);
    if (cause && !map.crashes.some((one) => one.cause === cause && one.move === move.title))
      map.crashes.push({ cause, screen: screen.id, move: move.title, steps });
    if (cause || tree instanceof UserError || (await bounds.breach(tree))) return;

    const id = screenId(tree.snapshot);
    if (!map.screens.some((one) => one.id === id))
      await this.#add(tree, steps, { screen, move, tree: before });
    if (id !== screen.id) map.edges.push({ from: screen.id, to: id, title: move.title });
    else if (hasWritten || wordsOn(tree) !== wordsOn(before))
      await this.#followUp(move, screen, pilot);
  }

  /** A move such as "Add to cart" stays on its screen, and changes what the links there lead to. */
  async #followUp(move: Move, screen: MappedScreen, pilot: Pilot): Promise<void> {
    const [{ navigation }, mark] = [this.#map, `after ${move.title}`];
    if (move.isLink || navigation.includes(mark)) return;
    navigation.push(mark);
    for (const link of await movesOn(pilot, [], undefined))
      if (link.isLink)
        screen.untried.push({
          ...link,
          title: `${move.title}, then ${link.title}`,
          steps: [...move.steps, ...link.steps],
          isFollowUp: true,
        });
  }

  async #add(
    tree: ElementTree,
    steps: Step[],
    from: { screen: MappedScreen; move: Move; tree: ElementTree } | undefined,
  ): Promise<MappedScreen> {
    const [map, { directory, runtime }] = [this.#map, this.#options];
    const { pilot } = this.#visit as { pilot: Pilot };
    const { session } = pilot;
    const id = screenId(tree.snapshot);
    const capture = await captureScreen(session.app(runtime.signal), session.masker).catch(
      () => undefined,
    );
    const picture = capture ? `screens/${id}.${capture.picture.format}` : null;
    if (capture)
      await writeWhole(path.join(directory, picture ?? ''), capture.picture.data, OWNER_ONLY.file);
    const screen: MappedScreen = {
      id,
      name: nameScreen(tree, from, map.screens, session.masker.text),
      url: tree.snapshot.url ?? null,
      picture,
      depth: from ? from.screen.depth + 1 : 0,
      steps,
      landmark: landmarkOf(tree, from?.tree, pilot),
      untried: await this.#movesOn(pilot),
    };
    map.screens.push(screen);
    return screen;
  }

  async #movesOn(pilot: Pilot): Promise<Move[]> {
    const [model, { runtime, warn }] = [this.#model, this.#options];
    const hints = model && (() => askForHints(pilot, model, runtime.signal));
    return movesOn(pilot, this.#map.navigation, hints).catch((error: unknown) => {
      if (!(error instanceof ModelStop)) throw error;
      warn(`The crawl goes on without the model. ${error.message}`);
      this.#model = undefined;
      return this.#movesOn(pilot);
    });
  }

  async #open(steps: Step[]): Promise<{ pilot: Pilot; bounds: Bounds }> {
    const { runtime } = this.#options;
    await this.#leave();
    const session = await openAfter(steps, runtime);
    const pilot = new Pilot(session, runtime.signal);
    return (this.#visit = { pilot, bounds: await Bounds.around(session) });
  }

  async #leave(): Promise<void> {
    await this.#visit?.pilot.session.close();
    this.#visit = undefined;
  }

  async #save(): Promise<void> {
    const { directory, runtime, onProgress } = this.#options;
    await writeWhole(
      path.join(directory, MAP_NAME),
      JSON.stringify(runtime.masker.data(this.#map)),
      OWNER_ONLY.file,
    );
    onProgress(this.#map);
  }
}

function wordsOn({ elements }: ElementTree): string {
  return elements.map(({ text }) => text).join('\n');
}

/** A sturdy selector that finds something here, and nothing on the screen before. */
function landmarkOf(
  tree: ElementTree,
  before: ElementTree | undefined,
  pilot: Pilot,
): Selector | null {
  const weight = ({ identifier, role }: UiElement): number =>
    Number(identifier !== null) + Number(role === 'heading');
  const known = new Set(before?.elements.map(({ identifier, label }) => identifier ?? label));
  const found = tree.elements
    .filter(
      ({ identifier, label }) =>
        (identifier ?? label) &&
        !known.has(identifier ?? label) &&
        (identifier || !holdsFigures(label ?? '')),
    )
    .sort((a, b) => weight(b) - weight(a))
    .values()
    .take(LANDMARKS_TRIED)
    .flatMap((element) => rankSelectors(tree, element, { conceal: pilot.secrets.conceal }))
    .find(
      ({ selector, grade }) =>
        grade !== 'fragile' && !selector.css && !(before && findAll(before, selector)[0]),
    );
  return found ? pilot.secrets.phraseSelector(found.selector) : null;
}
