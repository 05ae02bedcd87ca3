// Recordings of Chrome, by the verdict that @puppeteer/replay gives. One that fails does so at its end.
export const RECORDED_SITE = 'http://recorded.test';

const chains = (selectors) => [selectors].flat().map((one) => [one].flat());
const on = (type) => (selectors, more) => ({ type, selectors: chains(selectors), ...more });
export const [hover, waitFor] = [on('hover'), on('waitForElement')];
export const click = (selectors, more) =>
  on('click')(selectors, { offsetX: 5, offsetY: 5, ...more });
export const change = (selectors, value) => on('change')(selectors, { value });
export const leadsTo = (path) => ({
  assertedEvents: [{ type: 'navigation', url: RECORDED_SITE + path, title: '' }],
});
export const open = (path) => ({ type: 'navigate', url: RECORDED_SITE + path, ...leadsTo(path) });
export const says = (textContent, more) =>
  waitFor('#out', { properties: { textContent }, ...more });
export const holds = (expression) => ({ type: 'waitForExpression', expression });
export const [down, up] = ['keyDown', 'keyUp'].map((type) => (key) => ({ type, key }));
const [HOME, TABLE, FORM] = [open('/'), open('/table'), open('/form')];
const [POINTER, FRAMES] = [open('/pointer'), open('/frames')];
const JUNE = 'tr:nth-of-type(2) > td.sum';
const POPUP = { target: `${RECORDED_SITE}/form` };

// prettier-ignore
export const CHROME = {
  passes: {
    'a cell holds its value': [TABLE, waitFor([JUNE, 'text/99'], { properties: { innerText: '99' } })],
    'a link leads on': [HOME, click(['aria/Sums', 'a:nth-of-type(1)'], leadsTo('/table')), waitFor('aria/June')],
    'a navigation may lead anywhere': [HOME, click('#late', leadsTo('/elsewhere')), holds('document.title === "Sums"')],
    'a route is a navigation': [HOME, click('#route', leadsTo('/next'))],
    'a key leads on as it goes up': [HOME, down('Tab'), up('Tab'), down('Enter'), up('Enter'), waitFor('.sum', { count: 3 })],
    'the first match of one selector': [TABLE, click('[data-testid="drop"]'), says('May')],
    'an XPath axis': [TABLE, click("xpath///td[.='July']/following-sibling::td/button"), says('July')],
    'a hidden element counts': [TABLE, waitFor('li', { operator: '==', count: 3 }), waitFor('li[hidden]')],
    'at most, and not exactly': [TABLE, waitFor('.sum', { operator: '<=', count: 3 }), waitFor('.sum', { operator: '==', count: 2, visible: false })],
    'an element leaves': [HOME, click('#load'), waitFor(['aria/Loading', '#spinner'], { visible: false }), waitFor('#done:not([hidden])')],
    'an XPath counts': [TABLE, waitFor('xpath///td[@class="sum"]', { count: 3 })],
    'attributes of every match': [TABLE, waitFor('button', { count: 3, attributes: { 'data-testid': 'drop' } })],
    'nested and hidden properties': [HOME, waitFor('#faded', { properties: { style: { opacity: '0' }, hidden: false } }), waitFor('#shout', { properties: { textContent: 'quiet' } })],
    'a property must differ': [FORM, waitFor('#gift', { properties: { checked: true }, visible: false })],
    'an expression comes true': [HOME, click('#load'), holds('window.ready'), holds('Promise.resolve(`${1 + 1}` === "2")')],
    'a required field by its name': [FORM, change(['aria/Name', '#name'], 'Mina ${HOME}'), down('Enter'), up('Enter'), says('Mina ${HOME},b,A')],
    'a change is typed': [FORM, change('#search', 't'), up('t'), change('#search', 'tea'), says('Keyed tea')],
    'a list, a date and an emptied field': [FORM, change('#kind', 'g'), change('#day', '2031-04-09'), change('#name', ''), click('#send'), says(',g,A'), waitFor('#day', { properties: { value: '2031-04-09' } })],
    'a password is still typed': [FORM, change('#password', 'kettle-58'), waitFor('#password', { properties: { value: 'kettle-58' } }), holds('`=${password.value}` === "=kettle-58"')],
    'a chord': [FORM, click('#name'), down('Control'), down('a'), up('a'), up('Control'), down('Backspace'), up('Backspace'), waitFor('#name', { properties: { value: '' } })],
    'the offset of a click': [POINTER, click('#bar', { offsetX: 20.5 }), says('Left')],
    'other clicks': [POINTER, down('Shift'), click('#press'), up('Shift'), says('Shifted'), click('#press', { type: 'doubleClick' }), says('Twice'), click('#press', { button: 'secondary' }), says('Menu')],
    'a held click': [POINTER, click('#hold', { duration: 600 }), says('Held'), hover('text/Tip'), says('Over')],
    'a shadow root': [POINTER, click([['#host', '.deep'], 'pierce/.deep']), says('Deep'), waitFor('pierce/.deep'), waitFor([['#host', 'button']])],
    'scrolls': [POINTER, on('scroll')('#box', { y: 120 }), says('At 120'), { type: 'scroll', y: 300 }, holds('scrollY === 300')],
    'the viewport': [{ type: 'setViewport', width: 640, height: 480, deviceScaleFactor: 1, isMobile: false, hasTouch: false, isLandscape: false }, HOME, holds('innerWidth === 640')],
    'only its frame counts': [FRAMES, click('#go', { frame: [1] }), says('right', { frame: [1] }), says('Nothing', { frame: [0] }), says('Nothing')],
    'a second tab': [HOME, click('#popup'), click('#send', POPUP), says('Old,b,A', POPUP), { type: 'close', ...POPUP }, says('Nothing')],
  },
  fails: {
    'another cell holds the value': [TABLE, waitFor([JUNE, 'text/12'], { properties: { innerText: '12' } })],
    'a link leads nowhere': [HOME, click('#stay', leadsTo('/table'))],
    'no such element': [HOME, click(['aria/Remove', '#remove'])],
    'a hidden element is not absent': [HOME, waitFor('#ghost', { visible: false })],
    'a name is not absent': [HOME, waitFor(['aria/Add', '#renamed'], { visible: false })],
    'too many, with the hidden one': [TABLE, waitFor('li', { operator: '<=', count: 2 })],
    'too few': [TABLE, click('button'), waitFor('.sum', { count: 3 })],
    'a count that must differ': [TABLE, waitFor('.sum', { operator: '==', count: 3, visible: false })],
    'a property of only one match': [TABLE, waitFor('.sum', { properties: { innerText: '40' } })],
    'the shown text is not the content': [HOME, waitFor('#shout', { properties: { textContent: 'QUIET' } })],
    'a wrong attribute': [FORM, waitFor('#short', { attributes: { maxlength: '4' } })],
    'a name in another case': [HOME, waitFor('aria/add')],
    'an expression stays false': [HOME, holds('window.ready')],
    'a disabled field': [FORM, change('#off', 'x')],
    'a click off the middle': [POINTER, click('#bar'), says('Middle')],
    'CSS does not pierce': [POINTER, waitFor('.deep')],
    'the text is in another frame': [FRAMES, click('#go', { frame: [0] }), says('left', { frame: [1] })],
    'the element is only in a frame': [FRAMES, click('#go', { frame: [0] }), says('left')],
  },
};
