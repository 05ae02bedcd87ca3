- name: Edit an order
  steps:
    - fill: { into: { role: textbox, name: Kind }, text: Oolong }
    - tap: { role: button, name: Search }
    - assert: [{ text: { sel: { id: count }, equals: 12 orders } }]
    - tap: { role: link, name: Order 112 }
    - tap: { role: link, name: Edit }
    - fill: { into: { role: textbox, name: Note }, text: Leave it at the door }
    - fill: { into: { role: textbox, name: Street }, text: 1 Example Street }
    - selectOption: { sel: { role: combobox, name: Tea }, option: Matcha }
    - setChecked: { sel: { role: checkbox, name: Gift }, checked: true }
    - tap: { role: button, name: Save }
    - assert: [{ text: { sel: { id: tea }, equals: Matcha } }]
    - tap: { role: link, name: All orders }
  expect:
    - exists: { role: cell, label: Leave it at the door }
