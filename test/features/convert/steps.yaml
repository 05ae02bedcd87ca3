# A scenario whose name starts with "Fails" must fail.
components:
  says:
    params: [text]
    steps:
      - assert: [{ text: { sel: { id: out }, equals: "${params.text}" } }]
scenarios:
  - name: Pointer
    steps:
      - tap: { label: Save }
      - use: { component: says, with: { text: saved } }
      - doubleTap: { role: button, label: Save }
      - use: { component: says, with: { text: twice } }
      - rightTap: { traits: [button], text: Save }
      - use: { component: says, with: { text: menu } }
      - longPress: { sel: { label: Save }, duration: 0.1 }
      - tap: { label: Ask }
        dialog: { accept: true, text: Mina, messageMatches: ^Who }
      - use: { component: says, with: { text: Mina } }
      - dragTo: { from: { label: Leaf }, to: { label: Pot } }
      - use: { component: says, with: { text: dropped } }
      - hover: { id: pad }
      - use: { component: says, with: { text: over } }
      - scroll: { to: { label: End } }
      - assert: [{ visible: { label: End } }]
  - name: Names
    steps:
      - tap: { role: button, name: "save:" }
      - use: { component: says, with: { text: saved } }
      - doubleTap: { name: SAVE }
      - use: { component: says, with: { text: twice } }
      - fill: { into: { role: textbox, name: name }, text: Li }
      - assert: [{ value: { sel: { name: name }, equals: Li } }]
  - name: Fails on a part of a word
    steps:
      - { tap: { role: button, name: Sav }, timeout: 0.5 }
  - name: Fields
    data: [{ name: Omar, gift: yes }, { name: Li, gift: no }]
    steps:
      - type: { into: { label: Name }, text: " ${row.name}!" }
      - delete: { into: { value: "Ada ${row.name}!" }, count: 1 }
        extract: { whole: { sel: { label: Name } } }
      - fill: { into: { label: Note }, text: "${vars.whole}" }
      - clear: { into: { label: Name } }
      - setChecked: { sel: { label: Gift wrap }, checked: "${row.gift}" }
      - fill: { into: { label: Sort }, text: b, orSelect: true }
      - upload: { sel: { label: Photo }, files: cup.txt }
      - use: { component: says, with: { text: cup.txt } }
      - if:
          condition: { selected: { label: Gift wrap } }
          then: [{ selectOption: { sel: { label: Sort }, label: Name } }, { assert: [{ value: { sel: { label: Note }, equals: Ada Omar } }] }]
          else: [{ assert: [{ value: { sel: { label: Note }, equals: Ada Li } }, { value: { sel: { label: Sort }, equals: b } }] }]
  - name: Lists, tabs and interrupts
    interrupts: [{ condition: { exists: { label: Accept } }, steps: [{ tap: { label: Accept } }] }]
    steps:
      - tap: { label: Nag }
      - tap: { label: Remove, near: { label: Assam } }
      - assert: [{ exists: { label: Assam, negate: true } }, { count: { sel: { label: Remove }, equals: 2 } }]
      - forEach: { sel: { idMatches: remove.* }, as: item, steps: [{ tap: { id: "${vars.item}" } }] }
      - wait: { until: { gone: { label: Remove } } }
      - tap: { label: Sign in }
      - switchTab: { urlMatches: /popup }
      - tap: { label: Allow }
      - use: { component: says, with: { text: allowed } }
  - name: Backstage
    preconditions: { clock: "2031-04-09T07:05:00Z" }
    mocks: [{ match: { path: /api/teas }, respond: { status: 503 } }]
    steps:
      - tap: { label: Load }
      - use: { component: says, with: { text: status 503 } }
      - setMocks: []
      - tap: { label: Load }
      - wait: { until: { request: { path: /api/teas, status: 200 } } }
      - http: { url: /api/teas, status: 200, saveBody: teas }
      - parseJson: { from: "${vars.teas}", extract: [{ var: tea, path: "[0].name" }] }
      - generate: { random: { string: { length: 4, charset: hex } }, into: { var: tag } }
      - generate: { datetime: { format: "%Y", offsetDays: 1 }, into: { var: year } }
      - totp: { secret: JBSWY3DPEHPK3PXP, into: { var: code } }
      - fill: { into: { label: Note }, text: "${vars.tea} ${vars.tag} ${vars.year} ${vars.code}" }
    expect:
      - value: { sel: { label: Note }, matches: '^Sencha [\da-f]{4} 2\d{3} \d{6}$' }
  - name: Runs a program and a script
    steps:
      - exec:
          command: node
          args: [-p, "process.argv[1] + process.env.TEA + fs.readFileSync(0)", "it's "]
          env: { TEA: Sencha }
          stdin: "!"
          into: { var: said }
      - eval:
          script: "const { said, n } = args; return `${said} $${n + 1}`"
          args: { said: "${vars.said}", n: 2 }
          into: { var: line }
      - fill: { into: { label: Note }, text: "${vars.line}" }
    expect:
      - value: { sel: { label: Note }, equals: "it's Sencha! $3" }
  - name: Fails on a program that fails
    steps: [{ exec: [node, -e, process.exit(2)] }]
  - name: Fails on a script that throws
    steps: [{ eval: throw 1 }]
  - name: Fails on several matches
    steps: [{ tap: { label: Remove }, timeout: 0.3 }]
  - name: Fails on another letter case
    steps: [{ tap: { role: button, label: save }, timeout: 0.3 }]
  - name: Fails without a dialog
    steps: [{ tap: { label: Save }, dialog: { accept: true }, timeout: 0.5 }]
  - name: Fails in its cleanup
    steps: [{ tap: { label: Save } }]
    cleanup: [{ on: success, steps: [{ manual: { label: Sweep up } }] }]
