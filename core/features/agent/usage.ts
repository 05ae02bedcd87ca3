// What `device`, `flow` and `repl` take. It serves their parser and their help alike.
export const FLAGS = {
  config: ['<file>', 'the config (default: the nearest reins.config.yaml)'],
  target: ['<name>', 'the target, when the config has several'],
  device: ['<id>', 'the device, by serial or UDID (default: the one that is running)'],
  url: ['<address>', "the app's address, in place of the target's or of a config"],
  headed: ['', 'start the browser with a window'],
  timeout: ['<seconds>', 'how long the step may wait; for a flow, how long all may take (120)'],
  json: ['', 'print the result as JSON'],
  interactive: ['', 'look: only the controls'],
  within: ['<SEL>', 'look: only that element and what it holds'],
  full: ['', 'look: past 150 lines too'],
  name: ['<text>', "the saved scenario's name (default: from its file)"],
  video: ['', 'start the app again, with its data, and film the flow'],
  save: ['<file>', "if all pass, save the session's steps as a scenario"],
} as const;

export type Flag = keyof typeof FLAGS;

const SHARED: Flag[] = ['config', 'target', 'device', 'url', 'headed', 'timeout', 'json', 'name'];
export const FLAGS_OF: Record<'device' | 'flow', Flag[]> = {
  device: [...SHARED, 'interactive', 'within', 'full'],
  flow: [...SHARED, 'video', 'save'],
};

export const STEP_HELP = `  tap SEL | doubleTap SEL | longPress SEL | hover SEL | type SEL TEXT | select SEL OPTION | press KEYS
  swipe up|down|left|right [SEL] | scroll SEL [DIRECTION] | back | home | open URL
  wait SEL [CONDITION] | assert SEL [CONDITION] | assert url|title PART
  do YAML    any scenario step; { ref: e7 } stands for that element's selector

SEL is a ref (e7), @id, label=Text, text=Text or a YAML selector: { role: button, label: Pay }
CONDITION is gone, visible, enabled, disabled, selected, text T, contains T, value T or count N`;

export const VERB_HELP = `Session:
  start | status | info | stop    start prints the first screen; any verb starts one
  launch | terminate              start the app from a clean state, forgetting the steps; end it
  list | apps | install FILE      the devices, and the apps on one
  save FILE                       the steps that passed, once they pass a replay too
Read:
  look | find SEL | screenshot
Act:
${STEP_HELP}`;
