- name: Open an issue
  steps:
    - fill: { into: { role: textbox, name: Username or Email Address }, text: tester }
    - fill: { into: { role: textbox, name: Password }, text: "${secrets.PASSWORD}" }
    - tap: { role: button, name: Sign In }
    - tap: { role: link, name: New Issue }
    - fill: { into: { role: textbox, name: Title }, text: The cart is empty }
    - fill: { into: { role: textbox, name: Leave a comment }, text: Add a tea first }
    - tap: { role: button, name: Create Issue }
    - assert: [{ exists: { role: heading, text: The cart is empty } }]
    - tap: { role: link, name: shop }
  expect:
    - exists: { role: link, name: README.md, index: 0 }
