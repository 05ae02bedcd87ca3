// A small shop: sign in, put teas in the cart, order.
const TEAS = [
  'Sencha',
  'Assam',
  ...Array.from(
    { length: 28 },
    (_, at) => `Blend ${String.fromCharCode(65 + (at % 26))}${at > 25 ? 'x' : ''}`,
  ),
];

export function shop(phone) {
  const title = { role: 'heading', id: 'title', label: 'Sign in' };
  const email = { role: 'textbox', id: 'signin.email', label: 'Email' };
  const password = { role: 'textbox', id: 'signin.password', label: 'Password', secure: true };
  const note = { role: 'heading', id: 'signin.error', label: 'Wrong password', hidden: true };
  const gift = { role: 'checkbox', id: 'cart.gift', label: 'Gift wrap' };
  const cart = [];

  const order = () => {
    title.label = `Ordered ${cart.join(', ')}${gift.checked ? ' as a gift' : ''}`;
    const requestBody = JSON.stringify({ cart });
    void phone.report?.({
      method: 'POST',
      url: 'https://shop.example/api/orders?v=2',
      status: 201,
      requestBody,
      durationMs: 12,
    });
  };
  const teas = TEAS.map((label) => ({
    role: 'button',
    label,
    onTap: () => (title.label = `${cart.push(label)} in the cart`),
  }));
  const signIn = () => {
    note.hidden = password.value === 'open sesame';
    if (!note.hidden) return;
    title.label = `Hello ${email.value}`;
    phone.show([
      title,
      gift,
      { role: 'button', id: phone.orderId ?? 'cart.order', label: 'Order', onTap: order },
      ...teas,
    ]);
  };
  return [
    title,
    email,
    password,
    note,
    { role: 'button', id: 'signin.submit', label: 'Sign in', onTap: signIn },
  ];
}
