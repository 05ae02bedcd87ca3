import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { PluginContext } from '../../../resources/library/plugin.d.ts';
import { HostPolicy } from '../../project/host-policy.ts';
import type { Target } from '../../project/target.ts';
import type { Bindings } from '../../engine/session/bindings.ts';
import { mergeHeaders, send, vet } from '../../engine/session/send-request.ts';
import { SETTINGS_GROUPS } from '../../project/added-settings.ts';

type Given = Partial<Pick<PluginContext, 'vars'> & Pick<PluginContext['api'], 'headers'>>;

/** Hands out contexts, and ends what they deferred. */
export class PluginHost {
  readonly #target: Target;
  readonly #bindings: (() => Bindings) | undefined;
  readonly #deferred: (() => unknown)[] = [];

  constructor(target: Target, bindings?: () => Bindings) {
    this.#bindings = bindings;
    this.#target = target;
  }

  context(signal: AbortSignal, { vars = new Map(), headers = {} }: Given = {}): PluginContext {
    const target = this.#target;
    const policy = new HostPolicy(target, 'program');
    const dir = mkdtempSync(path.join(tmpdir(), 'reins-plugin-'));
    this.#deferred.push(() => rm(dir, { recursive: true, force: true }));
    return {
      signal,
      vars,
      dir,
      root: target.root,
      api: { ...SETTINGS_GROUPS.find(({ name }) => name === 'api')?.forPlugins(target), headers },
      defer: (work) => void this.#deferred.push(work),
      vet: async (url) => void (await vet(new URL(url), policy)),
      fetch: async (url, { method = 'GET', headers, body } = {}) => {
        const route = { target, author: 'program' as const, bindings: this.#bindings?.() };
        const request = { method, url: new URL(url), headers: mergeHeaders(headers), body };
        const { status, responseHeaders, responseBody } = await send(request, route, signal);
        return new Response(responseBody || null, { status, headers: responseHeaders });
      },
    };
  }

  /** Newest first. One that fails does not hold up the rest. */
  async close(): Promise<void> {
    for (const work of this.#deferred.splice(0).reverse())
      await Promise.allSettled([(async () => work())()]);
  }
}

/** For a hook that is called outside a scenario. */
export async function withContext<Result>(
  target: Target,
  signal: AbortSignal,
  work: (context: PluginContext) => Result | Promise<Result>,
): Promise<Result> {
  const host = new PluginHost(target);
  try {
    return await work(host.context(signal));
  } finally {
    await host.close();
  }
}
