// What every driver must do alike.
import { expect, test } from 'vitest';
import { heldText } from '../../core/language/element/element.ts';
import { Masker } from '../../core/engine/evidence/masking/masker.ts';
import { Bindings } from '../../core/engine/session/bindings.ts';
import { Session } from '../../core/engine/session/session.ts';
import { BRIEFLY, runSteps, runYaml, testTarget } from '../fixtures/run-steps.ts';

/** The widgets as the fake driver and the stand-in phones take them. */
export function nodesOf(widgets) {
  const byId = new Map();
  const log = { role: 'heading', id: 'log', label: 'Tapped:' };
  const build = ({ children, shows, hides, ...widget }) => {
    const node = { ...widget, children: children?.map(build) };
    node.onTap = () => {
      if (node.role === 'button') log.label += ` ${node.label}`;
      if (shows) setTimeout(() => (byId.get(shows).hidden = false), 100);
      if (hides) byId.get(hides).hidden = true;
    };
    byId.set(node.id, node);
    return node;
  };
  return [log, ...widgets.map(build)];
}

const button = (label, more = {}) => ({ role: 'button', label, ...more });
const tapped = (labels) => `- assert: [{ text: { sel: { id: log }, equals: "Tapped:${labels}" } }]`;
const manyButtons = Array.from({ length: 60 }, (_, at) => button(`Row ${at}`));
const cart = ['tea', 'mug'].map((name) => ({
  role: 'listitem',
  id: name,
  children: [{ role: 'heading', label: name }, button('Remove', { hides: name })],
}));

/**
 * `app(widgets)` gives a backend whose app shows them. A tap on a button adds its label to the
 * heading with the id `log`, and `shows` and `hides` name the widget that it brings or removes.
 */
export function conformance(app, { isDevice = false, isAndroid = false } = {}) {
  const run = (widgets, steps, settings) => runSteps(steps.join('\n'), app(widgets), settings);

  async function open(widgets) {
    const backend = app(widgets);
    const target = testTarget(backend.appUrl, backend.settings);
    const bindings = new Bindings(target, {});
    const session = await Session.open({
      backend,
      target,
      bindings,
      masker: new Masker(),
    });
    await session.launch();
    return Object.assign(session, { [Symbol.asyncDispose]: () => session.close() });
  }

  test('describes widgets alike', async () => {
    await using session = await open([
      button('Pay', { id: 'pay', disabled: true }),
      { role: 'textbox', id: 'pin', label: 'PIN', value: '12', secure: true },
      { role: 'checkbox', label: 'Gift', checked: true },
      button('Hidden', { hidden: true }),
    ]);
    const { elements } = await session.app().snapshot();
    const having = (...traits) => expect.arrayContaining(traits);
    const controls = elements.filter(({ control, identifier }) => control && identifier !== 'log');
    expect(controls).toMatchObject([
      { identifier: 'pay', label: 'Pay', role: 'button', traits: ['button', 'notEnabled'] },
      { identifier: 'pin', role: 'textbox', accepts: 'text', traits: having('secureTextField') },
      { label: 'Gift', accepts: 'toggle', traits: having('selected') },
    ]);
    expect(heldText(controls[1])).toBe(isDevice ? '••' : '12');
  });

  test('picks the element at a point, and gives pictures', async () => {
    await using session = await open([button('One'), button('Two')]);
    const driver = session.app();
    const two = (await driver.snapshot()).elements.find(({ label }) => label === 'Two');
    const [picked] = await driver.pick({ x: two.frame[0] + 5, y: two.frame[1] + 5 });
    expect(picked).toBe(two.ref);

    const frame = await new Promise((resolve) => driver.frames(resolve));
    for (const { data, format } of [frame, await driver.screenshot([])]) {
      expect(data[0]).toBe({ jpeg: 0xff, png: 0x89 }[format]);
    }
  });

  test('taps once, and twice for a double tap', async () => {
    const steps = [
      '- tap: { label: A }',
      '- doubleTap: { label: B }',
      ...(isDevice ? [] : ['- hover: { label: A }']),
      tapped(' A B B'),
    ];
    expect(await run([button('A'), button('B')], steps)).toBeNull();
  });

  test('sends no input for an ambiguous selector, and lists its candidates', async () => {
    await using session = await open(cart);
    const { reason, actuations } = await session.execute({
      tap: { label: 'Remove' },
      timeout: 0.2,
    });
    expect(reason).toBe(
      [
        '2 elements match after 0.2 s; tap needs one.',
        '  button "Remove"  in tea',
        '  button "Remove"  in mug',
        'Try: tap: { role: button, label: Remove, within: { id: tea } }',
      ].join('\n'),
    );
    expect(actuations).toEqual([]);
    const untouched = { assert: [{ text: { sel: { id: 'log' }, equals: 'Tapped:' } }] };
    expect((await session.execute(untouched)).reason).toBeNull();
  });

  test('lists the nearest elements for a missing selector', async () => {
    const failure = await run(
      [button('Cancel'), button('Check out')],
      ['- tap: { label: Checkout }'],
      BRIEFLY,
    );
    expect(failure).toContain('No element matches after 0.2 s. Nearest:\n  button "Check out"');
    expect(failure).toContain('Try: { role: button, label: Check out }');
  });

  test('narrows with within, near and index', async () => {
    for (const scope of [
      'within: { id: mug }',
      'near: { label: mug, role: heading }',
      'index: -1',
    ]) {
      const steps = [
        `- tap: { label: Remove, ${scope} }`,
        '- assert: [{ exists: { id: tea } }, { exists: { id: mug, negate: true } }]',
      ];
      expect(await run(cart, steps)).toBeNull();
    }
  });

  test('waits for an element that comes later', async () => {
    const widgets = [
      button('Load', { shows: 'late' }),
      button('Late', { id: 'late', hidden: true }),
    ];
    expect(
      await run(widgets, ['- tap: { label: Load }', '- tap: { id: late }', tapped(' Load Late')]),
    ).toBeNull();
  });

  test('refuses a disabled control', async () => {
    const failure = await run(
      [button('Pay', { disabled: true })],
      ['- tap: { label: Pay }'],
      BRIEFLY,
    );
    expect(failure).toContain('button "Pay" is disabled after 0.2 s.');
  });

  test('refuses a covered control and names the cover, unless forced', async () => {
    const widgets = [button('Pay'), button('Cookies', { overlay: true })];
    expect(await run(widgets, ['- tap: { label: Pay }'], BRIEFLY)).toContain(
      'is covered by button "Cookies"',
    );
    expect(
      await run(widgets, ['- { tap: { label: Pay }, force: true }', tapped(' Cookies')]),
    ).toBeNull();
  });

  test('scrolls a target into view to tap it', async () => {
    // Android lists only what shows, so a row has to be scrolled to before it can be named.
    const lead = isAndroid ? ['- scroll: { to: { label: Row 55 } }'] : [];
    expect(
      await run(manyButtons, [...lead, '- tap: { label: Row 55 }', tapped(' Row 55')]),
    ).toBeNull();
  });

  test('scrolls to an element, and says when the content ends', async () => {
    const steps = [
      '- scroll: { to: { label: Row 50 } }',
      '- assert: [{ visible: { label: Row 50 } }]',
    ];
    expect(await run(manyButtons, steps)).toBeNull();
    expect(await run(manyButtons, steps.slice(1), BRIEFLY)).toContain(
      isAndroid ? 'No element matches' : 'is outside the viewport',
    );
    expect(await run(manyButtons, ['- scroll: { to: { label: Row 99 } }'], BRIEFLY)).toContain(
      'end of the content',
    );
    const limited = ['- scroll: { to: { label: Row 50 }, maxScrolls: 1 }'];
    expect(await run(manyButtons, limited)).toContain('Stopped at maxScrolls (1)');
  });

  test('fill replaces, type appends and press edits', async () => {
    const steps = [
      '- fill: { into: { id: name }, text: "00005 é漢" }',
      '- type: { text: xy }',
      '- press: Backspace',
      '- assert: [{ value: { sel: { id: name }, equals: "00005 é漢x" } }]',
      '- fill: { into: { id: name }, text: "" }',
      '- assert: [{ value: { sel: { id: name }, equals: "" } }]',
    ];
    expect(
      await run([{ role: 'textbox', id: 'name', label: 'Name', value: 'old' }], steps),
    ).toBeNull();
  });

  test('setChecked taps only when the state differs', async () => {
    const set = (checked) => `- setChecked: { sel: { label: Gift }, checked: ${checked} }`;
    const yaml = `- name: t\n  steps:\n    ${[set(true), set(true), set(false)].join('\n    ')}`;
    const { manifest } = await runYaml(yaml, app([{ role: 'checkbox', label: 'Gift' }]));
    expect(manifest.ok).toBe(true);
    expect(manifest.scenarios[0].steps.map(({ actuations }) => actuations.length)).toEqual([
      1, 0, 1,
    ]);
  });

  test.skipIf(isDevice)(
    'selects an option, and lists the options when it is not there',
    async () => {
      const widgets = [{ role: 'combobox', label: 'Size', options: ['S', 'M'] }];
      const select = (label) => `- selectOption: { sel: { label: Size }, label: ${label} }`;
      expect(
        await run(widgets, [
          select('M'),
          '- assert: [{ value: { sel: { label: Size }, equals: M } }]',
        ]),
      ).toBeNull();
      expect(await run(widgets, [select('XL')], BRIEFLY)).toContain(
        'has no option "XL" after 0.2 s.\nTry: one of "S", "M"',
      );
    },
  );

  test.each([
    ['fill: { into: { label: Go }, text: x }', 'is not a field that takes text'],
    ['setChecked: { sel: { label: Go }, checked: true }', 'is not a checkbox'],
    [
      'selectOption: { sel: { label: Go }, label: x }',
      isDevice ? 'needs a web target' : 'is not a <select>',
    ],
    // Android's Back is a key, which always takes a press.
    ...(isAndroid
      ? []
      : [['back: {}', `There is no ${isDevice ? 'screen' : 'page'} to go back to.`]]),
  ])('refuses %s', async (step, reason) => {
    expect(await run([button('Go')], [`- ${step}`], BRIEFLY)).toContain(reason);
  });

  const form = [
    button('Pay', { disabled: true }),
    button('Back'),
    { role: 'textbox', id: 'name', label: 'Name', value: 'Ada' },
    { role: 'checkbox', label: 'Gift', checked: true },
    { role: 'checkbox', label: 'News' },
  ];

  test.each([
    ['exists: { label: Pay }', 'exists: { label: Refund }', 'No element matches'],
    [
      'exists: { label: Refund, negate: true }',
      'exists: { sel: { label: Pay }, negate: true }',
      'button "Pay" is there',
    ],
    [
      'value: { sel: { id: name }, matches: ^A }',
      'value: { sel: { id: name }, equals: ada }',
      'to equal "ada", but it is "Ada"',
    ],
    [
      'label: { sel: { id: log }, contains: Tap }',
      'label: { sel: { id: log }, contains: tap }',
      'to contain "tap", but it is "Tapped:"',
    ],
    [
      'text: { sel: { label: Back }, equals: Back }',
      'text: { sel: { label: Back }, matches: ^ack }',
      'to match /^ack/',
    ],
    [
      'count: { sel: { role: button }, equals: 2 }',
      'count: { sel: { role: button }, atLeast: 3 }',
      'at least 3 matches, but found 2',
    ],
    [
      'count: { sel: { role: link }, atMost: 0 }',
      'count: { sel: { role: button }, atMost: 1 }',
      'at most 1 match, but found 2',
    ],
    ['enabled: { label: Back }', 'enabled: { label: Pay }', 'button "Pay" to be enabled'],
    ['disabled: { label: Pay }', 'disabled: { role: button }', '2 elements match'],
    ['selected: { label: Gift }', 'selected: { label: News }', '"News" to be selected'],
  ])('passes %s, and fails %s', async (holds, fails, reason) => {
    expect(await run(form, [`- assert: [${holds}]`])).toBeNull();
    expect(await run(form, [`- assert: [${fails}]`], BRIEFLY)).toContain(reason);
  });

  test('waits for, until gone, until a change and until stillness', async () => {
    const widgets = [
      button('Load', { id: 'load', shows: 'late', hides: 'load' }),
      button('Late', { id: 'late', hidden: true }),
    ];
    const steps = [
      '- tap: { id: load }',
      '- wait: { until: { gone: { id: load } } }',
      '- wait: { for: { id: late } }',
      '- wait: { until: { enabled: { id: late } } }',
      '- wait: { until: settled }',
    ];
    expect(await run(widgets, steps)).toBeNull();
    const unchanged = await run(widgets, ['- wait: { until: screenChanged, timeout: 0.2 }']);
    expect(unchanged).toContain('The screen is the same after 0.2 s.');
  });

  test('starts each scenario afresh', async () => {
    const scenario = `- name: t\n  steps:\n    - tap: { label: A }\n    ${tapped(' A')}\n`;
    const { manifest } = await runYaml(scenario.repeat(2), app([button('A')]));
    expect(manifest.scenarios.map(({ status }) => status)).toEqual(['passed', 'passed']);
  });
}
