import { buffer } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { ZipFile } from 'yazl';
import { explainError, UserError } from '../../../base/errors.ts';
import { type EvidenceFile, keepFile, type RunListener } from '../../../engine/evidence/events.ts';
import { failureText } from '../../../engine/evidence/manifest.ts';
import { SCENARIOS_NAME } from '../../../engine/evidence/run-folder.ts';
import { Refusal, type Connection } from '../client/connection.ts';
import type { Lease, Offer } from '../worker-calls.ts';
import { Checkout } from './checkout.ts';

type Files = Map<string, EvidenceFile['content']>;

const LOG_EVERY_MS = 1000;
const IDLE_CLOSE_MS = 30_000;
const SMALLEST_PACKED = 4096;

export interface WorkerSettings {
  id: string;
  capabilities: string[];
  allowsCommands: boolean;
  pollSeconds: number;
  heartbeatSeconds: number;
  tell: (line: string) => void;
}

type Outcome = Parameters<Connection['api']['work']['finish']>[0]['outcome'];

async function zipOf(files: EvidenceFile[]): Promise<Blob> {
  const zip = new ZipFile();
  for (const { name, content } of files)
    zip.addBuffer(Buffer.from(content as Uint8Array), name, {
      compress: typeof content === 'string' && content.length >= SMALLEST_PACKED,
    });
  zip.end();
  return new Blob([await buffer(zip.outputStream)]);
}

/** Takes one job at a time. */
export class Worker {
  readonly #connection: Connection;
  readonly #settings: WorkerSettings;
  #open: { run: string; checkout: Checkout } | undefined;

  constructor(connection: Connection, settings: WorkerSettings) {
    this.#connection = connection;
    this.#settings = settings;
  }

  /** Until the signal, which lets the job in hand finish. */
  async work(signal: AbortSignal): Promise<void> {
    const { id: worker, capabilities, pollSeconds, tell } = this.#settings;
    const offer = { worker, capabilities };
    let lastBusy = performance.now();
    let next: Lease | null | undefined;
    try {
      while (next || !signal.aborted) {
        const lease: Lease | null = next ?? (await this.#connection.api.work.lease(offer));
        if (lease) {
          next = await this.#do(lease, () => (signal.aborted ? undefined : offer)).catch(
            (error: unknown) => void tell(`The job was given up: ${explainError(error)}`),
          );
          lastBusy = performance.now();
          continue;
        }
        if (performance.now() - lastBusy > IDLE_CLOSE_MS) await this.#leave();
        await delay(pollSeconds * 1000, undefined, { signal }).catch(() => undefined);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await this.#leave();
    }
  }

  /** Gives the next job, if it has asked for one. */
  async #do(lease: Lease, offer: () => Offer | undefined): Promise<Lease | null | undefined> {
    const { api } = this.#connection;
    const [{ id, attempt }, stop, files] = [lease, new AbortController(), new Map() as Files];
    let [log, sent, lastBeat, { upload }] = ['', '', performance.now(), lease];
    let isBeating = false;
    const beat = async (): Promise<void> => {
      const seconds = this.#settings.heartbeatSeconds;
      if (isBeating || (log === sent && performance.now() - lastBeat < seconds * 1000)) return;
      [isBeating, sent, lastBeat] = [true, log, performance.now()];
      const answer = await api.work
        .heartbeat({ id, attempt, log })
        .finally(() => (isBeating = false));
      upload = answer.upload ?? upload;
      if (!answer.isHeld || answer.isCancelled) stop.abort(new UserError('cancelled'));
    };
    const timer = setInterval(
      () => void beat().catch(() => undefined),
      Math.min(LOG_EVERY_MS, this.#settings.heartbeatSeconds * 1000),
    );
    const listener: RunListener = async (event) => {
      await keepFile(files, event);
      if (event.type === 'stepStarted') log += `${event.index + 1}. ${event.title}\n`;
      if (event.type === 'scenarioFinished')
        log += `${failureText(event.scenario) || event.scenario.status}\n`;
    };
    try {
      const outcome = await this.#run(lease, listener, files, stop.signal);
      if ('hasEvidence' in outcome && outcome.hasEvidence)
        await this.#connection
          .upload(upload, await zipOf([...files].map(([name, content]) => ({ name, content }))))
          .catch((error: unknown) => {
            // Evidence never alters a verdict.
            outcome.hasEvidence = false;
            log += `Its evidence was not stored. ${explainError(error)}\n`;
          });
      const { isAccepted, next } = await api.work.finish({
        id,
        attempt,
        log,
        outcome,
        offer: offer(),
      });
      const summary =
        'fault' in outcome
          ? outcome.fault
          : outcome.scenarios.map(({ scenario, status }) => `${status}  ${scenario}`).join('\n');
      this.#settings.tell(
        isAccepted ? summary : 'The job had gone to another worker, so its result was dropped.',
      );
      return next;
    } finally {
      clearInterval(timer);
    }
  }

  async #run(
    lease: Lease,
    listener: RunListener,
    files: Files,
    signal: AbortSignal,
  ): Promise<Outcome> {
    try {
      if (this.#open?.run !== lease.run) {
        await this.#leave();
        this.#open = {
          run: lease.run,
          checkout: new Checkout(await this.#connection.api.work.brief(lease)),
        };
        await this.#open.checkout.open(this.#connection, this.#settings.allowsCommands, signal);
      }
      const { scenarios, backend, reused_server } = await this.#open.checkout.run(
        lease.position,
        listener,
        signal,
      );
      const yaml = files.get(SCENARIOS_NAME);
      files.delete(SCENARIOS_NAME);
      return {
        scenarios,
        backend,
        reusedServer: reused_server,
        yaml: String(yaml),
        hasEvidence: files.size > 0,
      } as unknown as Outcome;
    } catch (error) {
      if (error instanceof Refusal && error.status === 404) throw error;
      const fault = this.#open?.checkout.explain(error) ?? explainError(error);
      await this.#leave();
      return {
        fault: signal.aborted
          ? 'cancelled'
          : `The worker ${this.#settings.id} could not run it. ${fault}`,
      };
    }
  }

  async #leave(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    await open?.checkout.close();
  }
}
