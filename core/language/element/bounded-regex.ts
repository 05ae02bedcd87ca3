// A pattern can backtrack for years, and no timer or signal is heard meanwhile.
import { UserError } from '../../base/errors.ts';

const LIMIT_MS = 1000;
const QUICK_STEPS = 1e8;
/** Even a pattern that doubles its steps with each character is quick on so few. */
const ALWAYS_QUICK = 16;
const USUAL_LABEL = 100;

interface Vm {
  Script: new (code: string) => { runInContext(context: object, options: object): unknown };
  createContext(context: object): object;
}

/** Undefined in a page. */
const { process: node } = globalThis as { process?: { getBuiltinModule?(id: 'node:vm'): Vm } };
let runBounded: ((work: () => void, timeout: number) => void) | undefined;

/** The length of text up to which no match can be slow. */
function quickLength(source: string): number {
  const bare = source.replace(/\\[pP]\{[^}]*\}|\\[^]|\[(\\[^]|[^\]\\])*\]/g, 'x');
  if (/\)[*+{]/.test(bare)) return ALWAYS_QUICK;
  const repeats = bare.match(/[*+{]/g)?.length ?? 0;
  return Math.max(ALWAYS_QUICK, QUICK_STEPS ** (1 / (repeats + 1)));
}

/** A page cannot stop a match, so it leaves such a pattern to the runner. */
export function mayRunAway(pattern: string | undefined): boolean {
  return pattern !== undefined && quickLength(pattern) < USUAL_LABEL;
}

/** Its matches throw once they have taken a second without a pause. */
export function boundedRegex(source: string, flags: string, written: string): RegExp {
  const regex = new RegExp(source, flags);
  const [exec, quick] = [regex.exec.bind(regex), quickLength(source)];
  let spent = 0;
  const bounded = (text: string): RegExpExecArray | null => {
    if (text.length <= quick || !(runBounded ??= runnerOf(node?.getBuiltinModule?.('node:vm'))))
      return exec(text);
    if (spent === 0) void Promise.resolve().then(() => (spent = 0));
    let found: RegExpExecArray | null = null;
    const work = (): void => {
      const began = performance.now();
      found = exec(text);
      spent += performance.now() - began;
    };
    try {
      runBounded(work, Math.max(Math.ceil(LIMIT_MS - spent), 1));
    } catch {
      throw new UserError(
        `The pattern /${written}/ was stopped after ${LIMIT_MS / 1000} s, on a text of ${text.length} characters.`,
        'a pattern that can fit a text in only one way: `(\\w+\\s?)+` has too many, and `[\\w\\s]+` has one',
      );
    }
    return found;
  };
  // `test` and a string's methods all call this.
  return Object.defineProperty(regex, 'exec', { value: bounded });
}

function runnerOf(vm: Vm | undefined): typeof runBounded {
  if (!vm) return undefined;
  const [script, context] = [new vm.Script('work()'), vm.createContext({})];
  return (work, timeout) => void script.runInContext(Object.assign(context, { work }), { timeout });
}
