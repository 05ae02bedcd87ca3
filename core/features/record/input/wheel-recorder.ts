import { isDeepStrictEqual } from 'node:util';
import type { UserInput } from '../../../engine/user-input.ts';
import type { Point } from '../../../language/element/element.ts';
import { ElementTree } from '../../../language/element/tree.ts';
import { letWheelAct } from '../../../language/steps/actions/wheel.ts';
import { inputSubject, type RecordingContext, type Subject } from '../recording-context.ts';
import { offsetIn } from './place.ts';

type Wheel = Extract<UserInput, { kind: 'wheel' }>;

/** A wheel that the page takes for itself is a step. One that scrolls is left to the approach. */
export class WheelRecorder {
  readonly #context: RecordingContext;
  #last: { input: Wheel; subject: Subject | undefined; isTaken: boolean } | undefined;

  constructor(context: RecordingContext) {
    this.#context = context;
  }

  async turn(input: Wheel): Promise<void> {
    const { app, approach, steps, journal } = this.#context;
    const { point, by, modifiers = [] } = input;
    approach.hovers.noteOtherInput();
    const last = this.#last;
    const isRepeat =
      last?.isTaken === true && steps.endsWith('wheel') && isSameTurn(last.input, input);
    const goesOn =
      approach.scrolls.isUnderWay &&
      (app.device !== undefined || isSamePoint(last?.input.point, point));
    const subject = isRepeat || goesOn ? last?.subject : await this.#subjectAt(point);
    const before = goesOn ? undefined : (subject?.tree ?? new ElementTree(await app.snapshot()));
    const scroller = goesOn ? undefined : (await app.pointedAt(point))?.scroller;
    await app.scroll(point, by, modifiers);
    const isTaken = !app.device && (await app.pointedAt({ ...point }))?.tookWheel === true;
    this.#last = { input, subject, isTaken };
    const on = subject && {
      ...subject.selector,
      at: offsetIn({ ...subject.element, detail: undefined }, point),
      ...(modifiers.length > 0 && { modifiers }),
    };
    if (!isTaken || !on) {
      if (before) journal.noteBefore(before.snapshot, true);
      return approach.scrolls.note(before, scroller, by, on);
    }
    const earlier = isRepeat ? steps.last?.wheel : undefined;
    if (!earlier) steps.seal();
    const wheel = earlier
      ? { ...earlier, times: (earlier.times ?? 1) + 1 }
      : { on, by: [Math.round(by.x), Math.round(by.y)] as [number, number] };
    subject.write({ wheel }, { tag: 'wheel', scope: 'shapes' });
    approach.reset();
    await letWheelAct(app);
  }

  async #subjectAt(point: Point): Promise<Subject | undefined> {
    const { app } = this.#context;
    if (app.device) return undefined;
    const [ref] = await app.pick(point);
    return inputSubject(ref, this.#context, false);
  }
}

function isSamePoint(a: Point | undefined, b: Point): boolean {
  return a !== undefined && Math.hypot(a.x - b.x, a.y - b.y) < 3;
}

function isSameTurn(a: Wheel, b: Wheel): boolean {
  return (
    isSamePoint(a.point, b.point) && isDeepStrictEqual([a.by, a.modifiers], [b.by, b.modifiers])
  );
}
