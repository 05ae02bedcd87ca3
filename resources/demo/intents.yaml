# reins plan --intent intents.yaml --run
- name: A change is kept
  steps:
    - { verb: reserve, resource: crate, values: { kilos: 5 } }
    - { verb: update, resource: crate, values: { kilos: 20 } }
    - { verb: read, resource: crate, fields: [kilos] }

- name: A released crate is gone
  steps:
    - { verb: read, resource: crate, expect: missing }

- name: A café cannot see another's crate
  steps:
    - { verb: create, resource: crate }
    - { verb: read, resource: crate, actor: hillside, expect: denied }
    - { verb: list, resource: crates, actor: hillside, expect: missing }

- name: A stranger sees no crates
  steps:
    - { verb: list, resource: crates, actor: stranger, expect: denied }
