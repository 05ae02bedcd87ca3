// The calls that record, inspect and edit a flow.
import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { Snapshot, UiElement } from '../../../language/element/element.ts';
import type { IdHealth } from '../../../language/element/ranking/id-health.ts';
import { MODIFIERS } from '../../../language/steps/app.ts';
import { BUTTONS, ORIENTATIONS } from '../../../language/steps/device-control.ts';
import { selector } from '../../../language/steps/schema/selector-schema.ts';
import { step } from '../../../language/steps/step.ts';
import type { ElementDetails, Offer, OpenPicker } from './inspection.ts';

const index = z.int().min(0);
/** In the app's viewport, in CSS pixels. */
const point = z.object({ x: z.number(), y: z.number() });

const mirrorInput = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('pointer'),
    phase: z.enum(['move', 'down', 'up']),
    point,
    /** On a move, the button that is held. */
    button: z.enum(['left', 'middle', 'right']).optional(),
    /** The event's `detail`: 2 on the second press of a double click. */
    clicks: index.optional(),
    modifiers: z.array(z.enum(MODIFIERS)).optional(),
    /** The event's `timeStamp`, which tells a long press. */
    time: z.number().optional(),
  }),
  z.object({
    kind: z.literal('wheel'),
    point,
    by: point,
    modifiers: z.array(z.enum(MODIFIERS)).optional(),
  }),
  /** A key that types nothing, or a chord: `Enter`, `Shift+Tab`, `ControlOrMeta+A`. */
  z.object({ kind: z.literal('press'), keys: z.string() }),
  /** `type` is a key's character, `insert` a paste or finished IME text, `compose` unfinished IME text. */
  z.object({ kind: z.enum(['type', 'insert', 'compose']), text: z.string() }),
  /** These two answer an `OpenPicker`. */
  z.object({ kind: z.literal('choose'), ref: z.string(), positions: z.array(index) }),
  z.object({ kind: z.literal('setValue'), ref: z.string(), value: z.string() }),
  z.object({ kind: z.literal('switchTab'), id: index }),
  z.object({ kind: z.literal('navigate'), address: z.string() }),
  z.object({ kind: z.literal('openUrl'), address: z.string() }),
  z.object({ kind: z.literal('setOrientation'), orientation: z.enum(ORIENTATIONS) }),
  z.object({ kind: z.literal('pressButton'), button: z.enum(BUTTONS) }),
  z.object({ kind: z.enum(['back', 'forward', 'reload', 'closeTab', 'relaunch']) }),
]);

const path = z.array(z.union([z.string(), index])).min(1);
const list = path.optional();

const edit = z.discriminatedUnion('op', [
  z.object({ op: z.enum(['insert', 'replace']), list, index, step, typed: z.string().optional() }),
  z.object({ op: z.literal('append'), list: path, entry: z.record(z.string(), z.unknown()) }),
  z.object({ op: z.enum(['remove', 'duplicate']), list, index }),
  z.object({ op: z.literal('move'), list, index, to: index }),
  z.object({
    op: z.literal('moveTo'),
    list,
    index,
    last: index,
    into: z.enum(['setup', 'steps', 'cleanup']),
  }),
  z.object({ op: z.literal('set'), path, value: z.unknown().optional() }),
  z.object({ op: z.literal('addColumn'), name: z.string().trim(), value: z.string() }),
  z.object({ op: z.literal('removeColumn'), name: z.string() }),
  z.object({ op: z.literal('rename'), name: z.string().trim().min(1) }),
]);

/** A step that enters text, and the other places of that text that change with it. */
const valueChoice = z.object({ list: path, index, also: z.array(path) });

const name = z.string().trim().min(1);
const signIn = z.union([
  z.object({ component: name, with: z.record(z.string(), z.string()).optional() }),
  z.object({ manual: name }),
]);

export const recordCalls = {
  editing: {
    /** From the YAML editor. Refused while recording or running. */
    setText: oc.input(z.object({ text: z.string() })).output(type<{ revision: number }>()),
    edit: oc.input(edit).output(type<{ revision: number }>()),
    /**
     * Adds an offered step: where the recorder stands, else after `after`, else at the end. While
     * recording, an action is also carried out.
     */
    add: oc.input(z.object({ step, after: index.optional() })),
    /** From a cell of the table of rows. Keys that follow each other closely are undone together. */
    setCell: oc.input(z.object({ index, name: z.string(), value: z.string() })),
    /** Gives the step's text a part that differs in each run. */
    makeUnique: oc.input(valueChoice),
    toDataColumn: oc.input(valueChoice.extend({ column: z.string() })),
    /** Writes the component's file. With `signsIn` the flow starts from it, in place of a `use` step. */
    extractComponent: oc.input(
      z.object({ name, list, first: index, last: index, signsIn: z.boolean() }),
    ),
    /** Stores the picture of the element that is in the mirror, and gives the baseline's name. */
    takeBaseline: oc.input(z.object({ element: selector })).output(type<string>()),
    /** Those that the flow could start signed in from. */
    components: oc.output(type<{ name: string; params: string[] }[]>()),
    undo: oc,
    redo: oc,
    /** Drops unsaved edits; undo brings them back. */
    revert: oc,
  },

  mirror: {
    /** Waits for a picture newer than `after`. Null after a while without one; ask again. */
    frame: oc
      .input(z.object({ after: index }))
      .output(type<{ sequence: number; picture: Blob } | null>()),
    /** Send one batch at a time, to keep the order. Ignored while a run or a freeze holds the app. */
    input: oc
      .input(z.object({ events: z.array(mirrorInput) }))
      .output(type<{ cursor?: string; picker?: OpenPicker }>()),
    /** Files from the desktop, let go at that point. */
    drop: oc.input(z.object({ point, files: z.array(z.file()).min(1) })),
  },

  recorder: {
    /** Records so that the first new step gets index `at` (default: the end), replaying up to there if needed. */
    start: oc.input(
      z.object({ at: index, into: z.enum(['setup', 'cleanup']), inWindow: z.boolean() }).partial(),
    ),
    /** Shows that entry of the scenario's `targets`, or with no name the run's own. A recording goes on there. */
    switchTo: oc.input(z.object({ party: name.optional() })),
    /** Adds an entry to the scenario's `targets`, and switches to it. */
    addParty: oc.input(z.object({ name, target: name.optional(), session: signIn.optional() })),
    /** Makes the flow start signed in, and records on. `manual` keeps the mirror's present sign-in under that name. */
    startSignedIn: oc.input(signIn),
    /** Assertions on what the last recorded step changed. */
    suggestions: oc.output(type<Offer[]>()),
    /** Stops, then verifies by a replay from clean state, which may first raise a prompt. */
    stop: oc,
    /** Verifies again, and asks whether each try may send the recording's writes. */
    retry: oc,
    /** Adds the checks that verifying suggested. */
    acceptChecks: oc,
  },

  /** These answer for the live screen, or for the frozen one while there is one. */
  inspector: {
    snapshot: oc.output(type<Snapshot>()),
    /** The elements at a point, topmost first. It sends no input. */
    pick: oc
      .input(z.object({ point, most: z.int().min(1).optional() }))
      .output(type<UiElement[]>()),
    /** Null when the element is gone. */
    details: oc.input(z.object({ ref: z.string() })).output(type<ElementDetails | null>()),
    /** Takes a selector as YAML, with or without braces, or as CSS. Rejects when it is not one. */
    find: oc.input(z.object({ selector: z.string() })).output(type<UiElement[]>()),
    /** Whether the live app is on an offer's `page`, has settled, and has no match for the selector. */
    isGone: oc.input(z.object({ selector: z.string(), page: z.string() })).output(type<boolean>()),
    /** The doctor's verdict on the screen's ids. */
    health: oc.output(type<IdHealth>()),
    /** Assertions on the page as a whole: its URL and its title. */
    pageOffers: oc.output(type<ElementDetails['offers']>()),
    freeze: oc.input(z.object({ frozen: z.boolean() })),
  },
};

export type MirrorInput = z.output<typeof mirrorInput>;
export type SignInChoice = z.output<typeof signIn>;
