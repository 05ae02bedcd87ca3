// What one document is still busy with.
import { raisedAlerts, raisedNotices } from './alerts.ts';
import { frameOf, nextPaint } from './dom.ts';
import { ASK, LONGEST_PAUSE_MS, TELL, type Work } from './work-channel.ts';
import { beforeInput } from './before-input.ts';

/** A page that never idles has drawn what it had by then. */
const IDLE_PATIENCE_MS = 200;
const SPINNERS =
  '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate';

/** Those that ran before the first input. A start time is a frame's, and may precede its cause. */
let ornaments: WeakSet<Animation> | undefined;
beforeInput(() => void (ornaments ??= new WeakSet(document.getAnimations())));

export interface DocumentWork extends Work {
  /** How long it has been loading, unless it has loaded. */
  loadingMs: number | null;
  /** It has nothing to use yet, as on a splash screen. */
  isBare: boolean;
  showsSpinner: boolean;
  /** A short animation is under way, such as that of a dialog that closes. */
  isAnimating: boolean;
  alerts: string[];
  notices: string[];
}

/** Resolves once the page has drawn what it was given. A framework may take several tasks for that. */
export async function drawn(): Promise<void> {
  await nextPaint();
  await new Promise((resolve) => {
    if ('requestIdleCallback' in window) requestIdleCallback(resolve);
    setTimeout(resolve, 'requestIdleCallback' in window ? IDLE_PATIENCE_MS : 0);
  });
}

export function workOfDocument(isRedrawn: boolean): DocumentWork {
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const isLoaded = document.readyState === 'complete' || Boolean(timing?.loadEventEnd);
  const animations = document.getAnimations();
  return {
    ...askPage(),
    loadingMs: isLoaded ? null : performance.now(),
    isBare: !showsAny('a[href], button, input, select, textarea, [role=button], canvas, iframe'),
    showsSpinner: showsAny(SPINNERS) || animations.some(isSpinning),
    isAnimating: isRedrawn || animations.some(isBrief),
    alerts: raisedAlerts(),
    notices: raisedNotices(),
  };
}

export function askPage(): Work {
  // A document that was there before Reins attached gives no answer.
  let work: Work = {
    requests: [],
    bodies: [],
    timer: null,
    timerSinceInput: null,
    retried: null,
    isDrawing: false,
    hadInput: true,
    isTicking: true,
  };
  const hear = (event: Event): void =>
    void (work = JSON.parse((event as CustomEvent<string>).detail) as Work);
  visualViewport?.addEventListener(TELL, hear);
  visualViewport?.dispatchEvent(new Event(ASK));
  visualViewport?.removeEventListener(TELL, hear);
  return work;
}

function isSeen(node: Element): boolean {
  const [, , width, height] = frameOf(node);
  return (
    width > 0 &&
    height > 0 &&
    node.checkVisibility({ opacityProperty: true, visibilityProperty: true })
  );
}

function showsAny(css: string): boolean {
  return document.querySelectorAll(css).values().some(isSeen);
}

/** Most spinners have no role. One that turned before any input is an ornament. */
function isSpinning(animation: Animation): boolean {
  const { playState, effect } = animation;
  return (
    playState === 'running' &&
    ornaments?.has(animation) === false &&
    effect instanceof KeyframeEffect &&
    effect.getTiming().iterations === Infinity &&
    effect
      .getKeyframes()
      .some(({ rotate, transform }) => rotate ?? /rotate/.test(String(transform))) &&
    effect.target !== null &&
    isSeen(effect.target)
  );
}

function isBrief({ playState, effect, timeline }: Animation): boolean {
  const end = effect?.getComputedTiming().endTime;
  const isTimed = timeline === document.timeline && typeof end === 'number';
  return playState === 'running' && isTimed && end <= LONGEST_PAUSE_MS;
}
