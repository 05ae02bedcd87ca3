// Every call that the renderer can make. A refusal rejects with an ORPCError whose message is for
// the user, and whose `data.remedy`, if any, says what to try.
import { eventIterator, oc, type } from '@orpc/contract';
import { z } from 'zod';
import { ai } from '../../features/ai/studio/calls.ts';
import { apiTests } from '../../features/api/studio/calls.ts';
import { conversions } from '../../features/convert/studio/calls.ts';
import { accessForm } from '../../services/studio/calls/access.ts';
import { deviceName, devices } from '../../services/studio/calls/devices.ts';
import { runs } from '../../services/studio/calls/runs.ts';
import { suite } from '../../services/studio/calls/suite.ts';
import { lab } from '../../features/lab/studio/calls.ts';
import type { StudioEvent } from '../../services/studio/calls/state.ts';
import { recordCalls } from '../../features/record/studio/calls.ts';
import { agent } from '../../features/agent/studio/calls.ts';

const index = z.int().min(0);

const targetForm = z.object({
  name: z.string(),
  platform: z.enum(['web', 'android', 'ios', 'api', 'fake']).default('web'),
  appId: z.string().default(''),
  appPath: z.string().default(''),
  url: z.string(),
  serverCommand: z.string(),
  idAttribute: z.string(),
  screen: z.string(),
  access: accessForm.optional(),
});

/** A web app's address, or an app on a device. */
const subject = z.union([
  z.object({ url: z.string() }),
  z.object({ device: deviceName, appId: z.string() }),
]);

export const studioCalls = {
  events: oc.output(eventIterator(type<StudioEvent>())),

  project: {
    open: oc.input(z.object({ directory: z.string() })),
    openDemo: oc,
    /** The system's folder dialog, in Electron only. Null when it is cancelled. */
    chooseFolder: oc.output(type<string | null>()),
    /** Where a recording of this app would be kept: the open project if it fits, else a new folder. */
    folderFor: oc.input(subject).output(type<string>()),
    /** Adds the target, or changes the one of that name, and uses it. */
    saveTarget: oc.input(targetForm),
    useTarget: oc.input(z.object({ name: z.string() })),
  },

  flow: {
    /**
     * Opens the app afresh and records a new flow. It rejects, leaving everything as it was, when
     * the app, a browser or the device is out of reach.
     */
    create: oc.input(
      subject.and(z.object({ directory: z.string().optional(), access: accessForm.optional() })),
    ),
    /** Unsaved edits of the flow that was open stay as a draft. */
    open: oc.input(z.object({ file: z.string() })),
    close: oc,
    useScenario: oc.input(z.object({ position: index })),
    /** A new flow takes its scenario name and its file name from `name`. */
    save: oc
      .input(z.object({ name: z.string().optional() }))
      .output(type<{ file: string; path: string }>()),
  },

  drafts: {
    restore: oc.input(z.object({ id: z.string() })),
    discard: oc.input(z.object({ id: z.string() })),
  },

  app: {
    /** Opens the app afresh. After a loss while recording, it replays the steps so far and records on. */
    connect: oc,
  },

  playback: {
    /**
     * Runs steps `from` up to but not including `to`. From 0 it starts a fresh browser; otherwise
     * it goes on in the live one, as `goesOn` does from where the last run ended. The whole flow is stored as a run. Returns once it has started.
     */
    run: oc.input(
      z.object({ from: index, to: index, goesOn: z.boolean(), isOneStep: z.boolean() }).partial(),
    ),
    /** Stops after the step that is running. */
    pause: oc,
    stop: oc,
  },

  dump: {
    /** Shows a saved hierarchy, as the state's `dump`. */
    open: oc.input(z.union([z.object({ path: z.string() }), z.object({ file: z.file() })])),
    close: oc,
  },

  prompt: {
    answer: oc.input(
      z.object({
        answer: z.enum(['replay', 'stay', 'cleanup', 'provide', 'mine', 'theirs', 'cancel']),
        values: z.record(z.string(), z.string()).optional(),
        files: z.array(z.file()).optional(),
      }),
    ),
  },

  secrets: {
    /** Moves a value that is held in memory to the OS keychain. */
    remember: oc.input(z.object({ name: z.string() })),
  },

  export: {
    workflow: oc
      .input(z.object({ provider: z.enum(['github', 'gitlab']) }))
      .output(
        type<{ file: string; text: string; secrets: string[]; notes: string[]; exists: boolean }>(),
      ),
    /** Writes it into the project. It overwrites nothing. */
    writeWorkflow: oc
      .input(z.object({ provider: z.enum(['github', 'gitlab']) }))
      .output(type<{ path: string }>()),
  },

  team: {
    /** In Electron, it opens the server's pages in a window of their own. */
    open: oc.input(z.object({ address: z.string() })).output(type<{ url: string }>()),
  },

  devices,
  runs,
  suite,

  ...recordCalls,
  agent,
  ai,
  apiTests,
  conversions,
  lab,
};

export type AppName = z.output<typeof subject>;
