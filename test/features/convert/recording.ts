/** Its title tells all that was done to it. */
export const FORM = `<form onsubmit="document.title = JSON.stringify([...new FormData(this).values(), marks]); total.textContent = 'Total 9'; return false">
  <label>Name <input id="name" name="name"></label><input id="code" name="code">
  <select id="kind" name="kind"><option value="b">Black<option value="g">Green</select>
  <input type="checkbox" name="gift" data-testid="gift">
  <button type="button" onclick="marks.push(event.shiftKey)" ondblclick="marks.push('twice')"><span>Mark</span></button>
  <div id="host"></div><button>Order</button><p id="total"></p></form>
<script>marks = []; host.attachShadow({ mode: 'open' }).innerHTML = '<i onmouseenter="marks.push(1)">Hint</i>'</script>`;

const click = (selectors, type = 'click') => ({
  type,
  target: 'main',
  selectors,
  offsetX: 4,
  offsetY: 4,
});
const key = (type, name) => ({ type, target: 'main', key: name });
const NAME = [['aria/Name'], ['#name'], ['xpath///*[@id="name"]'], ['pierce/#name']];
const KIND = [['#kind'], ['xpath///*[@id="kind"]'], ['text/b']];
const MARK = [
  ['aria/Mark', 'aria/[role="generic"]'],
  ['button:nth-of-type(1) > span'],
  ['text/Mark'],
];

export const RECORDING = (url, total) => ({
  title: 'Order a tea',
  steps: [
    {
      type: 'setViewport',
      width: 900,
      height: 700,
      deviceScaleFactor: 1,
      isMobile: false,
      hasTouch: false,
      isLandscape: false,
    },
    { type: 'navigate', url, assertedEvents: [{ type: 'navigation', url, title: '' }] },
    click(NAME),
    { type: 'change', target: 'main', selectors: NAME, value: 'Mina ${HOME} "茶"' },
    key('keyDown', 'Tab'),
    key('keyUp', 'Tab'),
    {
      type: 'change',
      target: 'main',
      selectors: [['xpath//html/body/form/input[1]']],
      value: '007',
    },
    click(KIND),
    { type: 'change', target: 'main', selectors: KIND, value: 'g' },
    click([['input:nth-of-type(2)'], ["[data-testid='gift']"]]),
    key('keyDown', 'Shift'),
    click(MARK),
    key('keyUp', 'Shift'),
    click(MARK, 'doubleClick'),
    { type: 'hover', target: 'main', selectors: [['#host', 'i']] },
    click([['aria/Order[role="button"]']]),
    {
      type: 'waitForElement',
      target: 'main',
      selectors: [['#total']],
      properties: { textContent: total },
      timeout: 1000,
    },
  ],
});
