import { expect, test } from 'vitest';
import { useWeb } from '../../fixtures/web.ts';
import { record } from './recording.ts';

const web = useWeb();
const form = (fields) =>
  `<form onsubmit="document.title = [...new FormData(this).values()].join('|'); return false">${fields}<button>Send</button></form>`;
const NAME = '<label>Name <input id=a name=a></label>';

test('typing with corrections is one fill, before the key that submits it', async () => {
  const { lines } = await record(web, form(NAME), async (user) => {
    await user.click('#a');
    await user.type('teq');
    await user.press('Backspace');
    await user.type('a');
    await user.press('Home');
    await user.type('€ ');
    await user.click('#a');
    await user.press('Enter');
  });
  expect(lines).toEqual([
    '- fill: { into: { role: textbox, name: Name }, text: € tea }',
    '- press: Enter',
  ]);
});

test('pasted and composed text is one fill, and stays text', async () => {
  const { lines } = await record(web, form(NAME), async ({ click, recorder, press }) => {
    await click('#a');
    await recorder.handle({ kind: 'insert', text: '${vars.x} #1: ' });
    await recorder.handle({ kind: 'compose', text: 'お' });
    await recorder.handle({ kind: 'compose', text: 'おちゃ' });
    await recorder.handle({ kind: 'insert', text: 'お茶' });
    await press('Enter');
  });
  expect(lines[0]).toBe(
    '- fill: { into: { role: textbox, name: Name }, text: "$${vars.x} #1: お茶" }',
  );
});

test('a password becomes a secret, and the Tab that led to it is dropped', async () => {
  const html = form(`${NAME}<label>Password <input type=password></label>`);
  const { lines, secrets, masker } = await record(web, html, async (user) => {
    await user.click('#a');
    await user.type('qa');
    await user.press('Tab');
    await user.type('hunter-22');
    await user.click('button');
  });
  expect(lines).toEqual([
    '- fill: { into: { role: textbox, name: Name }, text: qa }',
    '- fill: { into: { role: textbox, name: Password }, text: "${secrets.PASSWORD}" }',
    '- tap: { role: button, name: Send }',
  ]);
  expect(secrets).toEqual({ PASSWORD: 'hunter-22' });
  expect(masker.text('hunt hunter-22')).toBe('hunt [REDACTED]');
});

test('a repeated password is one secret, and another password is another', async () => {
  const fields = ['Old password', 'New password', 'Repeat it'].map(
    (label) => `<input type=password aria-label="${label}">`,
  );
  const { lines, secrets } = await record(web, form(fields.join('')), async (user) => {
    await user.click('input:first-child');
    for (const password of ['first-one', 'second-one', 'second-one']) {
      await user.type(password);
      await user.press('Tab');
    }
  });
  expect(secrets).toEqual({ OLD_PASSWORD: 'first-one', NEW_PASSWORD: 'second-one' });
  expect(lines[2]).toContain('${secrets.NEW_PASSWORD}');
});

test.each([
  ['listens to single keys', 'onkeyup="document.title = value"'],
  [
    'rewrites what is typed',
    `oninput="document.title = value = value.replace(/^(\\d\\d)(\\d)/, '$1-$2')"`,
  ],
  [
    'empties itself',
    `onkeydown="if (event.key == 3) { document.title = value; value = ''; return false }"`,
  ],
])('a field that %s is typed into', async (_how, handler) => {
  const { lines } = await record(web, `<input aria-label=Code ${handler}>`, async (user) => {
    await user.click('input');
    await user.type('123');
  });
  expect(lines).toEqual(['- type: { into: { role: textbox, name: Code }, text: "123" }']);
});

test('text that is typed and deleted again leaves no step', async () => {
  const { lines } = await record(web, NAME, async (user) => {
    await user.click('#a');
    await user.type('x');
    await user.press('Backspace');
  });
  expect(lines).toEqual([]);
});

test('Enter adds a line in a text area, and sends in a chat box', async () => {
  const html = `<textarea id=notes aria-label=Notes></textarea>
    <textarea id=chat aria-label=Chat onkeydown="if (event.key == 'Enter') { document.title = notes.value.length + value; value = ''; return false }"></textarea>`;
  const { lines } = await record(web, html, async (user) => {
    for (const id of ['#notes', '#chat']) {
      await user.click(id);
      await user.type('a');
      await user.press('Enter');
    }
  });
  expect(lines).toEqual([
    '- fill: { into: { role: textbox, name: Notes }, text: "a\\n" }',
    '- fill: { into: { role: textbox, name: Chat }, text: a }',
    '- press: Enter',
  ]);
});

test('a tap that opens something stays before the typing', async () => {
  const html = `<input aria-label=City onclick="hints.hidden = false"><p id=hints hidden onclick="document.title = 'picked'">Paris</p>`;
  const { lines } = await record(web, html, async (user) => {
    await user.click('input');
    await user.type('P');
    await user.click('#hints');
  });
  expect(lines).toEqual([
    '- tap: { role: textbox, name: City }',
    '- fill: { into: { role: textbox, name: City }, text: P }',
    '- tap: { name: Paris }',
  ]);
});

test('keys work boxes, lists and dates as the pointer does', async () => {
  const html = form(`<input type=checkbox name=g aria-label=Gift autofocus>
    <select name=s aria-label=Size><option>S<option>M<option>L</select><input type=date name=d aria-label=Day>`);
  const { lines } = await record(web, html, async (user) => {
    await user.click('[name=g]');
    await user.type(' ');
    await user.press('Tab');
    await user.press('ArrowDown');
    await user.press('ArrowDown');
    await user.press('Tab');
    await user.type('04092031');
    await user.click('button');
  });
  expect(lines).toEqual([
    '- setChecked: { sel: { role: checkbox, name: Gift }, checked: true }',
    '- setChecked: { sel: { role: checkbox, name: Gift }, checked: false }',
    '- selectOption: { sel: { role: combobox, name: Size }, label: L }',
    '- fill: { into: { role: textbox, name: Day }, text: 2031-04-09 }',
    '- tap: { role: button, name: Send }',
  ]);
});

test('records in a shadow root and in a cross-site iframe', async () => {
  const pages = {
    '/': `<div><template shadowrootmode=open><input id=s aria-label=Shadow></template></div>
      <iframe src="${web.otherSite}inner"></iframe><script>onmessage = ({ data }) => (document.title = data)</script>`,
    '/inner': `<input id=f aria-label=Framed oninput="parent.postMessage(value, '*')">`,
  };
  const { lines } = await record(web, pages, async (user) => {
    for (const id of ['#s', '#f']) {
      await user.click(id);
      await user.type('x');
    }
    await user.click('#s');
  });
  expect(lines.slice(0, 2)).toEqual([
    '- fill: { into: { role: textbox, name: Shadow }, text: x }',
    '- fill: { into: { role: textbox, name: Framed }, text: x }',
  ]);
});

test('a password that is shown halfway through stays one secret', async () => {
  const html = `<input id=key type=password aria-label=Password oninput="document.title = value.length">
    <button onclick="key.type = 'text'">Show</button>`;
  const { secrets } = await record(web, html, async (user) => {
    await user.click('input');
    await user.type('kettle');
    await user.click('button');
    await user.click('input');
    await user.press('End');
    await user.type('-58');
  });
  expect(secrets).toEqual({ PASSWORD: 'kettle-58' });
});

test('the answer to a prompt for a credential is a secret', async () => {
  const html = `<button onclick="document.title = prompt('Enter your PIN').length">Unlock</button>`;
  const { lines, secrets } = await record(web, html, async (user) => {
    user.willAnswer(true, '731058');
    await user.click('button');
  });
  expect([lines[1], secrets]).toEqual([
    '  dialog: { accept: true, text: "${secrets.PIN}" }',
    { PIN: '731058' },
  ]);
});

test('rich text is selected and corrected on replay just where it was', async () => {
  const html = `<div contenteditable aria-label=Body oninput="document.title = innerHTML.replaceAll('&amp;nbsp;', ' ')"
    style="font: 20px monospace">hot <span class=b>green</span> <span class=c>tea</span></div>`;
  const { title, lines } = await record(web, html, async (user) => {
    await user.click('.b', { times: 2 });
    await user.press('ControlOrMeta+B');
    const [{ x, y }, end] = [await user.pointOf('.c'), await user.pointOf('div')];
    await user.drag({ x: x - 18, y }, end);
    await user.type('tee');
    await user.press('Backspace');
    await user.type('a!');
    await user.press('Home');
    await user.press('Delete');
  });
  expect(title.replace(/<\/?span[^>]*>/g, '')).toBe('ot <b>green</b> tea!');
  expect(lines.map((line) => /\w+/.exec(line)[0])).toEqual([
    'doubleTap',
    'press',
    'dragTo',
    'type',
    'press',
    'press',
  ]);
});

test('a key, a passcode and a field that `redact.labels` names are secrets, and so is a token in an address', async () => {
  const labels = ['API key', 'Passcode', 'Card number', 'Note'];
  const html = form(labels.map((label) => `<input aria-label="${label}">`).join(''));
  const act = async (user) => {
    await user.send({ kind: 'navigate', address: '/?invite_token=Zk3q9XbT7mW2&page=2' });
    await user.click('input:first-child');
    for (const text of ['key-one', '4821', '4242-4242', 'plain']) {
      await user.type(text);
      await user.press('Tab');
    }
  };
  const { lines, secrets } = await record(web, html, act, 'mirror', { labels: ['Card number'] });
  expect(secrets).toEqual({
    TOKEN: 'Zk3q9XbT7mW2',
    API_KEY: 'key-one',
    PASSCODE: '4821',
    CARD_NUMBER: '4242-4242',
  });
  expect(lines[0]).toContain('/?invite_token=${secrets.TOKEN}&page=2');
  expect(lines.join()).toContain('text: plain');
});

test('letters that no field takes are keys, unless they spell a secret', async () => {
  const page = `<input id=a type=password aria-label=PIN><p id=b>Go</p><script>let seen = '';
    onkeydown = ({ key }) => { if ((seen += key).endsWith('gi')) setTimeout(() => (document.title = 'Issues')) }</script>`;
  const { lines } = await record(web, page, async (user) => {
    await user.click('#a');
    await user.type('Kettle31');
    await user.click('#b');
    await user.type('Kettle31');
    await user.press('Escape');
    await user.type('gi');
  });
  expect(lines.filter((line) => line.includes('press'))).toEqual([
    '- press: Escape',
    '- press: g',
    '- press: i',
  ]);
});
