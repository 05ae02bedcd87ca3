import { describe, expect, test } from 'vitest';
import { BRIEFLY, titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();
const run = (page, steps, settings) => web.run(page, steps.join('\n'), settings);
const says = (text) => `onclick="document.title = '${text}'"`;

describe('a target under a sticky part is scrolled clear', () => {
  const cells = (row) =>
    Array.from(
      { length: 20 },
      (_, at) => `<td><button ${says(`${row}-${at}`)}>${row}-${at}</button>`,
    );
  const table = `<style>td { min-width: 60px } th { position: sticky; left: 0; min-width: 220px; background: grey }</style>
    <div style="width: 400px; height: 200px; overflow: auto">
      <div style="position: sticky; top: 0; left: 0; height: 120px; background: grey; z-index: 1"></div>
      <table>${Array.from({ length: 30 }, (_, row) => `<tr><th>${cells(row).join('')}`).join('')}</table></div>`;

  test('by `tap`', async () => {
    expect(await run(table, ['- tap: { label: 15-9 }', titled('15-9')])).toBeNull();
  });

  test('by `scroll`', async () => {
    const steps = ['- scroll: { to: { label: 15-9 } }', '- assert: [visible: { label: 15-9 }]'];
    expect(await run(table, steps)).toBeNull();
  });
});

describe('a twin that nobody can use makes no selector ambiguous', () => {
  const [other, meant] = ['other', 'meant'].map((name) => `<button ${says(name)}>Close</button>`);
  const backdrop = (inner) => `<div style="position: fixed; inset: 0">${inner}</div>`;

  test.each([
    `${other}<dialog id=box>${meant}</dialog><script>box.showModal()</script>`,
    `<div inert>${other}</div>${meant}`,
    other +
      backdrop(
        `<div role=dialog aria-label=Box aria-modal=true style="margin: 99px">${meant}</div>`,
      ),
    `<div aria-hidden=true>${other}</div>${backdrop(`<div role=dialog aria-label=Box style="margin: 99px">${meant}</div>`)}`,
    `<div style="height: 0; overflow: hidden"><p role=option>Close</div><p ${says('meant')}>Close`,
  ])('%s', async (page) => {
    expect(await run(page, ['- tap: { label: Close }', titled('meant')])).toBeNull();
  });

  test('it keeps its place for `index` and `count`', async () => {
    const steps = [
      '- assert: [count: { sel: { label: Close }, equals: 2 }]',
      '- tap: { label: Close, index: 1 }',
      titled('meant'),
    ];
    expect(await run(`<div inert>${other}</div>${meant}`, steps)).toBeNull();
  });

  test.each([
    `${other}<dialog open style="margin: 99px">${meant}</dialog>`,
    backdrop(
      `<div role=dialog aria-label=Box aria-modal=true style="margin: 99px">${meant}</div>${other}`,
    ),
  ])('but one within reach does: %s', async (page) => {
    expect(await run(page, ['- tap: { label: Close }'], BRIEFLY)).toContain('2 elements match');
  });
});

test('marks that nobody sees do not count in text, and show in a value that differs', async () => {
  const page = `<p data-testid=price>&rlm;12.00&nbsp;&#x2067;₪&#x2069;</p><button ${says('tapped')}>Ca&shy;fe&#x301;</button>
    <input aria-label=Sum value="&lrm;12">`;
  const steps = [
    '- assert: [text: { sel: { id: price }, equals: 12.00 ₪ }]',
    '- tap: { label: Café }',
    titled('tapped'),
    '- { assert: [value: { sel: { label: Sum }, equals: "12" }], timeout: 0 }',
  ];
  expect(await run(page, steps)).toMatch(/^step 3 .*but it is "\\u200e12"/);
});

test('a secret is still masked once it has lost such marks', async () => {
  const secret = 'cafe\u0301\u00adopen-sesame';
  const settings = { ...BRIEFLY, secrets: ['WORD'], environment: { WORD: secret } };
  const steps = ['- assert: [text: { sel: { id: word }, equals: "not ${secrets.WORD}" }]'];
  const failure = await run(`<p data-testid=word>${secret}</p>`, steps, settings);
  expect(failure).toContain('Expected the text');
  expect(failure).not.toContain('sesame');
});

describe('a field under its own face', () => {
  const box = (
    over,
  ) => `<div style="position: relative; width: 40px; height: 20px" onclick="document.title = box.checked = !box.checked">
    <input id=box type=checkbox aria-label=Shade style="opacity: 0; margin: 0"><i style="position: absolute; inset: 0"></i></div>${over}`;
  const check = '- setChecked: { sel: { label: Shade }, checked: true }';

  test('is tapped on that face', async () => {
    expect(await run(box(''), [check, check, titled('true')])).toBeNull();
  });

  test('is still covered by anything else', async () => {
    const page = box('<div style="position: fixed; inset: 0"></div>');
    expect(await run(page, [check], BRIEFLY)).toContain('is covered by');
  });

  test('has none in a part of the page that is hidden', async () => {
    const page = `<div onclick="box.checked = true">Closed<div hidden><input id=box type=checkbox aria-label=Shade></div></div>`;
    expect(await run(page, [check], BRIEFLY)).toMatch(/^step 0 \(setChecked\): checkbox "Shade"/);
  });

  test('a switch with only a role is set', async () => {
    const page = `<div role=switch aria-checked=false onclick="document.title = this.ariaChecked = this.ariaChecked !== 'true'">Shade</div>`;
    expect(await run(page, [check, check, titled('true')])).toBeNull();
  });
});

describe('`fill` on a slider', () => {
  const range = `<div style="position: relative; width: 20px; height: 20px"><input type=range aria-label=Depth step=5 value=20
    style="position: absolute; width: 100%; margin: 0; clip: rect(0 0 0 0)" onchange="document.title = value"></div>`;
  const keyed = (
    right,
  ) => `<div role=slider tabindex=0 aria-label=Depth aria-valuemin=0 aria-valuemax=100 aria-valuenow=20 style="height: 20px"
    onkeydown="const by = { ArrowRight: ${right}, ArrowLeft: ${-right}, PageUp: 25, PageDown: -25, End: 100 }[event.key] ?? 0;
      document.title = this.ariaValueNow = Math.max(0, Math.min(100, +this.ariaValueNow + by))"></div>`;
  const fill = (text) => `- fill: { into: { label: Depth }, text: "${text}" }`;

  test.each([
    ['a range input', range],
    ['a role', keyed(5)],
    ['a role, from right to left', keyed(-5)],
  ])('%s', async (_name, page) => {
    const steps = [85, 100, 10].flatMap((value) => [fill(value), titled(String(value))]);
    expect(await run(page, [...steps, fill(22)])).toMatch(
      /^step 6 .*stops at 2[05], and not at 22/,
    );
    expect(await run(page, [fill('deep')])).toContain('A slider takes a number');
  });
});

describe('a code editor', () => {
  /** It closes brackets and indents what is typed. The title has its text. */
  const editor = (
    field,
    isReadOnly = false,
  ) => `<div style="position: relative; height: 99px" onmousedown="keys.focus(); return false">
    ${field}<pre id=view style="position: absolute; inset: 0; margin: 0">old</pre></div>
    <script>
      let [text, isAll] = ['old', false];
      const put = (more, kept = isAll ? '' : text) => {
        if (${isReadOnly}) return;
        [text, isAll] = [kept + more, false];
        requestAnimationFrame(() => (view.textContent = text));
        document.title = JSON.stringify(text);
      };
      const type = (more) => put(more.replaceAll('(', '()').replaceAll('\\n', '\\n\\t'));
      if (keys.localName === 'div') (keys.editContext = new EditContext()).ontextupdate = (event) => type(event.text);
      keys.oninput = () => (type(keys.value), (keys.value = ''));
      keys.onkeydown = ({ key, ctrlKey, metaKey }) => {
        if (ctrlKey || metaKey) isAll = key.toLowerCase() === 'a';
        if (key === 'Backspace') return put('', isAll ? '' : text.slice(0, -1)), false;
      };
      keys.onpaste = ({ clipboardData }) => {
        const pasted = clipboardData.getData('text/plain');
        return (pasted.length > 1 ? put : type)(pasted), false;
      };
      keys.oncopy = ({ clipboardData }) => (clipboardData.setData('text/plain', isAll ? text : ''), false);
    </script>`;
  const holds = (text) => titled(JSON.stringify(text));
  const fill = (text) => `- fill: { into: { label: Code }, text: ${JSON.stringify(text)} }`;

  test.each([
    '<textarea id=keys aria-label=Code style="position: absolute; width: 1px; height: 1px; opacity: 0"></textarea>',
    '<div id=keys role=textbox aria-multiline=true aria-label=Code style="position: absolute"></div>',
  ])('%s', async (field) => {
    const steps = [
      [fill('a(\nb'), holds('a(\nb'), fill('('), holds('(')],
      ['- type: { into: { label: Code }, text: c }', holds('(c')],
      ['- clear: { into: { label: Code } }', holds('')],
      ['- tap: { label: Code }', '- type: { text: d }', holds('d')],
    ];
    expect(await run(editor(field), steps.flat())).toBeNull();
    expect(await run(editor(field, true), [fill('new')])).toContain('did not take the text');
  });
});

/** Draws only the rows in view, and late. */
const VIRTUAL = `<script>
  function virtual(pane, count, row, lateMs) {
    const all = pane.appendChild(document.createElement('div'));
    all.style = 'position: relative; height: ' + count * 30 + 'px';
    const draw = () => {
      const first = Math.floor(pane.scrollTop / 30);
      all.innerHTML = Array.from({ length: Math.min(6, count - first) }, (_, at) =>
        '<div style="position: absolute; width: 100%; height: 30px; top: ' + (first + at) * 30 + 'px" ' + row(first + at) + '</div>').join('');
    };
    let timer;
    pane.onscroll = () => (clearTimeout(timer), (timer = setTimeout(draw, lateMs)));
    draw();
  }</script>`;

test('`scroll` passes no row of a small list that draws late', async () => {
  const page = `${VIRTUAL}<h1>Beds</h1><div id=pane style="width: 200px; height: 150px; overflow: auto" onclick="document.title = event.target.textContent"></div>
    <script>virtual(pane, 99, (at) => '>Bed ' + at, 200)</script>`;
  const steps = [
    '- scroll: { to: { label: Bed 23 } }',
    '- tap: { label: Bed 23 }',
    titled('Bed 23'),
    '- scroll: { to: { label: Bed 90 }, maxScrolls: 1 }',
  ];
  expect(await run(page, steps)).toMatch(/^step 3 .*maxScrolls \(1\)\. No element matches\. /);
});

describe('a custom select', () => {
  const select = (
    isMultiple,
  ) => `${VIRTUAL}<div style="position: relative; width: 200px; height: 24px" onclick="show(true)">
      <input id=field role=combobox readonly aria-label=Bed aria-expanded=false aria-controls=list style="opacity: 0" onkeydown="show(false)">
      <div id=face style="position: absolute; inset: 0">None</div></div>
    <div id=popup hidden style="position: absolute; width: 200px">
      <div id=list role=listbox aria-multiselectable=${isMultiple} style="height: 0; overflow: hidden"><p role=option>Bed 0</div>
      <div id=pane style="height: 150px; overflow: auto"></div></div>
    <div style="height: 3000px"></div>
    <script>
      const chosen = new Set();
      const show = (isOpen) => ((popup.hidden = !(field.ariaExpanded = isOpen)), field.focus());
      virtual(pane, 30, (at) => 'aria-disabled=' + (at === 2) + ' aria-selected=' + chosen.has('Bed ' + at) + '>Bed ' + at, 0);
      pane.onmousedown = () => false;
      pane.onclick = ({ target }) => {
        if (!${isMultiple}) chosen.clear(), show(false);
        target.ariaSelected = !chosen.delete(target.textContent) && !!chosen.add(target.textContent);
        face.textContent = document.title = [...chosen];
      };
    </script>`;
  const pick = (label) => `- selectOption: { sel: { label: Bed }, label: ${label} }`;

  test('has its option picked by name, below and above', async () => {
    const steps = [pick('Bed 21'), titled('Bed 21'), pick('Bed 0'), titled('Bed 0')];
    expect(await run(select(false), steps)).toBeNull();
  });

  test('keeps what it holds, and is closed again', async () => {
    const steps = [
      pick('[Bed 1, Bed 9]'),
      pick('[Bed 9, Bed 3]'),
      titled('Bed 1,Bed 9,Bed 3'),
      '- assert: [attribute: { sel: { label: Bed }, name: aria-expanded, equals: "false" }]',
    ];
    expect(await run(select(true), steps)).toBeNull();
  });

  test('is what `scroll` moves while it is open', async () => {
    const steps = ['- tap: { label: Bed }', '- scroll: { to: { label: Bed 21 } }'];
    expect(
      await run(select(false), [...steps, '- tap: { label: Bed 21 }', titled('Bed 21')]),
    ).toBeNull();
  });

  test('is typed into, where its options come only then', async () => {
    const page = `<input role=combobox aria-label=Bed aria-controls=hits oninput="setTimeout(() => (hits.innerHTML = '<p role=option>' + value + '0<p role=option>' + value), 200)">
      <div id=hits role=listbox onclick="document.title = event.target.textContent; innerHTML = ''"></div>`;
    expect(await run(page, [pick('Bed 7'), titled('Bed 7')])).toBeNull();
  });

  test.each([
    ['Bed 77', /has no option "Bed 77".*one of "Bed 0", "Bed 1"/s],
    ['Bed 2', /has the option "Bed 2" disabled/],
    ['[Bed 1, Bed 3]', /takes only one option/],
  ])('refuses %s', async (label, message) => {
    expect(await run(select(false), [pick(label)], { timeout: 1 })).toMatch(message);
  });
});
