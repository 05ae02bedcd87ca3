import type * as PageAgent from '../../../../native/page/agent.ts';
import { messageOf } from '../../../base/errors.ts';
import { type AgentLink, DocumentGone } from './agent-link.ts';

type Agent = typeof PageAgent;
type Method = Exclude<keyof Agent, 'nodeOf'>;

const DOCUMENT_GONE =
  /Cannot find context|Could not find object|context was destroyed|navigated or closed|No frame|[Ff]rame was detached|no such (frame|handle)|Session with given id|Promise was collected|Invalid remote object|can be evaluated only in the context|has been closed/;

/** Counts over all tabs, so that no two documents issue the same ref. */
let installed = 0;

/** The page agent of one document. */
export class FrameAgent {
  readonly prefix = String(++installed);
  /** The iframe that shows this document. */
  readonly host: { agent: FrameAgent; ref: string } | undefined;
  isGone = false;
  readonly #link: AgentLink;

  constructor(link: AgentLink, host: FrameAgent['host']) {
    this.#link = link;
    this.host = host;
  }

  async call<Name extends Method>(
    name: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    const json = await this.through((link) => link.call(name, args)).catch((error: unknown) => {
      this.isGone ||= error instanceof DocumentGone;
      throw error;
    });
    const [result] = JSON.parse(json) as unknown[];
    return (result ?? undefined) as Awaited<ReturnType<Agent[Name]>>;
  }

  through<Result>(work: (link: AgentLink) => Promise<Result>): Promise<Result> {
    return whileDocumentLives(work(this.#link));
  }
}

/** Puts an agent into each document of a page when it is first needed. */
export class FrameAgents {
  readonly #linkToTop: () => Promise<AgentLink>;
  readonly #byPrefix = new Map<string, FrameAgent>();
  /** By the ref of the iframe that shows the document; the top one has the empty ref. */
  readonly #byHost = new Map<string, Promise<FrameAgent>>();
  #prepare: ((agent: FrameAgent) => Promise<void>) | undefined;

  constructor(linkToTop: () => Promise<AgentLink>) {
    this.#linkToTop = linkToTop;
  }

  top(): Promise<FrameAgent> {
    return this.#cached(undefined, () => {
      // Every earlier document went with the top one.
      this.#byPrefix.clear();
      for (const ref of this.#byHost.keys()) if (ref) this.#byHost.delete(ref);
      return this.#linkToTop();
    });
  }

  inside(agent: FrameAgent, ref: string): Promise<FrameAgent> {
    return this.#cached({ agent, ref }, () => agent.through((link) => link.inside(ref)));
  }

  /** For the agents that are there, and for each later one before its first use. */
  async prepareEach(prepare: (agent: FrameAgent) => Promise<void>): Promise<void> {
    this.#prepare = prepare;
    await this.forEach(prepare);
  }

  async forEach(work: (agent: FrameAgent) => Promise<void>): Promise<void> {
    for (const agent of [...this.#byPrefix.values()])
      if (!agent.isGone) await unlessGone(() => work(agent));
  }

  /** The agent that issued the ref. */
  of(ref: string): FrameAgent {
    const agent = this.#byPrefix.get(ref.split(':')[0] ?? '');
    if (!agent || agent.isGone) throw new DocumentGone();
    return agent;
  }

  async #cached(host: FrameAgent['host'], link: () => Promise<AgentLink>): Promise<FrameAgent> {
    const key = host?.ref ?? '';
    const earlier = this.#byHost.get(key);
    const agent = await earlier?.catch(() => undefined);
    if (agent && !agent.isGone) return agent;
    const current = this.#byHost.get(key);
    if (current && current !== earlier) return current;
    const fresh = whileDocumentLives(link().then((linked) => this.#install(linked, host)));
    this.#byHost.set(key, fresh);
    return fresh;
  }

  async #install(link: AgentLink, host: FrameAgent['host']): Promise<FrameAgent> {
    const agent = new FrameAgent(link, host);
    await agent.call('setRefPrefix', agent.prefix);
    this.#byPrefix.set(agent.prefix, agent);
    await this.#prepare?.(agent);
    return agent;
  }
}

function whileDocumentLives<Result>(work: Promise<Result>): Promise<Result> {
  return work.catch((error: unknown) => {
    throw DOCUMENT_GONE.test(messageOf(error)) ? new DocumentGone(messageOf(error)) : error;
  });
}

/** For work on a document that may be gone, where that is an answer and no fault. */
export async function unlessGone<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof DocumentGone) return undefined;
    throw error;
  }
}
