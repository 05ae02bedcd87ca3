// From intent and the graph to steps. Equal inputs give equal steps.
import { isDeepStrictEqual } from 'node:util';
import { wordsOf } from '../../../base/wording.ts';
import type { Check, HttpArgs } from '../steps/fields.ts';
import { unknownName } from '../../../language/steps/schema/fields.ts';
import type { Step } from '../../../language/steps/step.ts';
import { asLiteral } from '../../../language/steps/schema/tokens.ts';
import { Binder, type Rules, type Thing } from './binder.ts';
import { catalogOf, type Catalog } from './catalog.ts';
import { keyOf } from './keys.ts';
import { preparerOf } from './preparer.ts';
import { requestOf, type Values } from './request.ts';
import { absenceOf, namedBy, type Undo, undoOf } from './undo.ts';
import type { Graph, Operation } from '../discover/graph.ts';
import type { Intent, Wish } from './intent.ts';
import { mayFindOne, pathOf, resourceName, verbName } from './naming.ts';
import { needsEvidence, theOne, Unplanned, unsupported, type Outcome } from './outcomes.ts';

const STATUSES = {
  success: /^2/,
  invalid: /^(400|415|422|4xx)$/,
  denied: /^40[134]$/,
  missing: /^4(04|10)$/,
};
const PAGING = /cursor|page|offset|after$|^(skip|start|marker|next.*)$/i;
const SAFE_NAME = /^[A-Za-z_]\w*$/;

export interface PlanRules extends Rules {
  actors: string[];
  /** Each operation has a scenario of its own. */
  isForAll: boolean;
  hasBroker: boolean;
  hasScreen: boolean;
  /** A plugin's steps in place of one that is proposed. */
  lower?: (operation: Operation, proposed: Step) => Step[] | undefined;
}

export function compile({ name, steps: wishes }: Intent, graph: Graph, rules: PlanRules): Outcome {
  try {
    const scenario = new ScenarioCompiler(graph, rules);
    for (const wish of wishes) scenario.add(wish);
    return { name, outcome: 'compiled', steps: scenario.steps.map((step) => ({ ...step })) };
  } catch (error) {
    if (error instanceof Unplanned) return { name, ...error.about };
    throw error;
  }
}

class ScenarioCompiler {
  readonly #graph: Graph;
  readonly #catalog: Catalog;
  readonly #rules: PlanRules;
  readonly #binder: Binder;
  readonly #operationOf = new Map<Step, Operation>();
  readonly #deleted = new Set<Thing | undefined>();
  /** The steps on the screen so far. */
  #walked: object[] = [];

  constructor(graph: Graph, rules: PlanRules) {
    this.#graph = graph;
    this.#rules = rules;
    this.#catalog = catalogOf(graph);
    this.#binder = new Binder(this.#catalog, rules, (one) => {
      const thing = this.#call(one, {});
      // A breach fails that operation's own scenario, and not each that builds on it.
      if (rules.isForAll && one.op) {
        thing.args.contract = false;
        if (/^2/.test(String(thing.args.status)) && !mayFindOne(one)) thing.args.status = '2xx';
      }
      return thing;
    });
  }

  get steps(): Step[] {
    return this.#binder.steps.flatMap((step) => {
      const operation = this.#operationOf.get(step);
      return (operation && this.#rules.lower?.(operation, step)) ?? step;
    });
  }

  add(wish: Wish): void {
    const { operations, elements } = this.#graph;
    const { chosen, actors } = this.#rules;
    const [verb, resource] = [verbName(wish.verb), resourceName(wish.resource)];
    const what = `${wish.verb} ${wish.resource}`;
    if (wish.actor !== undefined && !actors.includes(wish.actor))
      needsEvidence(unknownName('actor', wish.actor, actors), 'api.actors in the config');
    const ofResource = this.#catalog.of(resource);
    const byVerb = ofResource.filter((one) => one.verb === verb);
    // `reserveTray` answers to "reserve tray" as well as to "create tray".
    const isNamedSo = ({ id }: Operation): boolean =>
      resourceName(id) === `${wordsOf(wish.verb).join('-')}-${resource}`;
    const candidates =
      wish.operation === undefined
        ? byVerb.length > 0
          ? byVerb
          : operations.filter(isNamedSo)
        : this.#catalog.withId(wish.operation);
    const operation = theOne(candidates, chosen, what);
    if (operation) return this.#request(operation, wish);
    const element = theOne(
      elements.filter((one) => one.verb === verb && one.resource === resource),
      chosen,
      what,
    );
    if (element) return this.#act(element, wish);
    const known = [...ofResource, ...elements.filter((one) => one.resource === resource)].map(
      (one) => one.verb,
    );
    needsEvidence(
      `No evidence shows how to ${what}.${known.length > 0 ? ` The verbs of ${resource} are: ${[...new Set(known)].join(', ')}.` : ` ${unknownName('resource', resource, [...new Set([...operations, ...elements].map((one) => one.resource))]).slice(0, 300)}`}`,
      '`reins discover` for what is known; --har, --crawl or api.operations to add to it',
    );
  }

  #act(
    { id, steps, landmark, authority }: Graph['elements'][number],
    { expect = 'success', values, actor, fields }: Wish,
  ): void {
    if (!this.#rules.hasScreen) unsupported(`${id} is on a screen, and this target has none.`);
    if (expect !== 'success' || (values ?? actor ?? fields))
      unsupported(`${id} is an element, so its step takes no actor, values, fields or failure.`);
    if (!isDeepStrictEqual(steps.slice(0, this.#walked.length), this.#walked))
      needsEvidence(
        `No recorded way leads from the step before to ${id}.`,
        'a crawl that goes further, or two scenarios',
      );
    const shown: Step[] = landmark ? [{ assert: [{ exists: landmark }] }] : [];
    this.#binder.steps.push(
      ...[...(steps.slice(this.#walked.length) as Step[]), ...shown].map((step) => ({
        ...step,
        from: asLiteral(`${authority}:${id}`),
      })),
    );
    this.#walked = steps;
  }

  #request(operation: Operation, wish: Wish): void {
    const { resource, items } = operation;
    const { things } = this.#binder;
    const namesOne = operation.inputs.some(
      (one) => one.resource === resource && one.name in (wish.values ?? {}),
    );
    if (
      wish.expect === 'missing' &&
      !items &&
      !namesOne &&
      !this.#deleted.has(things.get(resource))
    ) {
      // Only what was there and has been deleted is sure to be missing.
      this.add({ verb: 'create', resource });
      this.add({ verb: 'delete', resource });
    }
    this.#call(operation, wish);
  }

  /** Adds what must come first, unless a step has done it. */
  #prepare(operation: Operation): void {
    const { id, after } = operation;
    const isDone = (one: Operation): boolean =>
      this.#binder.steps.some((step) => this.#operationOf.get(step) === one);
    if (!after && this.#rules.isForAll) {
      // Except for a link it is only a guess, so the scenario can do without it.
      const usual = preparerOf(operation, this.#catalog);
      const thing = usual && !isDone(usual) && this.#binder.attempt(usual);
      if (thing instanceof Unplanned && usual && this.#catalog.isLink(usual)) throw thing;
    }
    for (const name of after ?? []) {
      const [earlier] = this.#catalog.withId(name);
      if (!earlier)
        needsEvidence(
          `${id} comes after ${name}, which is no known operation.`,
          'check api.operations',
        );
      const thing = isDone(earlier) ? undefined : this.#binder.attempt(earlier);
      if (thing instanceof Unplanned) throw thing;
    }
  }

  #call(
    operation: Operation,
    { actor, values: given, expect = 'success', fields }: Partial<Wish>,
  ): Thing {
    const { id, effect, resource, items, blocked, authority, breakable } = operation;
    const binder = this.#binder;
    if (blocked) needsEvidence(`${id} is blocked. ${blocked}`, 'declare it in api.operations');
    if (effect !== 'read' && authority === 'source')
      needsEvidence(`${id} changes data, and only the source speaks of it.`);
    if (!given && /^(success|invalid)$/.test(expect)) this.#prepare(operation);
    const values = binder.valuesFor(operation, given, expect === 'invalid' ? fields : []);
    const isNegative = expect === 'invalid' && !given && !fields;
    if (isNegative && !breakable)
      needsEvidence(
        `No rule of ${id} is known that a request could break.`,
        '`values` that are wrong, or `fields` to leave out',
      );
    const isAbsence = expect === 'missing' && items !== undefined;
    const args: HttpArgs = {
      ...requestOf(operation, values),
      as: actor,
      status: isNegative ? undefined : statusFor(operation, isAbsence ? 'success' : expect),
      contract: undefined,
      save: undefined,
      check: this.#checks(operation, values, expect === 'success' ? fields : [], isAbsence),
    };
    const [thing, earlier] = [{ operation, values, args }, binder.things.get(resource)];
    const step: Step = {
      [isNegative ? 'negative' : 'http']: args,
      from: asLiteral(`${authority}:${id}`),
    };
    if (effect === 'create' || (items && !earlier)) binder.things.set(resource, thing);
    const undo = undoOf(thing, binder, this.#catalog, this.#rules);
    if (undo) args.undo = { ...requestOf(undo.operation, undo.values), as: actor };
    if (undo && !this.#rules.disposable)
      this.#ensureNew(thing, undo, expect === 'denied' ? undefined : actor);
    binder.steps.push(step);
    this.#operationOf.set(step, operation);
    if (expect === 'success') {
      if (effect === 'delete') this.#noteDeleted(operation, earlier);
      this.#awaitEvents(thing);
    } else if (earlier) binder.things.set(resource, earlier);
    else binder.things.delete(resource);
    return thing;
  }

  /** A name that was not made up may be taken, and the undo would then delete what has it. */
  #ensureNew(thing: Thing, undo: Undo, actor: string | undefined): void {
    const { id, method, effect, resource, authority, statuses } = thing.operation;
    const named = effect === 'create' ? namedBy(thing, undo) : undefined;
    if (!named) return;
    const check = absenceOf(named, undo, this.#binder, this.#catalog);
    if (!check) {
      // Its 201 is the server's word that it is new.
      if (method === 'POST' && statuses.includes(201)) return;
      needsEvidence(
        `${id} may replace an existing ${resource}, which its undo would delete.`,
        'api.disposable: true',
      );
    }
    const step: Step = {
      http: { ...check, as: actor, contract: false },
      name: asLiteral(`The ${resource} is not there yet`),
      from: asLiteral(`${authority}:${id}`),
    };
    // The second time, what has the name is the scenario's own.
    const { steps } = this.#binder;
    const isSame = ({ http }: Step): boolean =>
      isDeepStrictEqual({ ...http, as: actor }, step.http);
    if (!steps.some(isSame)) steps.push(step);
  }

  #noteDeleted({ path }: Operation, thing: Thing | undefined): void {
    this.#deleted.add(thing);
    // Servers often refuse to remove a link twice.
    const link = this.#catalog.at('PUT', path);
    const step = this.#binder.steps.findLast((one) => this.#operationOf.get(one) === link);
    if (link && step?.http && this.#catalog.isLink(link)) step.http.undo = undefined;
  }

  #checks(
    operation: Operation,
    values: Values,
    fields: string[] = [],
    isAbsence: boolean,
  ): Check[] | undefined {
    const { id, items, outputs, resource, inputs } = operation;
    const names = outputs.map(({ name }) => name);
    const own = items && (isAbsence || fields.length > 0) ? this.#ownItem(operation) : undefined;
    const checks = fields.map((name): Check => {
      const output = outputs.find((one) => one.name === name);
      if (!output) needsEvidence(`${id}: ${unknownName('field', name, names)}`);
      const given = [...values].find(([input]) => input.name === name && input.in === 'body')?.[1];
      const sent = given ?? (items && !own ? undefined : this.#sentFor(resource, name));
      const at = pathOf(output, own ?? (items ? `${items}[0]` : '$'));
      return sent === undefined ? { at, exists: true } : { at, equals: sent };
    });
    if (!isAbsence) return checks.length > 0 ? checks : undefined;
    if (!own)
      needsEvidence(
        `Nothing says which ${resource} ${id} is to lack.`,
        `a step before it that creates a ${resource} with an id`,
      );
    if (
      inputs.some(({ name }) => PAGING.test(name)) &&
      ![...values.keys()].some(({ required }) => !required)
    )
      needsEvidence(
        `${id} answers in pages, and one page cannot show that a ${resource} is absent.`,
        `\`values\` that narrow it to one page, or "read ${resource}" with expect: missing`,
      );
    return [{ at: own, exists: false }];
  }

  /** The JSONPath, in a list, of what an earlier step created. */
  #ownItem({ items, outputs, resource }: Operation): string | undefined {
    const thing = this.#binder.things.get(resource);
    const key =
      thing?.operation.effect === 'create' && keyOf(thing.operation, { name: 'id' })?.output;
    if (
      !key ||
      !SAFE_NAME.test(key.name) ||
      !outputs.some(({ name, at }) => name === key.name && !at)
    )
      return undefined;
    const token = this.#binder.saved(thing, key);
    return `${items}[?@.${key.name} == ${key.type === 'string' ? `'${token}'` : token}]`;
  }

  /** What the newest step that set this field of the resource sent for it. */
  #sentFor(resource: string, field: string): unknown {
    for (const step of this.#binder.steps.toReversed()) {
      const operation = this.#operationOf.get(step);
      if (operation?.resource !== resource || !/^2/.test(String(step.http?.status))) continue;
      const sent = (step.http?.json as Record<string, unknown> | undefined)?.[field];
      if (sent !== undefined || operation.effect === 'create') return sent;
    }
    return undefined;
  }

  #awaitEvents(thing: Thing): void {
    const { emits, authority, id, outputs } = thing.operation;
    for (const template of this.#rules.hasBroker ? emits : []) {
      const topic = asLiteral(template).replace(/\{([^}]*)\}/g, (_match, name: string) => {
        const given = [...thing.values].find(([input]) => input.name === name)?.[1];
        if (typeof given === 'string' || typeof given === 'number') return String(given);
        const output = outputs.find((one) => one.name === name);
        return output ? this.#binder.saved(thing, output) : '+';
      });
      this.#binder.steps.push({
        wait: { until: { message: { topic } } },
        from: asLiteral(`${authority}:${id}`),
      });
    }
  }
}

function statusFor(operation: Operation, expect: keyof typeof STATUSES): HttpArgs['status'] {
  const { id, statuses } = operation;
  // No later step may act on one that was there.
  if (expect === 'success' && mayFindOne(operation)) return 201;
  const isRedirect = expect === 'success' && !statuses.some((one) => /^2/.test(String(one)));
  const fitting = statuses.filter((one) =>
    (isRedirect ? /^30[12378]/ : STATUSES[expect]).test(String(one)),
  );
  if (fitting.length === 0)
    needsEvidence(
      `No status of ${id} is known for "${expect}".`,
      'add it to the contract, to `statuses` in api.operations, or record it for --har',
    );
  return fitting.length === 1 ? fitting[0] : fitting;
}
