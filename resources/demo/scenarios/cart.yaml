- name: Change the cart
  steps:
    - fill: { into: { id: signin.email }, text: demo@example.com }
    - fill: { into: { id: signin.password }, text: "${secrets.SHOP_PASSWORD}" }
    - tap: { id: signin.submit }
    - tap: { label: Add to cart, within: { id: product.sencha } }
    - tap: { label: Add to cart, within: { id: product.assam } }
    - tap: { id: nav.cart }
    - tap: { label: Remove, within: { id: cart.row.assam } }
    # Gift wrap adds $2.00 to the $8.50 that is left.
    - setChecked: { sel: { id: cart.gift }, checked: true }
    - assert:
        - text: { sel: { id: cart.total }, equals: $10.50 }
    - tap: { label: Remove, within: { id: cart.row.sencha } }
  expect:
    - text: { sel: { id: nav.cart.count }, equals: "0" }
    - disabled: { id: cart.checkout }
