export interface Command {
  id: string;
  title: string;
  menu: 'File' | 'Edit' | 'Record' | 'Run' | 'View';
  /** In Electron's accelerator spelling. */
  shortcut?: string;
  /** Who keeps the shortcut for their own use while they have the focus. `text` includes the app. */
  yieldsTo?: 'app' | 'text';
  /** Keys that work in the step list alone. As a menu's accelerator they would fire anywhere. */
  stepKeys?: string;
}

/** The one list behind native menus, the palette and shortcuts. */
// prettier-ignore
export const COMMANDS = [
  { id: 'flow.new', title: 'New recording…', menu: 'File', shortcut: 'CmdOrCtrl+N', yieldsTo: 'app' },
  { id: 'project.open', title: 'Open folder…', menu: 'File', shortcut: 'CmdOrCtrl+O', yieldsTo: 'app' },
  { id: 'project.demo', title: 'Open the demo', menu: 'File' },
  { id: 'flow.save', title: 'Save', menu: 'File', shortcut: 'CmdOrCtrl+S', yieldsTo: 'app' },
  { id: 'flow.revert', title: 'Revert to saved', menu: 'File' },
  { id: 'flow.export', title: 'Export…', menu: 'File', shortcut: 'CmdOrCtrl+E', yieldsTo: 'app' },
  { id: 'team.open', title: 'Connect to a team server…', menu: 'File' },
  { id: 'flow.import', title: 'Import tests…', menu: 'File' },
  { id: 'runs.import', title: 'Import a run…', menu: 'File' },
  { id: 'inspect.dump', title: 'Inspect a saved hierarchy…', menu: 'File' },
  { id: 'target.edit', title: 'Edit target…', menu: 'File' },
  { id: 'target.add', title: 'Add target…', menu: 'File' },
  { id: 'ai.settings', title: 'Model settings…', menu: 'File' },

  { id: 'edit.undo', title: 'Undo', menu: 'Edit', shortcut: 'CmdOrCtrl+Z', yieldsTo: 'text' },
  { id: 'edit.redo', title: 'Redo', menu: 'Edit', shortcut: 'CmdOrCtrl+Shift+Z', yieldsTo: 'text' },
  { id: 'flow.rename', title: 'Rename scenario…', menu: 'Edit' },
  { id: 'step.add', title: 'Add a step', menu: 'Edit' },
  { id: 'step.edit', title: 'Edit step', menu: 'Edit', stepKeys: 'Enter' },
  { id: 'step.repick', title: 'Pick another target', menu: 'Edit' },
  { id: 'step.duplicate', title: 'Duplicate step', menu: 'Edit', stepKeys: 'CmdOrCtrl+D' },
  { id: 'step.moveUp', title: 'Move step up', menu: 'Edit', stepKeys: 'Alt+Up' },
  { id: 'step.moveDown', title: 'Move step down', menu: 'Edit', stepKeys: 'Alt+Down' },
  { id: 'step.toSetup', title: 'Move to setup', menu: 'Edit' },
  { id: 'step.toSteps', title: 'Move to steps', menu: 'Edit' },
  { id: 'step.toCleanup', title: 'Move to cleanup', menu: 'Edit' },
  { id: 'step.openComponent', title: 'Open the component', menu: 'Edit' },
  { id: 'step.makeUnique', title: 'Make the value unique in each run…', menu: 'Edit' },
  { id: 'step.toColumn', title: 'Turn the value into a data column…', menu: 'Edit' },
  { id: 'step.extract', title: 'Extract a component…', menu: 'Edit' },
  { id: 'step.remove', title: 'Delete step', menu: 'Edit', stepKeys: 'Delete' },

  { id: 'record.toggle', title: 'Start or stop recording', menu: 'Record', shortcut: 'CmdOrCtrl+Shift+R' },
  { id: 'record.fromHere', title: 'Record from here', menu: 'Record' },
  { id: 'record.intoSetup', title: 'Record into setup', menu: 'Record' },
  { id: 'record.intoCleanup', title: 'Record into cleanup', menu: 'Record' },
  { id: 'record.addParty', title: 'Add a person or a device…', menu: 'Record' },
  { id: 'record.inWindow', title: 'Record in a window', menu: 'Record' },
  { id: 'record.signedIn', title: 'Start signed in…', menu: 'Record' },
  { id: 'ai.goal', title: 'Describe a goal…', menu: 'Record', shortcut: 'CmdOrCtrl+Shift+G' },
  { id: 'ai.takeOver', title: 'Take over from the model', menu: 'Record' },
  { id: 'inspect.pick', title: 'Pick an element', menu: 'Record', shortcut: 'CmdOrCtrl+Shift+C' },
  { id: 'inspect.assert', title: 'Assert by pointing', menu: 'Record', shortcut: 'CmdOrCtrl+Shift+A' },
  { id: 'inspect.freeze', title: 'Freeze the screen', menu: 'Record', shortcut: 'CmdOrCtrl+Shift+F' },
  { id: 'inspect.ids', title: 'Mark missing and duplicate ids', menu: 'Record' },
  { id: 'app.connect', title: 'Open the app afresh', menu: 'Record' },

  { id: 'run.all', title: 'Run the flow', menu: 'Run', shortcut: 'CmdOrCtrl+Enter', yieldsTo: 'app' },
  { id: 'run.toHere', title: 'Run to here', menu: 'Run' },
  { id: 'run.fromHere', title: 'Run from here', menu: 'Run' },
  { id: 'run.step', title: 'Run the next step', menu: 'Run', shortcut: 'F10', yieldsTo: 'app' },
  { id: 'run.resume', title: 'Resume', menu: 'Run', shortcut: 'F8', yieldsTo: 'app' },
  { id: 'run.check', title: 'Check stability…', menu: 'Run' },
  { id: 'suite.choose', title: 'Run the suite or a tag…', menu: 'Run' },
  { id: 'suite.again', title: 'Run the failed ones again', menu: 'Run' },
  { id: 'run.pause', title: 'Pause', menu: 'Run' },
  { id: 'run.stop', title: 'Stop', menu: 'Run', shortcut: 'CmdOrCtrl+.' },

  { id: 'view.palette', title: 'Command palette…', menu: 'View', shortcut: 'CmdOrCtrl+K', yieldsTo: 'app' },
  { id: 'view.steps', title: 'Show steps', menu: 'View', shortcut: 'CmdOrCtrl+1', yieldsTo: 'app' },
  { id: 'view.yaml', title: 'Show YAML', menu: 'View', shortcut: 'CmdOrCtrl+2', yieldsTo: 'app' },
  { id: 'view.runs', title: 'Show runs', menu: 'View', shortcut: 'CmdOrCtrl+3', yieldsTo: 'app' },
  { id: 'view.flaky', title: 'Show flaky scenarios', menu: 'View', shortcut: 'CmdOrCtrl+4', yieldsTo: 'app' },
  { id: 'view.map', title: 'Show the map of the app', menu: 'View', shortcut: 'CmdOrCtrl+5', yieldsTo: 'app' },
  { id: 'view.operations', title: 'Show the operations of the API', menu: 'View', shortcut: 'CmdOrCtrl+6', yieldsTo: 'app' },
  { id: 'view.mirrorAlone', title: 'Give the mirror the window', menu: 'View', shortcut: 'F4' },
  { id: 'view.fullSize', title: 'Show the app at 100%', menu: 'View', shortcut: 'Shift+F4' },
  { id: 'view.nextPane', title: 'Focus the next pane', menu: 'View', shortcut: 'F6' },
] as const satisfies Command[];

export type CommandId = (typeof COMMANDS)[number]['id'];
