// What one replay did: its steps with their screens, its requests and its errors.
import type { Sent } from '../../../engine/effect/requests.ts';
import type { Scene } from '../../../engine/effect/scene.ts';
import type { Masker } from '../../../engine/evidence/masking/masker.ts';
import type { Use } from '../../../engine/run/selector-probe.ts';
import { escapeRegex } from '../../../language/element/patterns.ts';
import type { Location } from '../../../language/scenario/problem.ts';
import type { Exchange } from '../../../language/steps/requests.ts';
import type { Examination } from './subjects.ts';

/** Where a step failed. Times here and below are epoch milliseconds. */
export interface Stumble extends Partial<
  Pick<Examination, 'match' | 'meant' | 'objection' | 'similar'>
> {
  at: number;
  reason: string;
  /** The selectors of what failed. */
  uses: Use[];
  scene?: Scene;
  asksPassword?: boolean;
  isCovered?: boolean;
  isDisabled?: boolean;
  /** What made the step pass after all. */
  cure?: 'waiting' | 'resizing' | 'substitute';
  lateSeconds?: number;
  /** The end of the time that the step was given after its timeout. */
  lookedUntil?: number;
}

export interface Visit {
  /** Equal for one step in every replay. */
  key: string;
  at: Location;
  action: string;
  isAction: boolean;
  timeoutSeconds: number;
  uses: Use[];
  /** The longest part of its text that is the same in every replay. */
  typed?: string;
  /** When its input went to the app, if it did. */
  inputAt?: number;
  /** The role of the element that it acted on. */
  role?: string | null;
  /** The screen when it had found its element. */
  scene?: Scene;
  stumbles: Stumble[];
}

export interface Call extends Sent {
  exchange: Exchange;
  /** The key of the last step whose input went out before it. */
  step: string | undefined;
  /** It goes to the app's own site, or brings data from another. */
  isOwn: boolean;
  /** A write that a step's input asked for, and not a load or a timer. */
  isOrdered: boolean;
  outcome: 'answered' | 'failed' | 'cut off' | 'unanswered';
  endedAt: number;
}

export interface Trace {
  visits: Visit[];
  calls: Call[];
  /** Uncaught ones. */
  errors: { at: number; text: string }[];
  loads: { at: number; url: string; status: number | null }[];
  /** The screen after the last step, before any cleanup. */
  end?: Scene;
  /** Whether all that it sent is in `calls`, as it is not with a WebSocket. */
  isLogWhole: boolean;
  masker: Masker;
}

/** What a replay is compared with: the plain one, or for that one, the last run that passed. */
export interface Reference extends Pick<Trace, 'calls' | 'errors'> {
  name: string;
  /** By the key of a step. */
  addresses: Map<string, string>;
  /** Only the plain replay has its screens. */
  plain?: Trace;
}

/** Gives each title its number among its like, which makes a step's key. */
export function stepKeys(): (title: string) => string {
  const counts = new Map<string, number>();
  return (title) => {
    counts.set(title, (counts.get(title) ?? 0) + 1);
    return `${counts.get(title)} ${title}`;
  };
}

/** Without the query, which often differs by itself. */
export function pathOf(address: string): string {
  const { pathname = '', hash = '' } = URL.parse(address, 'http://app') ?? {};
  return pathname + (/^#!?\//.test(hash) ? hash.replace(/\?.*/, '') : '');
}

export function addressIn(scene: Scene | undefined): string | undefined {
  const fact = scene?.facts.values().find(({ kind }) => kind === 'address');
  return fact && pathOf(fact.says.replace('the address ', ''));
}

export function shows(scene: Scene | undefined, text: string, as: 'text' | 'value'): boolean {
  const spelled = as === 'value' ? JSON.stringify(text).slice(1, -1) : text;
  // "Rel" is not shown by "Releases".
  const whole = new RegExp(`${escapeRegex(spelled)}(?!(?<=\\p{Ll})\\p{Ll})`, 'u');
  return scene?.facts.values().some(({ kind, says }) => kind === as && whole.test(says)) ?? false;
}

/** The last step whose input went out before that moment. An interrupt's start later, and act sooner. */
export function actionBefore<Step extends { inputAt?: number }>(
  { visits }: { visits: Step[] },
  moment: number,
): Step | undefined {
  return visits.reduce<Step | undefined>((last, visit) => {
    const { inputAt = Infinity } = visit;
    return inputAt <= moment && inputAt >= (last?.inputAt ?? 0) && inputAt < Infinity
      ? visit
      : last;
  }, undefined);
}
