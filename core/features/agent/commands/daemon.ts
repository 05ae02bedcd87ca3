// The process that keeps a project's apps open between an agent's commands.
import pLimit from 'p-limit';
import { BUILD } from '../client.ts';
import { AgentSession } from '../agent-session.ts';
import { listDevices } from '../device-verbs.ts';
import { addressOf, answerAt, type Printout, type Request } from '../socket.ts';
import { type Answer, type Flags, type AgentCommand, printoutOf } from '../request.ts';
import { glimpseOf } from '../watch.ts';
import type { Target } from '../../../project/target.ts';
import { UserError } from '../../../base/errors.ts';
import { OwnApp } from './own-app.ts';
import { withFlags } from '../../../engine/run/run-options.ts';
import { cancelOnSignals } from '../../../services/terminal/signals.ts';
import { findTarget } from '../../../services/terminal/target-options.ts';

const IDLE_MS = Number(process.env.REINS_IDLE_SECONDS ?? 900) * 1000;

interface Place {
  agent: AgentSession;
  appOwner: OwnApp;
  /** Those that it was started with. */
  flags: Flags;
}

async function targetOf({ config, target, url, device, headed }: Flags): Promise<Target> {
  const found = await findTarget([], { config, target, url, udid: device ? [device] : [] });
  return withFlags(found.target, { headed });
}

/** One session for each target and device. */
class Sessions {
  places: Place[] = [];

  async handle(order: AgentCommand, { env }: Request, signal: AbortSignal): Promise<Answer> {
    const { target: name, device, url, headed } = order.flags;
    const verb = order.command === 'device' ? order.words[0] : undefined;
    const fitting = this.places.filter(({ appOwner, agent, flags }) => {
      const id = agent.pilot?.session.app().device?.info.id ?? flags.device;
      return (name ?? appOwner.target.name) === appOwner.target.name && (device ?? id) === id;
    });
    if (verb === 'list') return { status: 'ok', text: await listDevices() };
    if (fitting.length !== 1 && (verb === 'status' || verb === 'stop')) {
      const answers = await Promise.all(fitting.map(({ agent }) => agent.handle(order, signal)));
      const text = answers.map((one) => one.text).join('\n') || 'No session is open.';
      return { status: 'ok', text, details: { running: verb === 'status' && answers.length > 0 } };
    }
    const [known, another] = fitting;
    if (another)
      throw new UserError(
        'Several sessions are open.',
        '--target or --device; `status` lists them',
      );
    const flags = {
      ...(known?.flags ?? order.flags),
      ...(url && { url }),
      ...(headed && { headed }),
    };
    const target = await targetOf(flags);
    const place = known ?? this.#add(target, flags);
    const isElsewhere =
      target.url !== place.appOwner.target.url || flags.headed !== place.flags.headed;
    Object.assign(place, { flags });
    Object.assign(place.appOwner, { target, environment: env });
    if (isElsewhere)
      await place.agent.handle({ ...order, command: 'device', words: ['terminate'] }, signal);
    return place.agent.handle(order, signal).catch(async (error: unknown) => {
      // An app that would not start leaves no session behind.
      if (!known && !place.agent.pilot) await place.agent.close();
      throw error;
    });
  }

  async keepOnly(isWanted: (agent: AgentSession) => boolean): Promise<void> {
    const leaving = this.places.filter(({ agent }) => !isWanted(agent));
    this.places = this.places.filter((place) => !leaving.includes(place));
    await Promise.allSettled(leaving.map(({ agent }) => agent.close()));
  }

  #add(target: Target, flags: Flags): Place {
    const appOwner = new OwnApp(
      `\`reins device\` at ${new Date().toTimeString().slice(0, 5)} (process ${process.pid})`,
      target,
    );
    const place = { agent: new AgentSession(appOwner), appOwner, flags };
    this.places.push(place);
    return place;
  }
}

export async function runDaemon(root: string): Promise<void> {
  const [sessions, ending] = [new Sessions(), cancelOnSignals()];
  const inTurn = pLimit(1);
  const leave = async (): Promise<null> => {
    clearTimeout(idle);
    await sessions.keepOnly(() => false);
    server?.close();
    return null;
  };
  const serve = async (request: Request, hungUp: AbortSignal): Promise<Printout | null> => {
    const { build, command, args, cwd } = request;
    if (build !== BUILD || !server?.listening || command === 'watch') return leave();
    process.chdir(cwd);
    const signal = AbortSignal.any([hungUp, ending]);
    const printout = await printoutOf(command, args, cwd, (order) =>
      sessions.handle(order, request, signal),
    );
    await sessions.keepOnly(({ isOpen }) => isOpen);
    if (sessions.places.length === 0) await leave();
    else idle.refresh();
    return printout;
  };

  const server = await answerAt(addressOf(root, 'daemon'), async (request, hungUp) => {
    if (request.command !== 'watch')
      return inTurn(async () => (hungUp.aborted ? null : serve(request, hungUp)));
    const [shown, [after]] = [sessions.places.at(-1), request.args];
    return shown ? glimpseOf(shown.agent, after === undefined ? undefined : Number(after)) : null;
  });
  const idle = setTimeout(() => void inTurn(leave), server ? IDLE_MS : 0);
  ending.addEventListener('abort', () => void inTurn(leave));
  // The command that started this process waits for this sign.
  process.disconnect?.();
}
