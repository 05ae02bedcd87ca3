// The answers that come as messages, over a WebSocket or a stream, and not with a response.
import type { Page, WebSocket } from 'playwright';
import { LONGEST_PAUSE_MS } from '../../../../native/page/work-channel.ts';
import type { Activity, QuietPurpose } from '../../../language/steps/app.ts';
import type { PageGroup } from '../page-group.ts';
import { CAUSE_MS } from './open-requests.ts';

/** Engine.IO's is one digit, and STOMP's a line break. */
const HEARTBEAT = /^\d?\s*$|^.{0,60}?\b(p[io]ng|heart-?beat|keep-?alive)\b.{0,60}$/i;
/** A message that comes this often with nothing to cause it runs by itself. */
const REPEATS = 3;
const KINDS_KEPT = 200;

interface Line {
  url: string;
  askedAt: number | undefined;
  /** When each kind of message came since then. One that has come twice is a feed, and has no time. */
  heard: Map<string, number | undefined>;
  /** An action has asked, and not the page's load. */
  isOfAction: boolean;
  /** How many questions it has sent since the last input. */
  rounds: number;
  /** It has let a question go unanswered for a whole timeout. */
  isOneWay: boolean;
  sent: Map<string, number>;
  unasked: Map<string, number>;
}

export class AwaitedMessages {
  /** Grows with each new socket, and each message that asks for an answer. */
  changes = 0;
  readonly #lines = new Set<Line>();
  #inputAt = -Infinity;
  #isAfterLoad = true;
  #accepted: { name: string; at: number } | undefined;

  constructor(context: PageGroup) {
    context.on('page', (page) => this.#watch(page));
    context.on('response', (response) => {
      if (response.status() !== 202 || this.#isAfterLoad || this.#accepted) return;
      this.#accepted = { name: response.url(), at: performance.now() };
    });
  }

  noteInput(kind: 'action' | 'load'): void {
    this.#inputAt = performance.now();
    this.#isAfterLoad = kind === 'load';
    this.#accepted = undefined;
    for (const line of this.#lines) {
      line.rounds = 0;

      for (const [shape, count] of line.sent) if (count < REPEATS) line.sent.delete(shape);
    }
  }

  /** `patience` is in seconds. */
  activity(purpose: QuietPurpose, patience: number): Activity {
    const activity: Activity = { open: [], overdue: [] };
    if (purpose !== 'judge' && purpose !== 'finish') return activity;
    const [now, isJudged] = [performance.now(), purpose === 'judge'];
    for (const line of this.#lines) {
      if (line.askedAt === undefined || (!isJudged && line.rounds === 0)) continue;
      const name = `The answer on ${line.url}`;
      const isOfAction = isJudged && line.isOfAction;
      const answeredAt = Math.min(...line.heard.values().filter((at) => at !== undefined));
      // What comes first may only be a receipt, or the first tick of a feed.
      const isAnswered = isOfAction ? now - answeredAt >= LONGEST_PAUSE_MS : line.heard.size > 0;
      const isPatient = isOfAction && !line.isOneWay;
      const isOverdue =
        now - line.askedAt >= Math.min(patience * 1000, isPatient ? Infinity : LONGEST_PAUSE_MS);
      if (!isAnswered && !isOverdue) activity.open.push(name);
      else if (isJudged) line.askedAt = undefined;
      if (isOverdue && isPatient && answeredAt === Infinity) {
        line.isOneWay = true;
        activity.overdue.push(name);
      }
    }
    if (isJudged && this.#accepted && now - this.#accepted.at < LONGEST_PAUSE_MS)
      activity.open.push(`The work that ${this.#accepted.name} accepted`);
    return activity;
  }

  #watch(page: Page): void {
    const own = new Set<Line>();
    page.on('websocket', (socket) => own.add(this.#follow(socket)));
    page.on('close', () => own.forEach((line) => this.#lines.delete(line)));
  }

  #follow(socket: WebSocket): Line {
    const line: Line = {
      url: socket.url().replace(/\?.*/s, ''),
      // A server may speak first, with what the page is to show.
      askedAt: performance.now(),
      heard: new Map(),
      isOfAction: false,
      rounds: 0,
      isOneWay: false,
      sent: new Map(),
      unasked: new Map(),
    };
    this.#lines.add(line);
    this.changes++;
    socket.on('framesent', ({ payload }) => {
      const shape = shapeOf(payload);
      if (shape === undefined || line.rounds >= REPEATS) return;
      const isCaused = performance.now() - this.#inputAt < CAUSE_MS;
      if (countIn(line.sent, shape) > 1 && !isCaused) return;
      line.isOfAction = !this.#isAfterLoad;
      if (line.isOfAction) line.rounds++;
      line.askedAt = performance.now();
      line.heard.clear();
      this.changes++;
    });
    socket.on('framereceived', ({ payload }) => {
      const shape = shapeOf(payload);
      if (shape === undefined) return;
      const isAwaited = line.askedAt !== undefined && (line.isOfAction || line.heard.size === 0);
      if (!isAwaited) countIn(line.unasked, shape);
      else if ((line.unasked.get(shape) ?? 0) < REPEATS && line.heard.size < KINDS_KEPT)
        line.heard.set(shape, line.heard.has(shape) ? undefined : performance.now());
    });
    socket.on('close', () => this.#lines.delete(line));
    return line;
  }
}

/** Equal for messages that differ only in figures. A heartbeat has none. */
function shapeOf(payload: string | Buffer): string | undefined {
  if (typeof payload !== 'string') return `${payload.length} bytes`;
  const start = payload.slice(0, 200);
  return HEARTBEAT.test(start) ? undefined : start.replace(/\d+/g, '#');
}

function countIn(counts: Map<string, number>, shape: string): number {
  const count = (counts.get(shape) ?? 0) + 1;
  if (count > 1 || counts.size < KINDS_KEPT) counts.set(shape, count);
  return count;
}
