import type { CDPSession, Page } from 'playwright';
import agentSource from 'virtual:page-agent';
import type * as PageAgent from '../../../native/page/agent.ts';
import { messageOf } from '../../element/errors.ts';
import { lostBrowser } from './failures.ts';

type Agent = typeof PageAgent;
type Method = Exclude<keyof Agent, 'nodeOf'>;

const WORLD = 'reins';
const DOCUMENT_GONE =
  /Cannot find context|Could not find object|context was destroyed|navigated or closed|No frame|has been closed|Session with given id|Promise was collected|Invalid remote object/;

/** The document was replaced while it was being asked. */
class DocumentGone extends Error {}

/** The page agent of one document. */
export class FrameAgent {
  readonly prefix: string;
  readonly session: CDPSession;
  /** The iframe that shows this document. */
  readonly host: { agent: FrameAgent; ref: string } | undefined;
  isGone = false;
  readonly #objectId: string;

  constructor(prefix: string, session: CDPSession, objectId: string, host: FrameAgent['host']) {
    this.prefix = prefix;
    this.session = session;
    this.#objectId = objectId;
    this.host = host;
  }

  async call<Name extends Method>(
    name: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>>> {
    // One JSON string crosses the protocol several times faster than the objects in it.
    const { value } = await this.#run(
      'async function (name, args) { return JSON.stringify([await this[name](...args)]) }',
      [name, args],
    );
    const [result] = JSON.parse(value as string) as unknown[];
    return (result ?? undefined) as Awaited<ReturnType<Agent[Name]>>;
  }

  /** The protocol's handle of an element. */
  async handleOf(ref: string): Promise<string | undefined> {
    return (await this.#run('function (ref) { return this.nodeOf(ref) }', [ref])).objectId;
  }

  async #run(code: string, values: unknown[]): Promise<{ value?: unknown; objectId?: string }> {
    const reply = await whileDocumentLives(
      this.session.send('Runtime.callFunctionOn', {
        objectId: this.#objectId,
        functionDeclaration: code,
        arguments: values.map((value) => ({ value })),
        awaitPromise: true,
      }),
    ).catch((error: unknown) => {
      this.isGone ||= error instanceof DocumentGone;
      throw error;
    });
    const thrown = reply.exceptionDetails?.exception?.description;
    if (thrown) throw new Error(`The page agent failed: ${thrown.split('\n')[0]}`);
    return reply.result;
  }
}

/** Puts an agent into each document of a page when it is first needed. */
export class FrameAgents {
  readonly #page: Page;
  readonly #session: CDPSession;
  readonly #byPrefix = new Map<string, FrameAgent>();
  /** By the ref of the iframe that shows the document; the top one has the empty ref. */
  readonly #byHost = new Map<string, Promise<FrameAgent>>();
  #installed = 0;

  constructor(page: Page, session: CDPSession) {
    this.#page = page;
    this.#session = session;
  }

  async top(): Promise<FrameAgent> {
    if (this.#page.isClosed()) throw lostBrowser('closed');
    return this.#cached('', async () => {
      // Every earlier document went with the top one.
      this.#byPrefix.clear();
      for (const ref of this.#byHost.keys()) if (ref) this.#byHost.delete(ref);
      const { frameTree } = await this.#session.send('Page.getFrameTree');
      return this.#install(this.#session, frameTree.frame.id, undefined);
    });
  }

  inside(agent: FrameAgent, ref: string): Promise<FrameAgent> {
    return this.#cached(ref, async () => {
      const objectId = await agent.handleOf(ref);
      const described = objectId
        ? await agent.session.send('DOM.describeNode', { objectId })
        : undefined;
      const frameId = described?.node.frameId;
      if (!frameId) throw new DocumentGone();
      const host = { agent, ref };
      return this.#install(agent.session, frameId, host).catch(async () =>
        this.#install(await this.#ownSession(frameId), frameId, host),
      );
    });
  }

  /** The agent that issued the ref. */
  of(ref: string): FrameAgent {
    const agent = this.#byPrefix.get(ref.split(':')[0] ?? '');
    if (!agent || agent.isGone) throw new DocumentGone();
    return agent;
  }

  async #cached(key: string, install: () => Promise<FrameAgent>): Promise<FrameAgent> {
    const earlier = this.#byHost.get(key);
    const agent = await earlier?.catch(() => undefined);
    if (agent && !agent.isGone) return agent;
    const current = this.#byHost.get(key);
    if (current && current !== earlier) return current;
    const fresh = whileDocumentLives(Promise.resolve().then(install));
    this.#byHost.set(key, fresh);
    return fresh;
  }

  async #install(
    session: CDPSession,
    frameId: string,
    host: FrameAgent['host'],
  ): Promise<FrameAgent> {
    const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: WORLD });
    const { result } = await session.send('Runtime.evaluate', {
      contextId: world.executionContextId,
      expression: agentSource,
    });
    if (!result.objectId) throw new DocumentGone();
    const agent = new FrameAgent(String(++this.#installed), session, result.objectId, host);
    await agent.call('setRefPrefix', agent.prefix);
    this.#byPrefix.set(agent.prefix, agent);
    return agent;
  }

  /** A cross-site iframe lives in another process, behind a session of its own. */
  async #ownSession(frameId: string): Promise<CDPSession> {
    for (const frame of this.#page.frames().filter((one) => one.parentFrame())) {
      const session = await this.#page
        .context()
        .newCDPSession(frame)
        .catch(() => undefined);
      const info = await session?.send('Target.getTargetInfo');
      if (session && info?.targetInfo.targetId === frameId) return session;
      await session?.detach();
    }
    throw new DocumentGone();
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
