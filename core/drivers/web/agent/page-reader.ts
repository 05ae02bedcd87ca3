import { setTimeout as delay } from 'node:timers/promises';
import type { DocumentWork } from '../../../../native/page/rest.ts';
import type { FrameQuery, FrameSnapshot, Portal } from '../../../../native/page/snapshot.ts';
import {
  type Axis,
  blankElement,
  type Frame,
  MAX_ELEMENTS,
  type Point,
  type Snapshot,
  type UiElement,
} from '../../../language/element/element.ts';
import { UserError } from '../../../base/errors.ts';
import { overlapOf } from '../../../language/element/geometry.ts';
import { cssOf } from '../../../language/element/selector.ts';
import type { Reach, ReachOptions } from '../../../language/steps/app.ts';
import type { SnapshotQuery } from '../../../language/element/snapshot-query.ts';
import type { PickPurpose, Pointed } from '../../../engine/driver.ts';
import { type FrameAgent, type FrameAgents, unlessGone } from './frame-agents.ts';
import { type Reading, stillAnswers } from './last-reading.ts';

/** A page that redirects is read again, but not for ever. */
const READ_ATTEMPTS = 25;
/** An iframe that takes longer counts as not loaded yet, so that one stuck advert stalls nothing. */
const IFRAME_PATIENCE_MS = 2000;

/** One document as it was read earlier. It stands in for that document as it is now. */
interface Earlier {
  agent: FrameAgent;
  snapshot: FrameSnapshot;
}

/** Reads a page as one tree in the top viewport's coordinates, whatever frames it is made of. */
export class PageReader {
  readonly #agents: FrameAgents;
  readonly #idAttribute: string;
  readonly #isAwaited: (url: string) => boolean;
  #last: Reading | undefined;

  /** `isAwaited` says whether a request for that address has no answer yet. */
  constructor(agents: FrameAgents, idAttribute: string, isAwaited: (url: string) => boolean) {
    this.#agents = agents;
    this.#idAttribute = idAttribute;
    this.#isAwaited = isAwaited;
  }

  /** What each document that is shown is still busy with, once the page has drawn. */
  async work(): Promise<DocumentWork[]> {
    const query: FrameQuery = { only: [], css: [], idAttribute: this.#idAttribute, work: true };
    const { work = [] } = await acrossLoads(async () =>
      this.#read(await this.#agents.top(), query),
    );
    return work;
  }

  async snapshot(query: SnapshotQuery = {}, earlier?: Earlier): Promise<Snapshot> {
    const last = this.#last;
    if (last && (await stillAnswers(last, query))) return last.snapshot;
    const css = [...new Set([...(query.css ?? []), ...cssOf(query.only ?? [])])];
    const frameQuery = { ...query, css, idAttribute: this.#idAttribute };
    const [agent, read] = await acrossLoads(async () => {
      const top = earlier && !earlier.agent.host ? earlier.agent : await this.#agents.top();
      return [top, await this.#read(top, frameQuery, earlier)] as const;
    });
    const { elements, viewport, url, title, hidden, partial, unread, shapes, stamp } = read;
    if (elements.length > MAX_ELEMENTS) {
      throw new UserError(
        `The page is over the limit of ${MAX_ELEMENTS.toLocaleString('en')} elements.`,
      );
    }
    const snapshot = { elements, viewport, url, title, hidden, partial, unread, shapes, css };
    if (stamp) this.#last = { agent, query, snapshot, stamp };
    return snapshot;
  }

  async reach(ref: string, options: ReachOptions): Promise<Reach> {
    const reach = await unlessGone(async () => {
      const first = await this.#reachOnce(ref, options);
      const isHidden = first.state === 'offscreen' || first.state === 'covered';
      if (options.purpose === 'look' || !isHidden) return first;
      await this.#agents.of(ref).call('scrollTo', ref, options.selector, options.at);
      return this.#reachOnce(ref, options);
    });
    return reach ?? { state: 'gone' };
  }

  async scrollArea(axis: Axis, ref?: string): Promise<Frame | undefined> {
    const agent = ref === undefined ? await this.#agents.top() : this.#agents.of(ref);
    const area = await agent.call('scrollArea', axis, ref);
    if (!area) return undefined;
    const [x, y, width, height] = area;
    const from = await this.toViewport(agent, { x, y });
    const to = await this.toViewport(agent, { x: x + width, y: y + height });
    return [from.x, from.y, to.x - from.x, to.y - from.y];
  }

  /** From the coordinates of the agent's document. */
  async toViewport({ host }: FrameAgent, point: Point): Promise<Point> {
    const portal = await host?.agent.call('portal', host.ref, false);
    return host && portal ? this.toViewport(host.agent, outward(portal, point)) : point;
  }

  async pointedAt(point: Point): Promise<Pointed | undefined> {
    return (await unlessGone(() => this.#documentsAt(point)))?.at(-1)?.pointed;
  }

  async pick(point: Point, purpose: PickPurpose): Promise<string[]> {
    const picks = await acrossLoads(async () => {
      const documents = (await this.#documentsAt(point)).toReversed();
      return Promise.all(
        documents.map((at) => at.agent.call('pick', at.point, this.#idAttribute, purpose)),
      );
    });
    return picks.flat();
  }

  async #read(agent: FrameAgent, query: FrameQuery, earlier?: Earlier): Promise<FrameSnapshot> {
    const own = agent === earlier?.agent ? earlier.snapshot : await agent.call('snapshot', query);
    if ('badCss' in own)
      throw new UserError(`${JSON.stringify(own.badCss)} is not a valid CSS selector.`);
    if (own.portals.length === 0) return own;
    const inner = new Map(
      await Promise.all(
        own.portals.map(
          async (portal) =>
            [portal.ref, await this.#readInside(agent, portal, query, earlier)] as const,
        ),
      ),
    );
    const parts = [...inner.values()];
    const unread = parts.flatMap((part) => part.unread ?? []);
    return {
      ...own,
      elements: own.elements.flatMap((one) => [one, ...(inner.get(one.ref)?.elements ?? [])]),
      unread: unread.length > 0 ? unread : undefined,
      shapes: own.shapes && [own, ...parts].flatMap((part) => part.shapes ?? []),
      work: [own, ...parts].flatMap((part) => part.work ?? []),
    };
  }

  async #readInside(
    agent: FrameAgent,
    portal: Portal,
    query: FrameQuery,
    earlier?: Earlier,
  ): Promise<Pick<FrameSnapshot, 'elements' | 'unread' | 'work' | 'shapes'>> {
    const read = (): Promise<FrameSnapshot | undefined> =>
      unlessGone(async () =>
        this.#read(await this.#agents.inside(agent, portal.ref), query, earlier),
      );
    // The first read may only find out that the iframe has moved on to another document.
    const inner = await Promise.race([
      read().then((first) => first ?? read()),
      delay(IFRAME_PATIENCE_MS, undefined, { ref: false }),
    ]);
    const { ref, src } = portal;
    const isRead =
      inner && !inner.isArriving && !(inner.url === 'about:blank' && this.#isAwaited(src));
    const elements = (inner?.elements ?? []).map((element, at): UiElement => {
      const [x, y, width, height] = element.frame;
      const corner = outward(portal, { x, y });
      return {
        ...element,
        parent: element.parent ?? portal.ref,
        frame: [corner.x, corner.y, width * portal.scale, height * portal.scale],
        branchDepth: portal.depth + (at === 0 ? 0 : 1 + (element.branchDepth ?? 0)),
      };
    });
    return {
      elements,
      unread: isRead ? inner.unread : [{ ref, src }],
      work: inner?.work,
      shapes: inner?.shapes,
    };
  }

  async #reachOnce(ref: string, options: ReachOptions): Promise<Reach> {
    const agent = this.#agents.of(ref);
    const hosts: { agent: FrameAgent; portal: Portal }[] = [];
    for (let host = agent.host; host; host = host.agent.host) {
      const portal = await host.agent.call('portal', host.ref, options.purpose === 'act');
      if (!portal) return { state: 'moving' };
      hosts.push({ agent: host.agent, portal });
    }
    let clip: Frame | null | undefined;
    for (const { portal } of hosts.toReversed()) {
      const inSight: Frame | null | undefined =
        clip === null ? null : overlapOf(portal.inSight, clip ?? portal.inSight);
      const corner: Point | null | undefined =
        inSight && inward(portal, { x: inSight[0], y: inSight[1] });
      clip =
        inSight && corner
          ? [corner.x, corner.y, inSight[2] / portal.scale, inSight[3] / portal.scale]
          : null;
    }

    const own = await agent.call('reach', ref, { ...options, clip });
    if (!('point' in own)) return own;
    let { point } = own;
    let cover = 'cover' in own ? own.cover : undefined;
    for (const host of hosts) {
      point = outward(host.portal, point);
      cover = (await host.agent.call('cover', host.portal.ref, point)) ?? cover;
    }
    if (cover === undefined) return { state: 'ready', point };
    const { elements } = await this.snapshot({ only: [], refs: [cover] });
    const covering = elements.find((element) => element.ref === cover);
    return { state: 'covered', point, cover: covering ?? blankElement(cover, null) };
  }

  /** The documents that a point passes through, outermost first. */
  async #documentsAt(
    start: Point,
  ): Promise<{ agent: FrameAgent; point: Point; pointed: Pointed }[]> {
    const documents = [];
    let [agent, point] = [await this.#agents.top(), start];
    for (;;) {
      const pointed = await agent.call('pointedAt', point);
      if (!pointed) return documents;
      documents.push({ agent, point, pointed });
      if (!pointed.portal) return documents;
      agent = await this.#agents.inside(agent, pointed.portal.ref);
      point = inward(pointed.portal, point);
    }
  }
}

async function acrossLoads<Result>(read: () => Promise<Result>): Promise<Result> {
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
    const result = await unlessGone(read);
    if (result !== undefined) return result;
  }
  throw new UserError('The page keeps loading other pages.');
}

function outward({ content: [left, top], scale }: Portal, { x, y }: Point): Point {
  return { x: left + x * scale, y: top + y * scale };
}

function inward({ content: [left, top], scale }: Portal, { x, y }: Point): Point {
  return { x: (x - left) / scale, y: (y - top) / scale };
}
