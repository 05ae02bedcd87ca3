// A task is a list of turns: what an agent can do from one look at the screen. A move is a verb,
// the texts that lead to its element from the top of the screen, and a value.
const SIGN_IN = [
  ['type', ['"Email"'], 'qa@example.com'],
  ['type', ['"Password"'], 'oolong-2049'],
  ['tap', ['button "Sign in"']],
];
const add = (tea) => ['tap', [tea, 'button "Add to cart"']];
const OPEN_CART = ['tap', ['link "Cart']];
const todo = (text) => ['submit', ['"What needs to be done?"'], text];

export const TASKS = [
  {
    name: 'Buy a tea',
    app: 'shop',
    turns: [
      SIGN_IN,
      [add('Sencha'), OPEN_CART],
      [['tap', ['button "Check']]],
      [
        ['type', ['"Delivery address"'], '1 Example Street'],
        ['tap', ['button "Place order']],
        ['wait', [], 'Thank you'],
      ],
    ],
    shows: '$8.50',
  },
  {
    name: 'Change the cart',
    app: 'shop',
    turns: [
      SIGN_IN,
      [add('Sencha'), add('Assam'), OPEN_CART],
      [
        ['tap', ['Assam', 'button "Remove"']],
        ['tap', ['checkbox "Gift']],
      ],
    ],
    shows: '$10.50',
  },
  {
    name: 'Search in vain',
    app: 'shop',
    turns: [SIGN_IN, [['type', ['"Search'], 'coffee']]],
    shows: 'No tea',
  },
  {
    name: 'Be turned down',
    app: 'shop',
    turns: [SIGN_IN.with(1, ['type', ['"Password"'], 'tiny'])],
    shows: 'too short',
  },
  {
    name: 'Finish a todo',
    app: 'todos',
    turns: [
      [todo('Buy milk'), todo('Walk the dog')],
      [['tap', [/\b(row|listitem)\b/, 'checkbox']]],
    ],
    shows: 'Clear completed',
  },
];
