export const AWKWARD = [
  `it's "so" \\ \\n \`x\``,
  '${HOME} @{a} %{PATH} $x \\(y) #{z}',
  ' two  spaces,\ta tab\u00a0 ',
  'one\ntwo\u2028*/ // # end',
  '緑茶 чай شاي 🍵',
  '# a=b ...',
];
const written = (text) => JSON.stringify(text.replaceAll('${', '$$${'));

/** Each text as a name, a cell, a param and a literal. The page shows the field's value as JSON. */
export const AWKWARD_FLOW = `components:
  enter:
    params: [the text]
    steps: [{ fill: { into: { id: note }, text: "[\${params.the text}]" } }]
scenarios:
${AWKWARD.map(
  (text) => `  - name: ${written(text)}
    data: [{ cell: ${written(text)} }]
    steps:
      - fill: { into: { id: note }, text: ${written(text)} }
        from: ${written(text)}
      - assert: [{ value: { sel: { id: note }, equals: "\${row.cell}" } }]
      - use: { component: enter, with: { the text: ${written(text)} } }
      - tap: { label: ${written(text.replace(/\s+/g, ' ').trim())} }
`,
).join('')}`;

const COMMON = `
      - tap: { role: button, label: Pay, within: { id: cart } }
        timeout: 9
      - doubleTap: { idMatches: "row.*", index: -1 }
      - longPress: { sel: { labelMatches: "(?i)^sen" }, duration: 0.8 }
      - setChecked: { sel: { role: switch, text: Gift }, checked: true }
      - fill: { into: { role: textbox, label: Password }, text: "\${secrets.PASSWORD}" }
      - type: { into: { id: [a, b] }, text: "\${row.tea}", submit: true }
        extract: { total: { sel: { id: total }, prop: text } }
      - press: Tab
      - clear: { into: { id: a } }
      - delete: { into: { id: a }, count: 2 }
      - scroll: { to: { label: End }, within: { id: list } }
      - dragTo: { from: { id: a }, to: { id: b } }
      - swipe: { on: { id: list }, direction: up }
      - swipe: { direction: left, amount: 1 }
      - swipe: { from: [1, 2], to: [3, 4] }
      - drag: { on: { id: list }, direction: right }
      - back: {}
      - relaunch: {}
      - wait: { for: { id: a } }
      - wait: { until: { gone: { id: a } }, timeout: 3 }
      - wait: { until: settled }
      - sleep: { seconds: 1, reason: It is slow }
      - if: { condition: { exists: { label: Accept } }, then: [{ use: { component: add, with: { tea: "\${vars.total}" } } }], else: [{ back: {} }] }
      - manual: { label: Sign it }
      - assert:
          - count: { sel: { idMatches: "row.*" }, atLeast: "\${row.count}" }
          - value: { sel: { id: a }, matches: "^\\\\d" }
          - label: { sel: { id: a }, contains: x }
          - text: { sel: { id: a }, equals: "\${vars.total}" }
          - enabled: { id: a }
          - disabled: { id: a }
          - selected: { id: a }
          - focused: { id: a }
          - visible: { id: a }`;

const DEVICE = `
      - tapPoint: { x: 0.5, y: 1 }
      - pinch: { sel: { id: map }, scale: 2 }
      - wait: { until: screenChanged }
      - openUrl: shop://cart
      - setOrientation: landscape
      - pressButton: home`;

const MORE = {
  robot: `
      - rightTap: { css: "#a > b", at: [1, 2], modifiers: [Shift] }
      - hover: { label: Menu }
      - selectOption: { sel: { label: Sort }, label: [A, B] }
      - select: { into: { id: a } }
      - copy: {}
      - paste: { into: { id: b } }
      - navigate: /cart
      - forward: {}
      - reload: {}
      - setViewport: { width: 390, height: 844 }
      - assert: [{ url: { contains: /cart } }, { title: { equals: Cart } }, { attribute: { sel: { id: a }, name: open, absent: true } }, { attribute: { sel: { id: a }, name: b, equals: c } }]`,
  xcuitest: `${DEVICE}
      - rotate: { sel: { id: map }, radians: -1 }
      - setPickerValue: { sel: { id: month }, value: April }
      - setClipboard: { text: a }
      - clearClipboard: {}
      - background: {}
      - foreground: {}`,
  uiautomator: `${DEVICE}
      - select: { into: { id: a } }
      - copy: {}
      - paste: { into: { id: b } }`,
};

/** Every step and assertion that the emitter has. */
export const everythingFor = (emitter) => `components:
  add: { params: [tea], steps: [{ tap: { role: button, label: "Add \${params.tea}" } }] }
scenarios:
  - name: Do everything
    tags: [smoke]
    data: [{ tea: Sencha, count: 1 }, { tea: Assam, count: 2 }]
    preconditions: { launchEnv: { MODE: test }, launchArgs: [-fast] }
    steps:${COMMON}${MORE[emitter]}
    cleanup: [{ on: failure, steps: [{ back: {} }] }, { on: always, steps: [{ press: Enter }] }]
  - { name: class, skip: Not yet, steps: [{ back: {} }] }
`;
