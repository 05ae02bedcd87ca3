import type { TraceInterval } from '../../driver.ts';
import type { Size } from '../../../language/element/element.ts';
import { messageOf } from '../../../base/errors.ts';
import type { ScenarioRecord } from '../../evidence/manifest.ts';
import { Masker } from '../../evidence/masking/masker.ts';
import type { Session, SessionEvent } from '../../session/session.ts';
import type { Masked } from '../../evidence/masking/masked.ts';
import { counted } from '../../../base/wording.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import type { RunPlan } from '../plan.ts';
import { AppLog } from './app-log.ts';
import type { CapturePolicy } from './capture-policy.ts';
import type { EvidenceFiles } from './evidence-files.ts';
import { epochSeconds } from '../records.ts';
import { SecretWatch } from './secret-watch.ts';
import type { ShownTexts } from './shown.ts';
import { blackedOutFilm, Video } from './video.ts';

/** In characters. `little` is for a scenario that passes where only failures are kept. */
const BUDGETS = {
  full: { log: undefined, bodies: undefined, requests: 20_000_000 },
  little: { log: 200_000, bodies: 500_000, requests: 2_000_000 },
};

type Kept = Pick<ScenarioRecord, 'artifacts' | 'skipped_captures' | 'video_anchor_s'>;

/** What spans a scenario: its log, its requests, its video and its app's trace. */
export class ScenarioEvidence {
  readonly #files: EvidenceFiles;
  readonly #policy: CapturePolicy;
  readonly #log: AppLog;
  readonly #secrets: SecretWatch;
  #video: Video | undefined;
  #film: { anchor: number; finish: () => Promise<Uint8Array> } | undefined;
  #trace: (() => Promise<TraceInterval[]>) | undefined;
  #hasLog = true;
  /** Why a capture that was asked for is missing, by kind. */
  readonly #skipped = new Map<string, string>();

  constructor(files: EvidenceFiles, policy: CapturePolicy, texts: ShownTexts) {
    this.#secrets = new SecretWatch(texts);
    this.#files = files;
    this.#log = new AppLog(files.masker);
    this.#policy = policy;
  }

  readonly note = (event: SessionEvent): void => {
    if (event.type !== 'console' && event.type !== 'warning') return;
    this.#log.add(event.type === 'console' ? event.level : 'reins', event.text);
  };

  /** Starts the captures that the scenario asks for. One that fails costs only itself. */
  async begin(session: Session): Promise<void> {
    const app = session.app();
    const { device } = app;
    this.#hasLog =
      !device || ((await this.#capture('deviceLog', () => device.followLog('all'))) ?? false);
    this.#trace = await this.#capture('appTrace', async () => device?.trace());
    await this.#capture('video', async () => {
      await this.#secrets.start(session);
      const finish = await device?.film();
      if (finish) return void (this.#film = { anchor: epochSeconds(), finish });
      this.#video ??= new Video(device ? undefined : 'jpeg');
      await app.frames(this.#video.add);
    });
  }

  /** Masked only now, when every secret of the scenario is known. */
  async finish(
    sessions: [own: Session, ...Session[]],
    viewport: Size,
    failed: boolean,
    keep: RunPlan['keep'],
  ): Promise<Kept> {
    const [session] = sessions;
    const budget = BUDGETS[failed || keep === 'all' ? 'full' : 'little'];
    const [files, { masker }, skipped] = [this.#files, session, this.#skipped];
    const kept: Kept = { artifacts: [] };
    const skip = (kind: string, reason: string): void => {
      if (this.#policy.names(kind) && !skipped.has(kind)) skipped.set(kind, reason);
    };
    if (this.#hasLog) {
      const log = await files.masking('device.log', () => this.#log.text(budget.log));
      kept.artifacts.push(await files.keep('deviceLog', 'device.log', log));
    } else skip('deviceLog', 'this device gives no log');

    const logs = await Promise.all(sessions.map((one) => one.requestLog()));
    const exchanges = logs.flatMap((log) => log ?? []);
    if (logs.some(Boolean))
      kept.artifacts.push(
        await files.keepJson('network', 'network.json', () =>
          this.#lastOf(masker.exchanges(exchanges, budget.bodies), budget.requests),
        ),
      );
    else skip('network', 'requests are not logged');
    const addOns = (await Promise.all(sessions.map((one) => one.usedAddOns()))).flat();
    for (const { kind, data } of addOns.flatMap((one) => one.evidence()))
      kept.artifacts.push(await files.keepJson(kind, `${kind}.json`, data));
    if (!session.app().device) skip('rawTree', 'only a device has one');

    const intervals = await this.#capture('appTrace', async () => this.#trace?.());
    if (intervals)
      kept.artifacts.push(
        await files.keepJson('appTrace', 'appTrace.json', () => masker.data(intervals)),
      );
    else skip('appTrace', 'only an iOS Simulator has one');

    const video =
      this.#policy.names('video', failed) &&
      (await this.#capture('video', () => this.#endVideo(session, viewport)));
    if (video) {
      const view = { shown: this.#secrets.shown };
      kept.artifacts.push(
        await files.keep('video', 'scenario.mp4', Masker.blackedOut(video), view),
      );
      kept.video_anchor_s = (this.#film ?? this.#video)?.anchor;
    } else if (skipped.has('video'))
      files.warnings.add(`There is no video: ${skipped.get('video')}.`);
    await Promise.all([this.#video?.discard(), this.#secrets.stop()]);
    return {
      ...kept,
      skipped_captures: [...skipped].map(([kind, reason]) => ({
        kind,
        reason: masker.text(reason),
      })),
    };
  }

  #lastOf(log: Masked<Exchange[]>, budget: number): Masked<Exchange[]> {
    const from = log.findLastIndex((one) => (budget -= JSON.stringify(one).length) < 0) + 1;
    if (from > 0)
      this.#files.warnings.add(`network.json lacks the first ${counted(from, 'request')}.`);
    return log.slice(from) as Masked<Exchange[]>;
  }

  async #endVideo(session: Session, viewport: Size): Promise<Uint8Array | undefined> {
    const [video, film] = [this.#video, this.#film];
    const filmed = await film?.finish();
    // On a busy machine the stream lags, and would end before the last screen.
    const takenAt = epochSeconds();
    const last =
      video &&
      (await session
        .app()
        .screenshot([], 'jpeg')
        .catch(() => undefined));
    if (last) video.add({ ...last, takenAt });
    video?.end();
    await this.#secrets.stop();
    const stretches = this.#secrets.stretches(session.masker);
    return film && filmed
      ? blackedOutFilm(filmed, film.anchor, stretches)
      : video?.encode(viewport, stretches);
  }

  async #capture<Captured>(
    kind: string,
    work: () => Promise<Captured>,
  ): Promise<Captured | undefined> {
    if (!this.#policy.names(kind)) return undefined;
    return work().catch((error: unknown) => void this.#skipped.set(kind, messageOf(error)));
  }
}
