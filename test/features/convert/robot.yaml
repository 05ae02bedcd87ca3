# A scenario whose name starts with "Fails" must fail.
components:
  says:
    params: [text]
    steps: [assert: [text: { sel: { id: out }, equals: "${params.text}" }]]
  shows:
    params: [price]
    steps: [{ assert: [exists: { labelMatches: "^Total ${params.price}$" }], timeout: 0.3 }]
  signIn:
    params: [user, password]
    steps:
      - fill: { into: { label: Username }, text: "${params.user}" }
      - fill: { into: { label: Code }, text: "${params.password}" }
      - tap: { label: Sign in }
scenarios:
  - name: Finds what Reins finds
    steps:
      - fill: { into: { role: textbox, label: Username }, text: qa }
      - fill: { into: { role: textbox, name: Email }, text: qa@example.com }
      - selectOption: { sel: { label: Size }, label: Large }
      - fill: { into: { label: Note }, text: New }
      - tap: { label: Add, near: { label: Assam } }
      - use: { component: says, with: { text: assam } }
      - tap: { label: Add, rightOf: { label: Sencha }, above: { label: Assam } }
      - use: { component: says, with: { text: sencha } }
      - tap: { label: Pay, within: { id: till } }
      - use: { component: says, with: { text: framed } }
    expect:
      - value: { sel: { css: "#user" }, equals: qa }
      - value: { sel: { css: "#email" }, equals: qa@example.com }
      - value: { sel: { css: select }, equals: Large }
      - value: { sel: { css: textarea }, equals: New }
  - name: Fails on an error that comes with a slow answer
    steps:
      - tap: { label: Save }
      - { assert: [exists: { label: Not saved, negate: true }], timeout: 1.5 }
  - name: A value in a pattern is text
    data: [{ "the [id]": "[1]", the_price: (8.50), thePrice: other }]
    steps:
      - assert: [exists: { idMatches: "row.${row.the [id]}.*" }]
      - assert: [compare: { text: "${row.the [id]}[0]", equals: "[1][0]" }]
      - use: { component: shows, with: { price: "${row.the_price}" } }
  - name: Fails with a dot for any
    steps: [use: { component: shows, with: { price: .8.50. } }]
  - name: Sends JSON with its types
    steps:
      - http: { url: /echo, method: POST, json: { a.b: 1, c: "1", d: [true, null, []] }, saveBody: all, save: { flag: "$.d[0]" } }
      - assert: [compare: { text: "${vars.flag} ${vars.all}", equals: 'true {"a.b":1,"c":"1","d":[true,null,[]]}' }]
  - name: Fails on an error status
    steps: [http: { url: /missing }]
  - name: Fails without showing ${secrets.PASSWORD}
    steps:
      - fill: { into: { label: Code }, text: "${secrets.PASSWORD}" }
        extract: { typed: { sel: { label: Code } } }
      - { assert: [compare: { text: "${vars.typed}", equals: other }], timeout: 0 }
  - name: A member
    data: [{ visit: first }, { visit: second }]
    preconditions: { session: { component: signIn, with: { user: Mina, password: "${secrets.PASSWORD}" } } }
    steps: [assert: [exists: { label: Mina }]]
  - name: Two users
    preconditions: { session: { component: signIn, with: { user: Mina, password: "${secrets.PASSWORD}" } } }
    targets: { omar: { session: { component: signIn, with: { user: Omar, password: none } } }, guest: {} }
    steps:
      - { target: omar, tap: { label: Add, near: { label: Assam } } }
      - { target: omar, use: { component: says, with: { text: assam } } }
      - use: { component: says, with: { text: nothing } }
      - { target: omar, assert: [exists: { label: Omar }] }
      - { target: guest, assert: [exists: { label: Nobody }] }
    expect: [exists: { label: Mina }]
  - name: Undoes a request
    steps:
      - http: { url: /echo, method: POST, json: { id: 7 }, check: [{ at: $.id, equals: 7 }], save: { id: $.id }, undo: { url: "/undo?id=${vars.id}" } }
  - name: Fails in a cleanup, which then stops
    steps: [assert: [exists: { label: Nobody }]]
    cleanup: [{ on: always, steps: [manual: { label: Sweep up }, http: { url: /undo }] }]
  - name: Fails on a confirmation that no step expects
    steps: [eval: { script: "document.querySelector('h1').onclick = () => confirm('Sure?')" }, tap: { label: Nobody }]
