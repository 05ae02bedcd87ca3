- name: Search and sort the teas
  steps:
    - fill: { into: { id: signin.email }, text: demo@example.com }
    - fill: { into: { id: signin.password }, text: "${secrets.SHOP_PASSWORD}" }
    - tap: { id: signin.submit }
    - scroll: { to: { id: product.yunnan-gold } }
    # The list narrows with each key.
    - type: { into: { id: shop.search }, text: green }
    - assert:
        - count: { sel: { idMatches: "product.*" }, equals: 2 }
    - selectOption: { sel: { id: shop.sort }, label: "Price, low to high" }
    - assert:
        - text: { sel: { idMatches: "product.*", index: 0 }, contains: Sencha }
    - fill: { into: { id: shop.search }, text: coffee }
  expect:
    - visible: { id: shop.empty }
