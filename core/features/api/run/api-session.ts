import type { Author } from '../../../project/host-policy.ts';
import { send, type Answered, type Outgoing } from '../../../engine/session/send-request.ts';
import { breachesIn, type ContractOperation, openApiOf } from '../contract/openapi.ts';
import { PluginHost } from '../../../services/plugins/plugin-context.ts';
import { explainError, messageOf, UserError } from '../../../base/errors.ts';
import { requestTitle, type Request } from '../steps/fields.ts';
import type { StepContext } from '../../../language/steps/definition.ts';
import { fillTokens } from '../../../language/steps/schema/embedding.ts';
import { isMap } from '../../../language/steps/schema/fields.ts';
import { jsonText } from '../../../language/steps/schema/json.ts';
import type { ApiServices } from '../steps/services.ts';
import type { Step } from '../../../language/steps/step.ts';
import { asLiteral, isWholeToken, tokensIn } from '../../../language/steps/schema/tokens.ts';
import type { Call } from './call.ts';
import type { AddOnOwner, SessionAddOn, Undone } from '../../../engine/session/add-ons.ts';
import { selectOne } from './checks.ts';
import { runHttp } from './http.ts';
import { Messages } from './messages.ts';
import { runNegative } from './negative.ts';
import { addPending, type Pending } from './pending.ts';
import { runReplay } from './replay.ts';
import { sendUndo } from './undo.ts';
import { allSteps, type Scenario } from '../../../language/scenario/scenario.ts';
import { assertionsOf } from '../../../language/steps/screenless.ts';

/** A session's dealings with the API: its requests, its messages, and what is to be undone. */
export class ApiSession implements SessionAddOn {
  readonly exchanges: Answered[] = [];
  readonly messages: Messages;
  readonly #owner: AddOnOwner;
  readonly #onExchange: (exchange: Answered) => void;
  readonly #plugins: PluginHost;
  /** What `save` read, with its type. */
  readonly #saved = new Map<string, unknown>();
  readonly #undos: Pick<Pending, 'request' | 'author' | 'file'>[] = [];

  constructor(owner: AddOnOwner, onExchange: (exchange: Answered) => void) {
    this.#owner = owner;
    this.#onExchange = onExchange;
    this.#plugins = new PluginHost(owner.target, () => owner.bindings);
    this.messages = new Messages(owner, this.#plugins);
  }

  async prepare(scenario: Scenario, signal: AbortSignal): Promise<void> {
    const topics = allSteps(scenario).flatMap(({ value }) =>
      assertionsOf(value).flatMap(({ message }) => message?.topic ?? []),
    );
    if (topics.length > 0) await this.messages.listen(topics, signal);
  }

  evidence(): ReturnType<SessionAddOn['evidence']> {
    const [{ masker, target }, { received }] = [this.#owner, this.messages];
    const kept: ReturnType<SessionAddOn['evidence']> = [];
    // With no screen, they are the request log itself.
    if (this.exchanges.length > 0 && target.platform !== 'api')
      kept.push({ kind: 'api', data: () => masker.exchanges(this.exchanges) });
    if (received.length > 0) kept.push({ kind: 'messages', data: () => masker.data(received) });
    return kept;
  }

  forStep(written: Step, context: StepContext): ApiServices {
    const { target } = this.#owner;
    const isByHand = written.http !== undefined && written.from === undefined;
    const call = this.#call(written, context, isByHand ? 'person' : 'program');
    const typed = <Args extends { json?: unknown }>(args: Args): Args => ({
      ...args,
      json: this.#retyped((written.http ?? written.negative ?? written.publish)?.json, args.json),
    });
    return {
      http: (args) => runHttp(typed(args), call),
      negative: (args) => runNegative(typed(args), call),
      replay: (args) => runReplay(args, call),
      publish: (args) => this.messages.publish(typed(args), context.progress.signal),
      tool: async (args) => (await import('./tool.ts')).runTool(args, call, this.#plugins),
      message: (args) => this.messages.judge(args, call),
      breachesIn: (exchanges) => breachesIn(exchanges, target, this.#owner.bindings),
      async drift(ignore) {
        const { driftFaults, driftOf } = await import('../contract/drift.ts');
        const faults = driftFaults(await driftOf(target), ignore);
        // Files do not change while a scenario waits.
        if (faults.length > 0)
          throw new UserError(['The source and the contract differ.', ...faults].join('\n  '));
        return undefined;
      },
    };
  }

  /** Newest first. One that fails does not hold up the rest. */
  async undoAll(): Promise<Undone[]> {
    const undone = [];
    for (const undo of this.#undos.splice(0).reverse()) {
      const startedAt = Date.now() / 1000;
      const fault = await sendUndo(undo, this.#owner, (exchange) => this.#note(exchange)).then(
        () => null,
        explainError,
      );
      undone.push({
        title: `undo ${requestTitle(undo.request)}`,
        startedAt,
        endedAt: Date.now() / 1000,
        fault,
      });
    }
    return undone;
  }

  async close(): Promise<void> {
    await this.undoAll();
    await this.#plugins.close();
  }

  #call(written: Step, context: StepContext, author: Author): Call {
    const owner = this.#owner;
    const route = { target: owner.target, bindings: owner.bindings, author };
    const undo = (written.http ?? written.negative)?.undo;
    return {
      owner,
      context,
      hasUndo: undo !== undefined,
      send: async (outgoing: Outgoing, follows?: boolean) => {
        const { signal } = context.progress;
        // What the server may already have created can be undone only once its answer is known.
        signal.throwIfAborted();
        return this.#note(
          await send(outgoing, route, undo ? new AbortController().signal : signal, follows),
        );
      },
      save: (saves = {}, body) =>
        Object.entries(saves).flatMap(([name, path]) => {
          try {
            const value = selectOne(body, path, owner.masker.text);
            this.#saved.set(name, value);
            context.setVar(name, jsonText(value));
            return [];
          } catch (error) {
            // An earlier value would have the undo remove something else.
            owner.vars.delete(name);
            return [`Cannot save ${name}. ${messageOf(error)}`];
          }
        }),
      journalUndo: async (operation, status) =>
        undo && !(await this.#wouldDeleteOld(undo, operation, status))
          ? this.#journal(undo, author)
          : [],
    };
  }

  /** Where a contract has both 200 and 201, a 200 says that the thing was there before. */
  async #wouldDeleteOld(
    { op, method }: Request,
    operation: ContractOperation | undefined,
    status: number,
  ): Promise<boolean> {
    const { responses = {} } = operation ?? {};
    if (status !== 200 || !('200' in responses && '201' in responses)) return false;
    const { target, bindings } = this.#owner;
    const undoing =
      op === undefined ? method : (await openApiOf(target, bindings)).named(op).method;
    return undoing?.toUpperCase() === 'DELETE';
  }

  async #journal(written: Request, author: Author): Promise<string[]> {
    const { target, bindings, vars, masker, runId } = this.#owner;
    let request: Request;
    try {
      request = fillTokens({ undo: written }, (token) =>
        token.namespace === 'vars' ? asLiteral(bindings.valueOf(token, vars)) : undefined,
      ).undo;
    } catch (error) {
      return [`What it created cannot be undone, as ${messageOf(error).replace(/\.$/, '')}`];
    }
    request.json = this.#retyped(written.json, request.json);
    const undo = { request, author, file: '' };
    this.#undos.push(undo);
    undo.file = await addPending(target.root, {
      target: target.name,
      url: target.url,
      runId,
      author,
      request: masker.data(request),
    });
    return [];
  }

  /** A variable that stands alone in JSON has the type that it was saved with. */
  #retyped(written: unknown, bound: unknown): unknown {
    if (Array.isArray(written) && Array.isArray(bound))
      return bound.map((item, at) => this.#retyped(written[at], item));
    if (isMap(written) && isMap(bound))
      return Object.fromEntries(
        Object.entries(bound).map(([key, item]) => [key, this.#retyped(written[key], item)]),
      );
    const [token] = isWholeToken(written) ? tokensIn(written) : [];
    const saved = token?.namespace === 'vars' ? this.#saved.get(token.name) : undefined;
    return saved !== undefined && jsonText(saved) === bound ? saved : bound;
  }

  #note(exchange: Answered): Answered {
    this.exchanges.push(exchange);
    this.#onExchange(exchange);
    return exchange;
  }
}
