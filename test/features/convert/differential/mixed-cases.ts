// Longer cases that mix the commands, as people write them.
import {
  change,
  click,
  down,
  holds,
  hover,
  leadsTo,
  open,
  says,
  up,
  waitFor,
} from './chrome-cases.ts';

// prettier-ignore
export const MIXED_CHROME = {
  passes: {
    'rows are dropped from the end': [open('/table'), click(['tr:nth-of-type(3) button', 'xpath//html/body/table/tbody/tr[3]/td[3]/button']), click('aria/Drop[role="button"]'), says('May'), waitFor('aria/Drop[role="button"]', { operator: '==', count: 1 })],
    'a form is sent with Space': [open('/form'), click('#gift'), down('Tab'), up('Tab'), down(' '), up(' '), says('Old,b,A,on')],
    'two lines in a text area': [open('/form'), change('textarea', 'One\nTwo 茶'), waitFor('#note', { properties: { value: 'One\nTwo 茶' } })],
    'a text by its beginning': [open('/'), click('text/Rou', leadsTo('/next')), holds('location.pathname === "/next"'), waitFor('text/8.50')],
    'a limited field keeps its limit': [open('/form'), change('#short', 'abcdef'), waitFor('#short', { properties: { value: 'abc' }, attributes: { maxlength: '3' } })],
    'the second selector of a wait': [open('/'), waitFor(['#gone', 'xpath///p[@id="price"]']), waitFor('#gone', { operator: '<=', count: 0 })],
  },
  fails: {
    'a hidden button is clicked': [open('/'), click('#ghost')],
    'the pointer has moved on': [open('/pointer'), hover('#tip'), hover('#bar'), says('Over')],
    'a name is counted too often': [open('/table'), waitFor('aria/Drop[role="button"]', { count: 4 })],
    'Enter leads nowhere': [open('/form'), click('#name'), { ...down('Enter'), ...leadsTo('/form') }],
  },
};

const out = (text) => ['assertText', 'id=out', text];

// prettier-ignore
export const MIXED_SELENIUM = {
  passes: {
    'every row is dropped in a loop': [['open', '/table'], ['storeElementCount', 'css=tr', 'left'], ['while', '${left} > 0'], ['click', 'css=tr button'], ['storeElementCount', 'css=tr', 'left'], ['end'], out('July'), ['verifyElementNotPresent', 'css=td']],
    'a variable in a locator': [['open', '/table'], ['store', '2', 'row'], ['store', 'July', 'month'], ['assertText', 'css=tr:nth-child(${row}) .sum', '99'], ['assertText', 'xpath=//tr[${row}]/td[1]', 'June'], ['click', "xpath=//tr[td='${month}']//button"], out('${month}')],
    'a loop in a loop': [['open', '/'], ['executeScript', 'return ["a", "b"]', 'letters'], ['forEach', 'letters', 'letter'], ['forEach', 'letters', 'inner'], ['if', '${letter} === "b"'], ['click', 'id=add'], ['end'], ['end'], ['end'], out('2')],
    'a value is copied between fields': [['open', '/form'], ['storeValue', 'id=name', 'was'], ['type', 'id=note', '${was}\\n${was}'], ['assertValue', 'id=note', 'Old\\nOld'], ['type', 'id=name', ''], ['assertValue', 'id=name', '']],
    'a prompt is dismissed': [['open', '/dialogs'], ['click', 'id=prompt'], ['assertPrompt', 'Who?'], ['dismissPrompt'], out(''), ['click', 'xpath=//button[contains(.,"Confirm")]'], ['acceptConfirmation'], out('true')],
    'a part of a link, and a press by hand': [['open', '/'], ['assertText', 'partialLinkText=Stay', 'Stay here'], ['open', '/pointer'], ['mouseDown', 'id=from'], ['mouseOver', 'id=to'], ['mouseUp', 'id=to'], out('Dropped')],
  },
  fails: {
    'a box is unchecked again': [['open', '/form'], ['check', 'name=gift'], ['uncheck', 'name=gift'], ['assertChecked', 'name=gift']],
    'a link in another case': [['open', '/'], ['click', 'linkText=sums']],
    'a missing attribute is null': [['open', '/form'], ['storeAttribute', 'id=name@data-none', 'none'], ['assert', 'none', '']],
    'a field never becomes editable': [['open', '/form'], ['waitForElementEditable', 'id=off', '300']],
  },
};
