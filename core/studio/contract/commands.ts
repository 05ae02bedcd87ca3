export interface Command {
  id: string;
  title: string;
  menu: 'File' | 'Edit' | 'Record' | 'Run' | 'View';
  /** In Electron's accelerator spelling. */
  shortcut?: string;
}

/** The one list behind native menus, the palette and shortcuts. */
export const COMMANDS = [
  { id: 'flow.new', title: 'New recording…', menu: 'File', shortcut: 'CmdOrCtrl+N' },
  { id: 'flow.save', title: 'Save', menu: 'File', shortcut: 'CmdOrCtrl+S' },
] as const satisfies Command[];
