// A flow of Maestro. Its sub-flows become components, whose params are the variables that they use.
import path from 'node:path';
import { UserError } from '../../../../base/errors.ts';
import { credentialWord } from '../../../../language/element/credential.ts';
import { inlineYaml } from '../../../../language/element/inline-yaml.ts';
import { isMap } from '../../../../language/steps/schema/fields.ts';
import { asLiteral } from '../../../../language/steps/schema/tokens.ts';
import {
  addressIn,
  type Draft,
  type Entry,
  giveUp,
  lost,
  readPositions,
  type Setting,
  siteOf,
  type Source,
} from '../conversion.ts';
import type { Ledger } from '../ledger.ts';
import { convertCommand, copies, textsOf } from './commands.ts';
import { lossesOf, patternLosses } from './losses.ts';
import { withPageIds } from './page-ids.ts';
import { permissionsOf } from './permissions.ts';
import {
  absence,
  type Args,
  argsOf,
  conditionOf,
  guarded,
  isTrue,
  type Scope,
  textOf,
  visibility,
} from './words.ts';

const HEADER = ['appId', 'url', 'name', 'tags', 'env', 'onFlowStart', 'onFlowComplete'];

interface Flow {
  file: string;
  head: Args;
  commands: unknown[];
  positions: ReturnType<typeof readPositions>;
}

/** Undefined if the text is no flow. */
export function readFlow(source: Source): Flow | undefined {
  const positions = readPositions(source);
  if (!/^\s*["']?(appId|url)["']?\s*:/m.test(source.text)) return undefined;
  if (positions.fault) throw positions.fault;
  const [head, commands] = positions.values;
  if (!isMap(head) || !('appId' in head || 'url' in head)) return undefined;
  if (!Array.isArray(commands) || commands.length === 0)
    throw new UserError(`${source.file} is cut short: no commands follow its header and \`---\`.`);
  if (positions.values.slice(2).some(Boolean))
    throw new UserError(`${source.file} has more than a header and one list of commands.`);
  return { file: source.file, head, commands, positions };
}

function opened(command: unknown): [name: string, written: unknown] {
  return typeof command === 'string'
    ? [command, '']
    : (Object.entries(isMap(command) ? command : {})[0] ?? ['', '']);
}

const within =
  (outer: Scope, values: Record<string, string>): Scope =>
  (name) =>
    Object.hasOwn(values, name) ? values[name] : outer(name);

class Reader {
  readonly components: NonNullable<Draft['components']> = {};
  readonly preconditions: Args = {};
  readonly permissions: Record<string, string> = {};
  readonly #ledger: Ledger;
  readonly #setting: Setting;
  readonly #root: Flow;
  readonly #callers: string[];
  readonly #site: string | undefined;
  /** Until then, what a launch asks for is the scenario's own start. */
  #hasActed = false;

  constructor(root: Flow, ledger: Ledger, setting: Setting) {
    [this.#root, this.#ledger, this.#setting] = [root, ledger, setting];
    this.#callers = [path.resolve(root.file)];
    this.#site = siteOf([String(root.head.url)], setting.target);
  }

  noteHeader({ head, positions }: Flow): void {
    for (const key of Object.keys(head).filter((one) => !HEADER.includes(one)))
      this.#ledger.lose(positions.at(0, [key]), key, `\`${key}\` of the header is left out.`);
    for (const reason of patternLosses(head.env))
      this.#ledger.lose(positions.at(0, ['env']), 'env', reason);
  }

  hook(flow: Flow, key: string, scope: Scope): Entry[] {
    return this.list(flow, 0, [key], flow.head[key], scope);
  }

  list(
    flow: Flow,
    document: number,
    at: (string | number)[],
    commands: unknown,
    scope: Scope,
  ): Entry[] {
    const all: unknown[] = Array.isArray(commands) ? commands : [];
    return all.flatMap((command, index) => {
      const [[name, given], here] = [opened(command), [...at, index]];
      const inner = (inside: unknown, innerScope: Scope): Entry[] =>
        this.list(flow, document, [...here, name, 'commands'], inside, innerScope);
      return this.#ledger.convert(
        flow.positions.at(document, here),
        `${document} ${here.join()}`,
        inlineYaml(command),
        () => {
          if (isMap(command) && Object.keys(command).length > 1)
            giveUp('It holds several commands: check its indentation.');
          const isWeb = 'url' in this.#root.head;
          const written = isWeb ? withPageIds(given) : given;
          const { label } = argsOf(written, '');
          const remark = [
            ...(typeof label === 'string' ? [label] : []),
            ...[...lossesOf(name, written), ...patternLosses(argsOf(written, '').env)].map(lost),
          ];
          if (/visible/i.test(inlineYaml(command).replace('scrollUntilVisible', '')))
            this.#noteWhatShows(isWeb);
          if (['runFlow', 'retry', 'repeat'].includes(name))
            return [...remark, ...this.#block(name, argsOf(written, 'file'), flow, scope, inner)];
          if (['launchApp', 'stopApp', 'killApp', 'clearState', 'setPermissions'].includes(name))
            return [
              ...remark,
              ...this.#lifecycle(name, argsOf(written, 'appId'), scope, opened(all[index + 1])[0]),
            ];
          const entries = [
            convertCommand(name, written, { scope, isWeb, site: this.#site }),
          ].flat();
          this.#hasActed ||= entries.some(
            (one) => isMap(one) && !one.capture && !one.clearKeychain && !one.lost,
          );
          return [...remark, ...entries];
        },
      );
    });
  }

  /** Where Maestro and Reins differ on what is visible. */
  #noteWhatShows(isWeb: boolean): void {
    const key = isWeb ? 'url' : 'appId';
    const lose = (reason: string): void =>
      this.#ledger.lose(this.#root.positions.at(0, [key]), key, reason);
    if (isWeb) lose('On a page, an element that is scrolled out of view counts as visible.');
    if (this.#setting.target?.platform !== 'android')
      lose('Except on Android, a text is not looked for in what a field holds. `value` does that.');
  }

  #lifecycle(name: string, args: Args, scope: Scope, next: string): Entry[] {
    const {
      appId = this.#root.head.appId,
      clearState,
      clearKeychain,
      stopApp = 'true',
      permissions,
    } = args;
    const isOurs =
      appId === this.#root.head.appId ||
      /^\$\{\w+\}$/.test(String(appId)) ||
      'url' in this.#root.head;
    if (!isOurs) giveUp('A scenario drives one app.');
    const erases = name === 'clearState' || isTrue(clearState);
    const env = isMap(args.arguments) ? textsOf(args.arguments, scope) : undefined;
    const { target } = this.#setting;
    const keychain = !isTrue(clearKeychain)
      ? []
      : target
        ? [{ clearKeychain: {} }].filter(() => target.platform === 'ios')
        : [lost('`clearKeychain` needs an iOS target. Import it in a project, with --target.')];
    const opening = name === 'launchApp' ? this.#opening(args, scope) : [];
    if (this.#hasActed) {
      if (erases || permissions)
        giveUp("The app's data and permissions are set only as a scenario starts: split it here.");
      if (name === 'launchApp')
        return [
          ...keychain,
          isTrue(stopApp)
            ? { relaunch: { env } }
            : giveUp('Only iOS has a step for that: `foreground`.'),
          ...opening,
        ];
      return next === 'launchApp'
        ? []
        : next === ''
          ? [`${name}: the app ends with the scenario.`]
          : giveUp('A scenario keeps its app running.');
    }
    Object.assign(this.preconditions, erases && { erase: true }, env && { launchEnv: env });
    if (env && JSON.stringify(env).includes('${params.'))
      giveUp("A launch's arguments cannot come from a sub-flow's variables.");
    // Maestro grants all at a launch, unless it is told otherwise.
    const grantsAll = name === 'launchApp' && permissions === undefined;
    const given = permissionsOf(grantsAll ? { all: 'allow' } : textsOf(permissions, scope), target);
    const isDevice = !('url' in this.#root.head) && target?.platform !== 'web';
    if (isDevice) Object.assign(this.permissions, given.permissions);
    const ignored =
      permissions === undefined ? [] : [lost('A scenario sets no permission of a page.')];
    return [
      `${name}: a scenario starts its app, as its preconditions say.`,
      ...(isDevice ? given.losses : ignored),
      ...keychain,
      ...opening,
    ];
  }

  /** The way to a web flow's own page, where the target opens another. */
  #opening(args: Args, scope: Scope): Entry[] {
    if (!('url' in this.#root.head)) return [];
    const url = textOf(args.url ?? args.appId ?? this.#root.head.url, scope);
    const [address, start] = [
      addressIn(url, this.#site),
      URL.parse(this.#setting.target?.url ?? ''),
    ];
    const isStart = address === (start ? start.href.slice(start.origin.length) : '/');
    return isStart ? [] : [{ navigate: address }];
  }

  #block(
    name: string,
    args: Args,
    flow: Flow,
    scope: Scope,
    inner: (commands: unknown, scope: Scope) => Entry[],
  ): Entry[] {
    const { file, commands, env, times, when = args.while } = args;
    const { platform, visible, notVisible, true: script } = argsOf(when, 'visible');
    if (name === 'repeat' && times === undefined)
      giveUp('A scenario has no open-ended loop. Give it `times`.');
    if (platform !== undefined) {
      const own =
        this.#setting.target?.platform ??
        giveUp('It depends on the platform. Import it in a project, with --target.');
      if (textOf(platform, scope).toLowerCase() !== own)
        return [
          `Left out, as it is for ${textOf(platform, scope)}: ${inlineYaml({ [name]: args })}`,
        ];
    }
    const conditions = [
      ...(script === undefined ? [] : [conditionOf(script, scope)]),
      ...(visible === undefined ? [] : visibility(visible, scope)),
      ...(notVisible === undefined ? [] : [absence(notVisible, scope)]),
    ];
    this.#hasActed ||= conditions.length > 0;
    const given = within(scope, textsOf(env, scope));
    const steps =
      file === undefined
        ? inner(commands, given)
        : [this.#use(path.resolve(path.dirname(flow.file), textOf(file, scope)), given)];
    const entries = guarded(conditions, steps);
    if (name === 'repeat') return copies(times, scope, entries);
    return name === 'retry'
      ? [
          lost('`retry`: these run once. `reins run --retries` repeats a whole scenario.'),
          ...entries,
        ]
      : entries;
  }

  #use(file: string, given: Scope): Entry {
    if (this.#callers.includes(file)) giveUp('The flows run each other in a circle.');
    const flow = this.#load(file);
    this.noteHeader(flow);
    if (flow.head.onFlowComplete)
      this.#ledger.lose(
        flow.positions.at(0, ['onFlowComplete']),
        'onFlowComplete',
        `The \`onFlowComplete\` of ${path.basename(file)} runs only if its commands pass.`,
      );
    const values: Record<string, string> = {};
    const params: Scope = (name) => {
      const value = given(name);
      if (value !== undefined) values[name] = value;
      return value === undefined ? undefined : `\${params.${name}}`;
    };
    const scope = within(params, textsOf(flow.head.env, params));
    this.#callers.push(file);
    const steps = [
      ...this.hook(flow, 'onFlowStart', scope),
      ...this.list(flow, 1, [], flow.commands, scope),
      ...this.hook(flow, 'onFlowComplete', scope),
    ];
    this.#callers.pop();
    const component = {
      params: Object.keys(values).length > 0 ? Object.keys(values) : undefined,
      steps,
    };
    const stem = path.parse(file).name.replace(/[.$]/g, '-');
    let name = stem;
    // A sub-flow converts another way where other variables are defined.
    for (
      let count = 2;
      Object.hasOwn(this.components, name) &&
      JSON.stringify(this.components[name]) !== JSON.stringify(component);
      count++
    )
      name = `${stem}-${count}`;
    this.components[name] = component;
    return { use: { component: name, with: component.params && values } };
  }

  #load(file: string): Flow {
    try {
      return (
        readFlow({ file, text: this.#setting.read(file) }) ??
        giveUp(`${path.basename(file)} is no flow.`)
      );
    } catch (error) {
      if (error instanceof UserError)
        giveUp(error.message.replaceAll(path.dirname(file) + path.sep, ''));
      throw error;
    }
  }
}

export function fromMaestro(flow: Flow, ledger: Ledger, setting: Setting): Draft {
  const { name, tags, appId, url, env } = flow.head;
  const reader = new Reader(flow, ledger, setting);
  reader.noteHeader(flow);
  const row: Record<string, string> = {};
  const values: Record<string, string> = {};
  const scope = within(() => undefined, values);
  const faults = Object.entries(isMap(env) ? env : {}).flatMap(([key, written]) =>
    ledger.convert(
      flow.positions.at(0, ['env', key]),
      `env ${key}`,
      inlineYaml({ env: { [key]: written } }),
      () => {
        const text = textOf(written, scope);
        // A row's cells stand in the names of its runs.
        const isCell = !credentialWord(key) && !text.includes('${');
        if (isCell) row[key] = text;
        values[key] = isCell ? `\${row.${key}}` : text;
        return [];
      },
    ),
  );
  const setup = reader.hook(flow, 'onFlowStart', scope);
  const steps = [...faults, ...reader.list(flow, 1, [], flow.commands, scope)];
  const cleanup = reader.hook(flow, 'onFlowComplete', scope);
  const filled = <Map extends object>(map: Map | undefined): Map | undefined =>
    Object.keys(map ?? {}).length > 0 ? map : undefined;
  const scenario = {
    name: asLiteral((typeof name === 'string' && name.trim()) || path.parse(flow.file).name),
    tags: filled(
      asLiteral([tags ?? []].flat().filter((tag) => typeof tag === 'string' && tag.trim())),
    ),
    data: filled(row) && [row],
    preconditions: filled(reader.preconditions),
    permissions: filled(reader.permissions),
    setup: filled(setup),
    steps,
    cleanup: filled(cleanup) && [{ on: 'always' as const, steps: cleanup }],
  };
  return {
    format: 'a Maestro flow',
    url: typeof url === 'string' ? url : undefined,
    appId: typeof appId === 'string' ? appId : undefined,
    components: reader.components,
    scenarios: [scenario],
  };
}
