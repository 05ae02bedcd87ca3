// Ways of reaching the page agent in a document.
import type { ElementHandle, Frame, Page } from 'playwright';
import agentSource from 'virtual:page-agent';
import { UserError } from '../../../base/errors.ts';
import type { DevTools } from '../chromium/pipe.ts';

export const WORLD = 'reins';
/** One JSON string crosses the protocol several times faster than the objects in it. */
const CALL = 'async function (name, args) { return JSON.stringify([await this[name](...args)]) }';

/** The document was replaced while it was being asked. */
export class DocumentGone extends Error {}

export interface AgentLink {
  /** Gives the result as the JSON of a list of one. */
  call(name: string, args: unknown[]): Promise<string>;
  /** To the document that an iframe shows. */
  inside(ref: string): Promise<AgentLink>;
  setFiles(ref: string, paths: string[]): Promise<void>;
  /** The types of the events that the element itself listens to. */
  listenersOf(ref: string): Promise<string[]>;
  /** Gives the agent a function of that name, by which it can call the driver. */
  listen(binding: string, onCall: (text: string) => void): Promise<void>;
}

/** On Chromium the agent has a world of its own, where the page can neither see nor break it. */
export async function isolatedLink(
  page: Page,
  session: DevTools,
  frameId?: string,
): Promise<AgentLink> {
  frameId ??= (await session.send('Page.getFrameTree')).frameTree.frame.id;
  const { executionContextId: contextId } = await session.send('Page.createIsolatedWorld', {
    frameId,
    worldName: WORLD,
  });
  const { objectId: agent } = (
    await session.send('Runtime.evaluate', { contextId, expression: agentSource })
  ).result;
  if (!agent) throw new DocumentGone();

  const run = async (
    code: string,
    ...values: unknown[]
  ): Promise<{ value?: unknown; objectId?: string }> => {
    const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', {
      objectId: agent,
      functionDeclaration: code,
      arguments: values.map((value) => ({ value })),
      awaitPromise: true,
    });
    const thrown = exceptionDetails?.exception?.description;
    if (thrown) throw new Error(`The page agent failed: ${thrown.split('\n')[0]}`);
    return result;
  };
  const nodeOf = async (ref: string): Promise<{ objectId: string }> => {
    const { objectId } = await run('function (ref) { return this.nodeOf(ref) }', ref);
    if (!objectId) throw new DocumentGone();
    return { objectId };
  };

  return {
    call: async (name, args) => (await run(CALL, name, args)).value as string,
    async inside(ref) {
      const inner = (await session.send('DOM.describeNode', await nodeOf(ref))).node.frameId;
      if (!inner) throw new DocumentGone();
      return isolatedLink(page, session, inner).catch(async () =>
        isolatedLink(page, await ownSession(page, inner), inner),
      );
    },
    async setFiles(ref, files) {
      await session.send('DOM.setFileInputFiles', { ...(await nodeOf(ref)), files });
    },
    async listenersOf(ref) {
      // Without `pierce`, only listeners of the agent's own world would be listed.
      const { listeners } = await session.send('DOMDebugger.getEventListeners', {
        ...(await nodeOf(ref)),
        pierce: true,
      });
      return listeners.map(({ type }) => type);
    },
    async listen(name, onCall) {
      session.on('Runtime.bindingCalled', ({ executionContextId, payload }) => {
        if (executionContextId === contextId) onCall(payload);
      });
      await session.send('Runtime.enable');
      await session.send('Runtime.addBinding', { name, executionContextId: contextId });
    },
  };
}

/** A cross-site iframe lives in another process, behind a session of its own. */
async function ownSession(page: Page, frameId: string): Promise<DevTools> {
  for (const frame of page.frames().filter((one) => one.parentFrame())) {
    const session = await page
      .context()
      .newCDPSession(frame)
      .catch(() => undefined);
    const info = await session?.send('Target.getTargetInfo');
    if (session && info?.targetInfo.targetId === frameId) return session;
    await session?.detach();
  }
  throw new DocumentGone();
}

/** What only Chromium's protocol can do. */
export const withoutWindow: Pick<AgentLink, 'listenersOf' | 'listen'> = {
  listenersOf: async () => [],
  listen: () =>
    Promise.reject(new UserError('Recording in a window needs a Chromium-based browser.')),
};

type Agent = Record<string, (...args: unknown[]) => unknown>;

/** In Playwright's own Firefox and WebKit it shares the page's world, though no global names it. */
export async function portableLink(frame: Frame): Promise<AgentLink> {
  const agent = await frame.evaluateHandle<Agent>(agentSource);
  const nodeOf = async (ref: string): Promise<ElementHandle> => {
    const node = (
      await agent.evaluateHandle((own, wanted) => own.nodeOf?.(wanted) as Element, ref)
    ).asElement();
    if (!node) throw new DocumentGone();
    return node;
  };
  return {
    call: (...request) =>
      agent.evaluate(
        async (own, [name, args]) => JSON.stringify([await own[name]?.(...args)]),
        request,
      ),
    async inside(ref) {
      const inner = await (await nodeOf(ref)).contentFrame();
      if (!inner) throw new DocumentGone();
      return portableLink(inner);
    },
    setFiles: async (ref, paths) => (await nodeOf(ref)).setInputFiles(paths),
    ...withoutWindow,
  };
}
