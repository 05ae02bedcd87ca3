- name: Sign in and out
  steps:
    - fill: { into: { id: signin.email }, text: demo@example.com }
    # A short password is turned down.
    - fill: { into: { id: signin.password }, text: tiny }
    - tap: { id: signin.submit }
    - assert:
        - text: { sel: { id: signin.error }, contains: too short }
    # The real one comes from .env, so this file can be shared.
    - fill: { into: { id: signin.password }, text: "${secrets.SHOP_PASSWORD}" }
    - setChecked: { sel: { id: signin.remember }, checked: true }
    - tap: { id: signin.submit }
    - wait: { for: { role: heading, label: Teas } }
    # The menu shows only while the pointer is over it.
    - hover: { id: nav.account }
    - tap: { id: nav.signout }
  expect:
    - visible: { id: signin.email }
    - title: { contains: Sign in }
