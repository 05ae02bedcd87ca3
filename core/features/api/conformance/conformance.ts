// Holds each hook of a plugin to the rules that Reins relies on.
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import type {
  Broker,
  Plugin,
  PluginContext,
  Tool,
} from '../../../../resources/library/plugin.d.ts';
import { projectWithoutConfig, chooseTarget } from '../../../project/project.ts';
import { PluginHost } from '../../../services/plugins/plugin-context.ts';
import { checked } from '../../../services/plugins/plugins.ts';
import { breachesOf } from '../contract/schemas.ts';
import type { Schema } from '../contract/shape.ts';
import { explainError, UserError } from '../../../base/errors.ts';
import { callTool } from '../run/tool.ts';
import { Progress } from '../../../language/steps/waiting/progress.ts';
import { step } from '../../../language/steps/step.ts';
import { startFixture, THINGS, type Fixture } from './conformance-fixture.ts';
import { fragmentSchema } from '../discover/graph.ts';
import { intentSchema } from '../plan/intent.ts';

const ABORT_AFTER_MS = 100;
const ABORT_LIMIT_MS = 1000;
const HOOK_LIMIT_S = 120;

export const findingSchema = z.strictObject({
  hook: z.string(),
  rule: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
  reason: z.string().optional(),
});

export type Finding = z.output<typeof findingSchema>;

function demand(holds: unknown, otherwise: string): void {
  if (!holds) throw new UserError(otherwise);
}

class Examination {
  readonly findings: Finding[] = [];
  readonly #host: PluginHost;
  readonly #fixture: Fixture;
  readonly #canary = `canary-${randomUUID()}`;

  constructor(host: PluginHost, fixture: Fixture) {
    this.#host = host;
    this.#fixture = fixture;
  }

  /** The rules for every hook: its output fits, it keeps a secret, and it heeds a stop. */
  async hook(hook: string, call: (context: PluginContext) => unknown): Promise<void> {
    let surfaced = '';
    await this.#rule(hook, 'its output fits its schema', async () => {
      try {
        surfaced = JSON.stringify(await call(this.#context('healthy'))) ?? '';
      } catch (error) {
        surfaced = explainError(error);
        throw error;
      }
    });
    await this.#rule(hook, 'a secret never surfaces', () =>
      demand(!surfaced.includes(this.#canary), 'It gave out the key in `api.headers`.'),
    );
    await this.#rule(hook, 'a stop is heeded within 1 s', async () => {
      const context = this.#context('silent', AbortSignal.timeout(ABORT_AFTER_MS));
      const ended = Promise.allSettled([(async () => call(context))()]);
      demand(
        await Promise.race([ended, delay(ABORT_AFTER_MS + ABORT_LIMIT_MS, false)]),
        'It went on.',
      );
    });
  }

  async tool(name: string, tool: Tool<object>, root: string): Promise<void> {
    const hook = `tools.${name}`;
    try {
      await tool.probe(root);
    } catch (error) {
      return this.#skip(hook, explainError(error));
    }
    const foreign = { ...tool.example?.(this.#fixture.places), notOneOfItsKeys: true };
    await this.#rule(hook, 'foreign input is refused', () =>
      demand(
        breachesOf(foreign, tool.schema as Schema, 'request').length > 0,
        'Its schema takes unknown keys.',
      ),
    );
    const run = async (context: PluginContext): ReturnType<typeof callTool> => {
      demand('example' in tool, 'It has no `example`, which gives its arguments for the fixture.');
      return callTool(name, tool, tool.example?.(this.#fixture.places), context);
    };
    await this.hook(hook, async (context) => {
      const { checks, logs } = await run(context);
      demand(
        checks.length > 0 && checks.every(({ ok }) => ok),
        `It does not pass the healthy fixture: ${JSON.stringify(checks)}`,
      );
      // Reins masks the logs, but the names of cases are the plugin's own words.
      return [checks, logs.map((log) => log.name)];
    });
    await this.#rule(hook, 'a broken fixture fails', async () => {
      const { checks } = await run(this.#context('broken'));
      demand(
        checks.some(({ ok }) => !ok),
        'It found nothing wrong.',
      );
    });
  }

  async broker(broker: Broker): Promise<void> {
    if (!broker.example)
      return this.#skip('broker', 'It has no `example`, which gives a broker to try.');
    await this.#rule('broker', 'a message reaches a subscriber', async () => {
      const context = this.#context('healthy');
      const connection = await broker.connect((await broker.example?.(context)) ?? '', context);
      context.defer(() => connection.close());
      const { promise, resolve } = Promise.withResolvers<string>();
      await connection.subscribe('things/+', (topic, payload) => resolve(`${topic} ${payload}`));
      await connection.publish('others/1', 'no');
      await connection.publish('things/1', '緑茶');
      demand(
        (await Promise.race([promise, delay(ABORT_LIMIT_MS * 5, '', { ref: false })])) ===
          'things/1 緑茶',
        'It came changed, or not at all.',
      );
    });
  }

  #context(state: Fixture['state'], signal = new AbortController().signal): PluginContext {
    const { url, openapi } = this.#fixture.places;
    this.#fixture.state = state;
    const context = this.#host.context(signal, {
      vars: new Map([['thing', JSON.stringify(THINGS[state])]]),
    });
    return { ...context, api: { url, openapi, headers: { 'x-api-key': this.#canary } } };
  }

  async #rule(hook: string, rule: string, work: () => unknown): Promise<void> {
    const reason = await new Progress(HOOK_LIMIT_S, new AbortController().signal)
      .call(async () => work())
      .then(() => undefined, explainError);
    this.findings.push({
      hook,
      rule,
      status: reason === undefined ? 'passed' : 'failed',
      reason: reason?.replaceAll(this.#canary, '<the secret>'),
    });
  }

  #skip(hook: string, reason: string): void {
    this.findings.push({ hook, rule: 'it can run here', status: 'skipped', reason });
  }
}

export async function examine(plugin: Plugin, root: string): Promise<Finding[]> {
  const host = new PluginHost(chooseTarget(projectWithoutConfig(undefined, root), undefined));
  try {
    const examination = new Examination(
      host,
      await startFixture(host.context(new AbortController().signal)),
    );
    const proposed = { http: { op: 'getThing', status: 200 } };
    const answer = { type: 'object', required: ['word'], properties: { word: { type: 'string' } } };
    const question = {
      system: 'Answer with a word.',
      messages: [{ role: 'user', text: 'Tea?' }],
      schema: answer,
    };
    const hooks: Record<string, [output: z.ZodType, call: (context: PluginContext) => unknown]> = {
      evidence: [fragmentSchema, (context) => plugin.evidence?.(context)],
      lower: [z.array(step).optional(), () => plugin.lower?.({ id: 'getThing' }, proposed)],
      planner: [
        intentSchema,
        (context) => plugin.planner?.('Read the thing', ['read thing'], context),
      ],
      lint: [z.array(z.string()), () => plugin.lint?.({ name: 'Read', steps: [proposed] })],
      model: [z.looseObject({ word: z.string() }), (context) => plugin.model?.(question, context)],
    };
    for (const [name, tool] of Object.entries(plugin.tools ?? {}))
      await examination.tool(name, tool, root);
    for (const [name, [output, call]] of Object.entries(hooks))
      if (name in plugin)
        await examination.hook(name, async (context) => {
          // A plan does not await what `lower` gives.
          const given = call(context);
          return checked(output, name === 'lower' ? given : await given, 'It');
        });
    if (plugin.broker) await examination.broker(plugin.broker);
    return examination.findings;
  } finally {
    await host.close();
  }
}
