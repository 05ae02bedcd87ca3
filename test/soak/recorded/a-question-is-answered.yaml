- name: A question is answered
  targets:
    helper: {}
  steps:
    - fill: { into: { role: textbox, name: Username or Email Address }, text: tester }
    - fill: { into: { role: textbox, name: Password }, text: "${secrets.PASSWORD}" }
    - tap: { role: button, name: Sign In }
    - tap: { role: menu, name: Create }
    - tap: { role: menuitem, name: New Repository }
    - type: { into: { role: textbox, name: Repository Name }, text: sencha }
    - tap: { role: button, name: Create Repository }
    - tap: { role: link, name: Issues, within: { role: navigation, text: Packages } }
    - tap: { role: link, name: New Issue }
    - type: { into: { role: textbox, name: Title }, text: How hot is the water? }
    - tap: { role: button, name: Create Issue }
    - fill: { into: { role: textbox, name: Username or Email Address }, text: helper }
      target: helper
    - fill: { into: { role: textbox, name: Password }, text: "${secrets.PASSWORD_2}" }
      target: helper
    - tap: { role: button, name: Sign In }
      target: helper
    - navigate: /tester/sencha/issues/1
      target: helper
    - type: { into: { role: textbox, name: Leave a comment }, text: Eighty degrees }
      target: helper
    - tap: { role: button, name: Comment }
      target: helper
    - reload: {}
    - assert:
        - exists: { text: Eighty degrees, css: div.render-content p }
  cleanup:
    - on: always
      steps:
        - navigate: /tester/sencha/settings
        - tap: { role: button, name: Delete This Repository }
        - type: { into: { role: textbox, name: Repository Name, within: { role: form, text: "Enter the repository name as confirmation:" } }, text: sencha }
        - tap: { role: button, name: Delete Repository }
