# It passes, but its selectors are poor. With SHOP_DEFECTS=brittle, `reins check` shows how they break.
- name: Add a tea, with brittle selectors
  steps:
    - fill: { into: { id: signin.email }, text: demo@example.com }
    - fill: { into: { id: signin.password }, text: "${secrets.SHOP_PASSWORD}" }
    - tap: { id: signin.submit }
    - tap: { label: Add to cart, index: 0 }
    - selectOption: { sel: { id: shop.sort }, label: "Price, low to high" }
    - tap: { role: link, label: Cart }
    - tap: { role: button, label: Remove }
  expect:
    - visible: { id: cart.empty }
