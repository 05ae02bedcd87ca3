- name: Buy two teas
  steps:
    - fill: { into: { id: signin.email }, text: demo@example.com }
    - fill: { into: { id: signin.password }, text: "${secrets.SHOP_PASSWORD}" }
    - tap: { id: signin.submit }
    # Every card has this button. `within` says which one is meant.
    - tap: { label: Add to cart, within: { id: product.sencha } }
    - tap: { label: Add to cart, within: { id: product.assam } }
    - tap: { id: nav.cart }
    - assert:
        - text: { sel: { id: cart.total }, equals: $14.50 }
    - tap: { id: cart.checkout }
    - fill: { into: { id: checkout.address }, text: 1 Example Street }
    - tap: { id: checkout.confirm }
  # The order takes a moment. Assertions wait for it, so no pause is needed.
  expect:
    - visible: { id: order.thanks }
    - text: { sel: { id: order.total }, equals: $14.50 }
    - url: { contains: /order/ }
