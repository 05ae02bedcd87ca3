// Three things that a person does in JupyterLab 4.0, and what each leaves on its server.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { personAt } from './flows.ts';

const card = (title) => `{ css: '.jp-LauncherCard[title="${title}"]', index: 0 }`;
const menu = (name) => `{ css: .lm-MenuBar-itemLabel, text: ${name} }`;
const item = (name) => `{ css: .lm-Menu-itemLabel, label: ${name} }`;
const listed = (name) => `{ css: .jp-DirListing-itemText, text: ${name} }`;
const textIn = (...path) => readFile(join(...path), 'utf8').catch(() => undefined);

/** Leaves the Studio recording. Gives the project's folder. */
export async function recordIn(studio, lab, { perform }) {
  await studio.launch();
  const project = await studio.record(lab.url);
  const me = personAt(studio);
  await me.sees('css: .jp-Launcher');
  await me.sees('css: "#jupyterlab-splash"', 0);
  await perform(me);
  return project;
}

export const FLOWS = [
  {
    name: 'a notebook is run, saved and renamed',
    async perform(me) {
      await me.click(card('Python 3 (ipykernel)'));
      await me.sees('text: "| Idle"');
      await me.type('css: .jp-Cell .cm-content', 'x = 6 * 7\nprint("answer", x)');
      await me.press('Shift+Enter');
      await me.sees('{ css: .jp-OutputArea-output, text: answer 42 }');
      await me.type('{ css: .jp-Cell .cm-content, index: 1 }', 'x + 1');
      await me.click('css: ".jp-NotebookPanel-toolbar [data-command$=run-cell-and-select-next]"');
      await me.sees('{ css: .jp-OutputArea-output, text: "43" }');
      await me.choose('css: .jp-Notebook-toolbarCellTypeDropdown select', 'Markdown');
      await me.type('css: .jp-MarkdownCell .cm-content', '# Findings');
      await me.press('Shift+Enter');
      await me.sees('{ css: h1, text: Findings }');
      await me.rightClick(listed('Untitled.ipynb'));
      await me.click(item('Rename'));
      await me.sees('css: .jp-DirListing-editor');
      await me.press('a');
      await me.keys('nswers\n');
      await me.sees('{ css: .lm-TabBar-tabLabel, text: answers.ipynb }');
      await me.rightClick('{ css: .jp-InputPrompt, index: 1 }');
      await me.click(item('Clear Cell Output'));
      await me.sees('{ css: .jp-OutputArea-output, text: "43" }', 0);
      await me.press('ControlOrMeta+S');
      await me.sees('css: .lm-TabBar-tab.jp-mod-dirty', 0);
    },
    outcome: async (lab) =>
      JSON.parse((await textIn(lab.files, 'answers.ipynb')) ?? '{}').cells?.map((cell) => [
        cell.cell_type,
        cell.source.join(''),
        ...(cell.outputs ?? []).flatMap(({ text, data }) => text ?? data?.['text/plain']),
      ]),
    expected: [
      ['code', 'x = 6 * 7\nprint("answer", x)', 'answer 42\n'],
      ['code', 'x + 1'],
      ['markdown', '# Findings'],
      ['code', ''],
    ],
  },
  {
    name: 'a terminal is used beside a launcher, in two themes',
    async perform(me) {
      const chooseTheme = async (name) => {
        await me.click(menu('Settings'));
        await me.hover(item('Theme'));
        await me.click(item(name));
        await me.sees(`css: 'body[data-jp-theme-name="${name}"] #main'`);
        await me.sees('css: "#jupyterlab-splash"', 0);
      };

      await chooseTheme('JupyterLab Dark');
      await me.click(card('Start a new terminal session'));
      await me.sees('css: .xterm-screen');
      await me.type('css: .xterm-screen', 'echo hi-$((40+2)) > sum.txt\n');
      await me.click('css: .lm-DockPanel .lm-TabBar-addButton');
      await me.drag('{ css: .lm-TabBar-tabLabel, text: Launcher }', { x: 1210, y: 380 });
      await me.sees('css: .lm-DockPanel-tabBar', 2);
      await me.type('css: .xterm-screen', "tput cols | awk '{ print $1 < 80 }' > narrow.txt\n");
      await chooseTheme('JupyterLab Light');
    },
    outcome: async (lab) => [
      await textIn(lab.files, 'sum.txt'),
      await textIn(lab.files, 'narrow.txt'),
      /"theme": "(.*)"/.exec(await textIn(lab.themeSettings))?.[1],
    ],
    expected: ['hi-42\n', '1\n', 'JupyterLab Light'],
  },
  {
    name: 'a file is written, copied and dragged into a folder',
    async perform(me) {
      await me.click(card('Create a new text file'));
      await me.type('css: .jp-FileEditor .cm-content', 'sencha\nassam');
      await me.press('ControlOrMeta+S');
      await me.sees('css: ".jp-Dialog input:focus"');
      await me.press('t');
      await me.keys('eas');
      await me.click('{ role: button, label: Rename }');
      await me.rightClick(listed('teas.txt'));
      await me.click(item('Duplicate'));
      await me.sees(listed('teas-Copy1.txt'));
      await me.click('css: "button[title=\'New Folder\']"');
      await me.sees('css: .jp-DirListing-editor');
      await me.press('s');
      await me.keys('tock\n');
      await me.sees(listed('stock'));
      await me.drag(listed('teas-Copy1.txt'), listed('stock'));
      await me.sees(listed('teas-Copy1.txt'), 0);
      await me.doubleClick(listed('stock'));
      await me.doubleClick(listed('teas-Copy1.txt'));
      await me.sees('{ css: .lm-TabBar-tabLabel, text: teas-Copy1.txt }');
      await me.click('{ css: ".jp-Document:not(.lm-mod-hidden) .cm-line", text: assam }');
      await me.press('End');
      await me.keys('\nrooibos');
      await me.press('ControlOrMeta+S');
      await me.sees('css: .lm-TabBar-tab.jp-mod-dirty', 0);
    },
    outcome: async (lab) => [
      (await readdir(lab.files)).filter((name) => !name.startsWith('.')),
      await textIn(lab.files, 'teas.txt'),
      await textIn(lab.files, 'stock', 'teas-Copy1.txt'),
    ],
    expected: [['stock', 'teas.txt'], 'sencha\nassam', 'sencha\nassam\nrooibos'],
  },
];
