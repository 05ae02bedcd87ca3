import { existsSync } from 'node:fs';
import type { Server } from 'node:net';
import pLimit from 'p-limit';
import { BUILD } from '../client.ts';
import { AgentSession } from '../agent-session.ts';
import { addressOf, answerAt, ask, type Printout, type Request } from '../socket.ts';
import { parseOrder, printoutOf } from '../request.ts';
import type { AppOwner } from '../app-owner.ts';
import type { Glimpse } from '../watch.ts';
import { UserError } from '../../../base/errors.ts';
import { Bindings } from '../../../engine/session/bindings.ts';
import type { OpenProject } from '../../../services/studio/open-project.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import type { Playback } from '../../../services/studio/playback.ts';

type Parts = StudioParts & { playback: Playback };

/** Lets `reins device` drive the app in the mirror, and watches the sessions that it holds itself. */
export class Agents {
  readonly #parts: Parts;
  #open: { project: OpenProject; server: Server | undefined } | undefined;
  readonly #inTurn = pLimit(1);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Follows the open project. */
  async sync(): Promise<void> {
    const { workspace, store } = this.#parts;
    const project =
      workspace.project && existsSync(workspace.project.root) ? workspace.project : undefined;
    if (project !== this.#open?.project) {
      this.close();
      if (project) this.#open = { project, server: await this.#listen(project) };
    }
    const seen = await this.#glimpse([]);
    store.set({ agent: seen ? { target: seen.target, steps: seen.steps } : null });
  }

  async frame(after: number): Promise<{ sequence: number; picture: Blob } | null> {
    const { frame } = (await this.#glimpse([String(after)])) ?? {};
    if (!frame) return null;
    return {
      sequence: frame.sequence,
      picture: new Blob([Buffer.from(frame.base64, 'base64')], { type: `image/${frame.format}` }),
    };
  }

  close(): void {
    this.#open?.server?.close();
    this.#open = undefined;
  }

  async #glimpse(args: string[]): Promise<Glimpse | null | undefined> {
    const { root } = this.#open?.project ?? {};
    if (root === undefined) return null;
    const request = { build: BUILD, command: 'watch', args, cwd: root, env: {} } as const;
    return ask<Glimpse>(addressOf(root, 'daemon'), request, AbortSignal.timeout(2000));
  }

  async #listen(project: OpenProject): Promise<Server | undefined> {
    const agent = new AgentSession(this.#appOwnerOf(project));
    const server = await answerAt(addressOf(project.root, 'studio'), (request, hungUp) =>
      this.#inTurn(() => this.#serve(agent, request, hungUp)),
    );
    return server?.unref();
  }

  /** Null leaves the command to a daemon. */
  async #serve(
    agent: AgentSession,
    { command, args, cwd }: Request,
    hungUp: AbortSignal,
  ): Promise<Printout | null> {
    const { live, playback, store } = this.#parts;
    const { session } = live;
    if (!session || command === 'watch' || hungUp.aborted) return null;
    try {
      const { target, device, url } = parseOrder(command, args, cwd).flags;
      const own = [session.target.name, session.app().device?.info.id, session.target.url];
      if ([target, device, url].some((wanted, at) => wanted !== undefined && wanted !== own[at]))
        return null;
    } catch {
      return null;
    }
    return printoutOf(command, args, cwd, async (order) => {
      if (store.state.recording || playback.isBusy)
        throw new UserError(
          `The Studio has the app, and is ${store.state.recording ? 'recording' : 'running a flow'}.`,
          'again when it is done',
        );
      return playback.exclusively((stop) => {
        store.set({ replaying: 'A coding agent has the app' });
        live.touch();
        return agent
          .handle(order, AbortSignal.any([hungUp, stop]))
          .finally(() => store.set({ replaying: null }));
      });
    });
  }

  #appOwnerOf(project: OpenProject): AppOwner {
    const { live, secrets } = this.#parts;
    return {
      startedBy: 'the Studio',
      masker: secrets.masker,
      history: project.history,
      get target() {
        return project.requireTarget();
      },
      get session() {
        return live.session;
      },
      async runtime(signal) {
        const [target, { backend, sessions }] = [project.requireTarget(), live];
        if (!backend) throw new UserError('The Studio has closed the app.');
        const bindings = new Bindings(target, await secrets.environmentOf(project)).with(
          secrets.of(project).held,
        );
        return { target, backend, bindings, masker: secrets.masker, signal, sessions };
      },
      close: async () => {},
    };
  }
}
