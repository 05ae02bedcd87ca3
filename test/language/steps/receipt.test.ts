import { describe, expect, test } from 'vitest';
import { BRIEFLY, runYaml, scenarioOf, titled } from '../../fixtures/run-steps.ts';
import { useWeb } from '../../fixtures/web.ts';

const web = useWeb();

describe('a press reaches only an element that still fits', () => {
  /** Two rows that swap what they stand for, once, at that event. The title lists the rows that were pressed. */
  const rows = (swapsOn, inner = (name) => `<button>${name}</button>`) => `<title></title>
    <ul id=list>${['Tea', 'Mug'].map((name) => `<li>${inner(name)}</li>`).join('')}</ul>
    <script>
      const names = [...list.children].map((row) => row.firstChild.firstChild);
      const swap = () => ([names[0].data, names[1].data] = [names[1].data, names[0].data]);
      list.addEventListener('${swapsOn}', swap, { once: true });
      for (const type of ['pointerdown', 'click', 'contextmenu'])
        list.addEventListener(type, (event) => {
          const name = event.target.closest('li').firstChild.textContent;
          if (!document.title.includes(name)) document.title += name;
        });
    </script>`;

  test.each([
    '- tap: { label: Tea }',
    '- doubleTap: { label: Tea }',
    '- rightTap: { label: Tea }',
    '- longPress: { sel: { label: Tea }, duration: 0.1 }',
    '- drag: { on: { label: Tea }, direction: right, amount: 0.01 }',
    '- dragTo: { from: { label: Tea }, to: { label: Tea } }',
  ])('%s', async (step) => {
    for (const swapsOn of ['pointerover', 'never'])
      expect(await web.run(rows(swapsOn), `${step}\n${titled('Tea')}`)).toBeNull();
  });

  test.each(['within: { role: listitem, text: Tea }', 'near: { label: Tea }'])(
    '%s',
    async (scope) => {
      const page = rows('pointerover', (name) => `<b>${name}</b> <button>Remove</button>`);
      expect(
        await web.run(page, `- tap: { label: Remove, ${scope} }\n${titled('Tea')}`),
      ).toBeNull();
    },
  );

  test('in an iframe', async () => {
    const inner = `${rows('pointerover')}<script>list.onclick = () => (out.textContent = 'Got ' + document.title)</script><p id=out>`;
    const pages = { '/': `<iframe src="${web.otherSite}inner"></iframe>`, '/inner': inner };
    expect(
      await web.run(pages, '- tap: { label: Tea }\n- wait: { for: { label: Got Tea } }'),
    ).toBeNull();
  });

  test('a list that reuses its rows as it scrolls', async () => {
    const page = `<div id=pane style="height: 100px; overflow: auto"><div id=all style="height: 6000px; position: relative"></div></div>
      <script>
        const pool = Array.from({ length: 10 }, () => all.appendChild(document.createElement('button')));
        const draw = () => pool.forEach((row, at) => {
          const number = Math.max(Math.floor(pane.scrollTop / 25) - 1, 0) + at;
          row.textContent = 'Order ' + number;
          row.style = 'position: absolute; height: 25px; top: ' + number * 25 + 'px';
        });
        draw();
        pane.onscroll = () => setTimeout(draw, Number(location.hash.slice(1)));
        onclick = (event) => (document.title += event.target.textContent);
      </script>`;
    const steps = [0, 10, 20, 25, 30, 35, 40, 50].flatMap((lag) => [
      `- navigate: /?${lag}#${lag}`,
      '- tap: { label: Order 9 }',
      `${titled('Order 9')}\n  timeout: 0`,
    ]);
    for (const keep of ['none', 'all'])
      expect(await web.run(page, steps.join('\n'), { keep })).toBeNull();
  });

  test('a node that has come to stand for another row is not scrolled to', async () => {
    const page = `<p style="height: 3000px">Top</p><button id=b>Order 9</button>
      <script>onkeydown = ({ key }) => (b.textContent = 'Order ' + key)</script>`;
    const session = await web.open(page);
    const [app, selector] = [session.app(), { label: 'Order 9' }];
    const { ref } = (await app.snapshot({ only: [selector] })).elements.at(-1);
    const reachAfter = async (press) => {
      await session.execute({ press });
      return (await app.reach(ref, { purpose: 'act', selector })).state;
    };
    expect([await reachAfter('5'), await reachAfter('9')]).toEqual(['offscreen', 'ready']);
  });

  test('what keeps turning into another row is never pressed', async () => {
    const page = rows('pointerover').replace('{ once: true }', '{}');
    const keys = `cleanup: [{ on: always, steps: [{ assert: [{ title: { equals: '' } }] }] }]`;
    const { manifest } = await runYaml(scenarioOf('- tap: { label: Tea }', keys), web.serve(page), {
      timeout: 1,
    });
    const [tap, check] = manifest.scenarios[0].steps;
    expect(tap.reason).toContain('button "Tea" keeps changing under the pointer');
    expect(check.ok).toBe(true);
  });

  test('a cover that comes with the pointer takes no press', async () => {
    const page = `<title>None</title><button onclick="document.title = 'Save'">Save</button>
      <div id=veil hidden style="position: fixed; inset: 0" onclick="document.title = 'Veil'"></div>
      <script>addEventListener('pointerover', () => { veil.hidden = false; setTimeout(() => veil.remove(), 200) }, { once: true })</script>`;
    expect(await web.run(page, `- tap: { label: Save }\n${titled('Save')}`)).toBeNull();
  });

  test.each([
    [
      'reads otherwise under the pointer',
      `onmouseenter="this.textContent = 'Unfollow'" onmouseleave="this.textContent = 'Following'" onclick="document.title += 'x'"`,
    ],
    [
      'renames itself as it is pressed',
      `onpointerdown="this.textContent = 'Wait'" onclick="document.title += 'x'"`,
    ],
    ['leaves as it is pressed', `onmousedown="document.title += 'x'; this.remove()"`],
    [
      'opens a cover as it is pressed',
      `onmousedown="document.title += 'x'; this.outerHTML += '<div style=position:fixed;inset:0></div>'"`,
    ],
  ])('a button that %s is pressed once', async (_name, handlers) => {
    const page = `<p>Tea club</p><button ${handlers}>Following</button>`;
    expect(await web.run(page, `- tap: { label: Following }\n${titled('x')}`)).toBeNull();
  });
});

describe('a click lands on its element, or the step fails', () => {
  const clicks = `<title></title><style>button { display: block; height: 40px }</style>
    <script>addEventListener('click', ({ target }) => (document.title += target.ariaLabel ?? target.textContent))</script>`;
  const two = `<div id=gap></div><button>Delete</button><button id=keep>Keep</button>`;
  const grow = `gap.style.height = '40px'`;
  const FILL = '- fill: { into: { label: Email }, text: a }\n';
  const TAP = '- tap: { label: Keep }\n';
  /** The failure, and what was clicked. */
  const outcome = async (page, step) => {
    const session = await web.open(clicks + page);
    const { reason } = await session.execute({ ...step, timeout: 0.5 });
    return [reason, (await session.app().snapshot()).title];
  };

  test.each([
    ['pushes it down', grow],
    [
      'pushes it down, and it takes the focus',
      `${grow}; keep.onfocus = () => (gap.className = 'a')`,
    ],
    [
      'disables it for a moment',
      'keep.disabled = true; setTimeout(() => (keep.disabled = false), 200)',
    ],
  ])('leaving a field %s', async (_name, onBlur) => {
    const page = `${clicks}<input aria-label=Email onblur="${onBlur}">${two}`;
    expect(await web.run(page, FILL + TAP + titled('Keep'))).toBeNull();
  });

  test.each(['onmousedown', 'onfocus'])('one that moves itself %s is pressed once', async (on) => {
    const page = `<title></title><div id=gap></div><button onpointerdown="document.title += 'x'" ${on}="${grow}">Keep</button>`;
    expect(await web.run(page, TAP + titled('x'))).toBeNull();
  });

  test('one that has acted on its press is not pressed again when it slides', async () => {
    const page = `<input aria-label=Email onblur="${grow}"><p id=note>None</p><div id=gap></div>
      <button style="height: 40px" onmousedown="this.focus(); note.textContent = document.title += 'x'">Keep</button>`;
    expect(await web.run(page, FILL + TAP + titled('x'))).toBeNull();
  });

  test('one that is disabled as the pointer comes', async () => {
    const page = '<button onpointerover="this.disabled = true">Keep</button>';
    expect(await outcome(page, { tap: { label: 'Keep' } })).toEqual([
      expect.stringContaining('is disabled'),
      '',
    ]);
  });

  test('the second click of two goes to no other', async () => {
    const page = `${two}<script>keep.onclick = () => (${grow})</script>`;
    expect(await outcome(page, { doubleTap: { label: 'Keep' } })).toEqual([
      expect.stringContaining('moved away after the first click'),
      'Keep',
    ]);
  });

  const tab = (inner) => `<style>[role=tab]:not(:hover) .late { display: none }</style>
    <div role=tab aria-label=Keep style="display: flex; justify-content: center; width: 200px; height: 40px">${inner}</div>`;

  test.each([
    ['<button>Delete</button>', 'Keep'],
    ['<button class=late>Delete</button>', 'Keep'],
    ['<button style="flex: 1">Open</button>', 'Open'],
    ['<button aria-label=Kee>Open</button>', 'Kee'],
  ])('a tab that holds %s', async (inner, clicked) => {
    const step = { tap: { role: 'tab' } };
    expect(await outcome(tab(inner), step)).toEqual([null, clicked]);
  });

  test('a tab that a button fills as the pointer comes', async () => {
    const page = tab('<button class=late style="flex: 1">Delete</button>');
    expect(await outcome(page, { tap: { role: 'tab' } })).toEqual([
      expect.stringContaining('is covered by button "Delete"'),
      '',
    ]);
  });
});

describe('keys stay in their field, or the step fails', () => {
  const TYPE = '- type: { into: { label: Note }, text: hello }\n';
  const fields = (own) => `<input aria-label=Note ${own}><input aria-label=Other id=other>`;
  const holds = (label, text) =>
    `- assert: [{ value: { sel: { label: ${label} }, equals: ${text} } }]`;

  test('the focus is taken back from another field', async () => {
    const page = fields('onclick="other.focus()"');
    expect(await web.run(page, TYPE + holds('Note', 'hello'))).toBeNull();
  });

  test('unless the field always passes it on', async () => {
    const page = fields('onfocus="other.focus()"');
    expect(await web.run(page, TYPE + holds('Other', 'hello'))).toBeNull();
  });

  test('the page takes the focus between two keys', async () => {
    const page = fields('onkeydown="setTimeout(() => other.focus())"');
    const step = `- type: { into: { label: Note }, text: ${'hello'.repeat(10)} }`;
    expect(await web.run(page, step)).toContain('keys went to another field');
  });

  test.each([
    'oninput="other.focus()"',
    'onkeyup="other.focus()"',
    'maxlength=1 oninput="setTimeout(() => other.focus())"',
  ])('but a field with %s hands them on', async (own) => {
    expect(await web.run(fields(own), TYPE)).toBeNull();
  });
});

describe('keys that change nothing fail', () => {
  const TYPE = '- type: { into: { label: Note }, text: hello }';

  test.each([
    '<div contenteditable aria-label=Note onbeforeinput="return false">&nbsp;</div>',
    '<input aria-label=Note readonly>',
    '<input aria-label=Note maxlength=2 value=ab>',
    '<input aria-label=Note onkeydown="return false">',
    `<input aria-label=Note oninput="this.value = ''; this.className += ' bad'">`,
    '<button>Note</button>',
    '<p>Note</p>',
  ])('%s', async (field) => {
    const ticking = `${field}<i id=clock></i><script>setInterval(() => (clock.textContent = Date.now()), 5)</script>`;
    expect(await web.run(ticking, TYPE)).toMatch(/did not take the keys|the keys changed nothing/);
  });

  test.each([
    '<input aria-label=Note>',
    '<input aria-label=Note type=password>',
    '<div contenteditable aria-label=Note>&nbsp;</div>',
    '<select aria-label=Note onmousedown="this.focus(); return false"><option>bye<option>hello</select>',
    `<input aria-label=Note oninput="this.value = this.value.toUpperCase()">`,
    `<input aria-label=Note maxlength=1 oninput="this.nextSibling.focus()"><input>`,
    `<div contenteditable aria-label=Note onbeforeinput="setTimeout(() => this.append(event.data), 200); return false">&nbsp;</div>`,
    `<p onclick="keys.focus()">Note</p><textarea id=keys style="opacity: 0" onkeydown="return false"></textarea>`,
    `<p id=p>Note</p><script>onkeydown = ({ key }) => p.append(key)</script>`,
    `<iframe srcdoc="<input aria-label=Note>"></iframe>`,
  ])('but not in %s', async (field) => {
    expect(await web.run(field.replace('event.data', "'x'"), TYPE)).toBeNull();
  });

  test('with no focus, and nothing is submitted', async () => {
    const page = '<form action=/sent><input aria-label=Note readonly></form>';
    expect(await web.run(page, '- type: { text: hello }')).toContain('No field has the focus');
    const failure = await web.run(page, '- type: { into: { label: Note }, text: a, submit: true }');
    expect(failure).toContain('textbox "Note" did not take the keys');
  });

  test.each(['clear: { into: { label: Note } }', 'delete: { into: { label: Note }, count: 1 }'])(
    '%s',
    async (step) => {
      expect(
        await web.run('<input aria-label=Note value=ab readonly>', `- ${step}`, BRIEFLY),
      ).toContain('did not take the keys');
      for (const value of ['ab', ''])
        expect(await web.run(`<input aria-label=Note value="${value}">`, `- ${step}`)).toBeNull();
    },
  );
});

describe('the clipboard', () => {
  const page = `<input aria-label=From><input aria-label=To>`;
  const copying = (text) => [
    `- fill: { into: { label: From }, text: ${text} }`,
    '- select: { into: { label: From } }',
    '- copy: {}',
  ];
  const holds = (text) => `- assert: [{ value: { sel: { label: To }, equals: ${text} } }]`;

  test("two workers never paste each other's text", async () => {
    const yaml = [
      scenarioOf(
        [...copying('sencha'), '- paste: { into: { label: To } }', holds('sencha')],
        '',
        'a',
      ),
      scenarioOf(
        [...copying('assam'), '- press: { keys: ctrl+v, on: { label: To } }', holds('assam')],
        '',
        'b',
      ),
      scenarioOf([...copying('rooibos'), '- wait: { for: { label: To } }'], '', 'c'),
    ].join('');
    // All three have copied before any goes on.
    const allCopied = Promise.withResolvers();
    let copies = 0;
    const listener = async ({ type, step }) => {
      if (type !== 'stepFinished' || step.action !== 'copy') return;
      if (++copies === 3) allCopied.resolve();
      await allCopied.promise;
    };
    const { failures } = await runYaml(yaml, web.serve(page), { listener, plan: { workers: 3 } });
    expect(failures).toEqual([null, null, null]);
  });

  test('holds nothing from an earlier scenario', async () => {
    const yaml =
      scenarioOf(copying('sencha'), '', 'a') +
      scenarioOf('- paste: { into: { label: To } }', '', 'b');
    const { failures } = await runYaml(yaml, web.serve(page));
    expect(failures).toEqual([null, expect.stringContaining('did not take the keys')]);
  });
});
