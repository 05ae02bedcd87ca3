// Reaches the page agent in a sandbox, where the page can neither see nor break it.
import agentSource from 'virtual:page-agent';
import { type AgentLink, DocumentGone, WORLD, withoutWindow } from '../agent/agent-link.ts';
import type { BidiRelay } from './relay.ts';

const CALL =
  'async function (name, args) { return JSON.stringify([await this[name](...JSON.parse(args))]) }';
const SHALLOW = { maxObjectDepth: 0, maxDomDepth: 0 };

export interface Evaluated {
  realm: string;
  result?: { handle?: string; sharedId?: string; value?: unknown };
  exceptionDetails?: { text: string };
}

export async function sandboxLink(
  relay: BidiRelay,
  context: string,
  isTop = false,
): Promise<AgentLink> {
  if (isTop) await relay.navigations.arrival(context);
  const { realm, result: agent } = await relay.call<Evaluated>('script.evaluate', {
    expression: agentSource,
    target: { context, sandbox: WORLD },
    awaitPromise: false,
    resultOwnership: 'root',
    serializationOptions: SHALLOW,
  });
  if (!agent?.handle) throw new DocumentGone();

  const run = async (code: string, ...texts: string[]): Promise<Evaluated['result']> => {
    if (isTop) await relay.navigations.arrival(context);
    const { result, exceptionDetails } = await relay.call<Evaluated>('script.callFunction', {
      functionDeclaration: code,
      this: { handle: agent.handle },
      arguments: texts.map((value) => ({ type: 'string', value })),
      target: { realm },
      awaitPromise: true,
      serializationOptions: SHALLOW,
    });
    if (exceptionDetails) throw new Error(`The page agent failed: ${exceptionDetails.text}`);
    return result;
  };

  return {
    ...withoutWindow,
    call: async (name, args) => (await run(CALL, name, JSON.stringify(args)))?.value as string,
    async inside(ref) {
      const shown = await run('function (ref) { return this.nodeOf(ref)?.contentWindow }', ref);
      const inner = (shown?.value as { context?: string } | undefined)?.context;
      if (!inner) throw new DocumentGone();
      return sandboxLink(relay, inner);
    },
    async setFiles(ref, files) {
      const { sharedId } = (await run('function (ref) { return this.nodeOf(ref) }', ref)) ?? {};
      if (!sharedId) throw new DocumentGone();
      await relay.call('input.setFiles', { context, element: { sharedId }, files });
    },
  };
}
