import type { Size } from '../element/element.ts';
import { messageOf } from '../element/errors.ts';
import type { ScenarioRecord } from '../evidence/manifest.ts';
import { Masker } from '../evidence/masker.ts';
import type { Session, SessionEvent } from '../session/session.ts';
import type { CapturePolicy } from './capture-policy.ts';
import type { EvidenceFiles } from './evidence-files.ts';
import { Video } from './video.ts';

const LOG_LINES_KEPT = 10_000;

type Kept = Pick<ScenarioRecord, 'artifacts' | 'skipped_captures' | 'video_anchor_s'>;

/** What spans a scenario: its console log, its requests and its video. */
export class ScenarioEvidence {
  readonly #files: EvidenceFiles;
  readonly #policy: CapturePolicy;
  readonly #log: string[] = [];
  #video: Video | undefined;

  constructor(files: EvidenceFiles, policy: CapturePolicy) {
    this.#files = files;
    this.#policy = policy;
  }

  readonly note = (event: SessionEvent): void => {
    if (event.type !== 'console' && event.type !== 'warning') return;
    const level = event.type === 'console' ? event.level : 'reins';
    if (this.#log.push(`${new Date().toISOString()} [${level}] ${event.text}\n`) > LOG_LINES_KEPT)
      this.#log.shift();
  };

  async film(session: Session): Promise<void> {
    if (!this.#policy.names('video')) return;
    this.#video ??= new Video();
    await session.app().frames(this.#video.add);
  }

  /** Masked only now, when every secret of the scenario is known. */
  async finish(session: Session, viewport: Size, failed: boolean): Promise<Kept> {
    const [files, { masker }, video] = [this.#files, session, this.#video];
    const log = await files.masking('device.log', () => masker.text(this.#log.join('')));
    const kept: Required<Omit<Kept, 'video_anchor_s'>> & Kept = {
      artifacts: [await files.keep('deviceLog', 'device.log', log)],
      skipped_captures: [],
    };
    const skip = (kind: string, reason: string): void => {
      if (this.#policy.names(kind)) kept.skipped_captures.push({ kind, reason });
    };

    const exchanges = await session.requestLog();
    if (exchanges)
      kept.artifacts.push(
        await files.keepJson('network', 'network.json', () => masker.exchanges(exchanges)),
      );
    else skip('network', 'requests are not logged');
    for (const kind of ['appTrace', 'rawTree']) skip(kind, 'only a device has one');

    try {
      if (video && this.#policy.names('video', failed)) {
        // On a busy machine the stream lags, and would end before the last screen.
        await session
          .app()
          .screenshot([], 'jpeg')
          .then(video.add, () => undefined);
        kept.artifacts.push(
          await files.keep('video', 'scenario.mp4', Masker.exempt(await video.encode(viewport))),
        );
        kept.video_anchor_s = video.anchor;
      }
    } catch (error) {
      skip('video', messageOf(error));
      files.warnings.add(`There is no video: ${messageOf(error)}.`);
    }
    await video?.discard();
    return kept;
  }
}
