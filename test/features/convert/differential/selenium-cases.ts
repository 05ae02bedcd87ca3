// Tests of Selenium IDE, by the verdict that selenium-side-runner gives. One that fails does so at its end.
const open = (path) => ['open', path];
const says = (text) => ['assertText', 'id=out', text];
const click = (target) => ['click', target];
const [HOME, TABLE, FORM] = [open('/'), open('/table'), open('/form')];
const [POINTER, DIALOGS, FRAMES] = [open('/pointer'), open('/dialogs'), open('/frames')];
const byValue = (target, text) => ({
  targets: [
    [target, 'css:finder'],
    [`xpath=//td[contains(.,'${text}')]`, 'xpath:innerText'],
  ],
});
const JUNE = 'css=tr:nth-child(2) > .sum';

// prettier-ignore
export const SELENIUM = {
  passes: {
    'a cell holds its value': [TABLE, ['assertText', JUNE, '99', byValue(JUNE, 99)]],
    'a relative address and a link': [open('table'), ['assertTitle', 'Sums'], HOME, click('linkText=Sums'), ['assertTitle', 'Sums']],
    'the first match of a test id': [TABLE, click('css=[data-testid="drop"]'), says('May')],
    'an XPath axis': [TABLE, click("xpath=//td[.='June']/following-sibling::td/button"), says('June')],
    'a position counts what is hidden': [TABLE, click('xpath=(//li)[2]'), says('1')],
    'a hidden element is present': [HOME, ['assertElementPresent', 'id=ghost'], ['assertText', 'id=ghost', ''], ['assertElementNotPresent', 'id=none']],
    'a transparent element is not visible': [HOME, ['waitForElementNotVisible', 'id=faded', '5000']],
    'waits for a change': [HOME, click('id=load'), ['waitForElementNotPresent', 'id=spinner', '9000'], ['waitForElementVisible', 'id=done', '9000'], ['waitForText', 'id=done', 'Done']],
    'a wait outlasts a navigation': [HOME, click('id=late'), ['waitForElementPresent', 'css=.sum', '9000']],
    'escapes, capitals and spaces in a text': [HOME, ['assertText', 'id=lines', 'One\\ntwo'], ['verifyText', 'id=shout', ' QUIET '], ['assertText', 'id=price', '$8.50 (net)*'], ['assertNotText', 'id=price', 'Free']],
    'hidden fields have values and states': [FORM, ['assertValue', 'id=stamp', 's1'], ['assertChecked', 'id=styled'], ['assertNotEditable', 'id=fixed'], ['assertNotEditable', 'id=off'], ['assertEditable', 'id=name']],
    'type replaces the text, key by key': [FORM, ['type', 'id=search', 'tea'], says('Keyed tea'), ['type', 'name=name', 'Mina'], ['assertValue', 'name=name', 'Mina'], ['type', 'id=short', 'abcd'], ['assertValue', 'id=short', 'abc']],
    'keys follow the focus': [FORM, ['sendKeys', 'id=name', '${KEY_BACK_SPACE}ga${KEY_TAB}a b'], ['assertValue', 'id=name', 'Olga'], says('Keyed a b')],
    'a chord, and Enter': [FORM, ['sendKeys', 'id=name', '${KEY_CONTROL}a${KEY_CONTROL}Li ${KEY_SHIFT}b${KEY_NULL}o${KEY_ENTER}'], says('Li Bo,b,A')],
    'a password is still typed': [FORM, ['type', 'id=password', 'kettle-58'], ['executeScript', 'return password.value === "kettle-58"', 'same'], ['assert', 'same', 'true']],
    'options by label, value, index and id': [FORM, ['select', 'id=kind', 'label=Green'], ['assertSelectedValue', 'id=kind', 'g'], ['select', 'id=kind', 'index=1'], ['assertSelectedLabel', 'id=kind', 'Black'], ['select', 'id=kind', 'id=green'], ['assertSelectedLabel', 'id=kind', 'Green'], ['select', 'id=kind', 'value=b'], ['assertValue', 'id=kind', 'b']],
    'a selection adds to what is chosen': [FORM, ['addSelection', 'id=many', 'label=B'], ['addSelection', 'id=many', 'C'], ['removeSelection', 'id=many', 'label=B'], ['check', 'id=gift'], ['submit', 'id=form'], says('Old,b,A,C,on')],
    'stored texts, titles, attributes and counts': [TABLE, ['storeText', JUNE, 'sum'], ['storeTitle', 'title'], ['storeAttribute', `${JUNE}@class`, 'kind'], ['storeElementCount', 'css=li', 'n'], ['store', '${sum} ${title} ${kind} ${n} ${unset}', 'all'], ['executeScript', 'return ${all}.replace(/\\W+/g, "-")', 'all'], ['assert', 'all', '99-Sums-sum-3-unset-']],
    'a script keeps the types of its values': [HOME, ['executeScript', 'return 2', 'n'], ['store', '2', 's'], ['executeScript', 'return [${n} + 1, ${s} + 1]', 'both'], ['assert', 'both', '3,21']],
    'a value is never a part of a script': [HOME, ['store', '"); throw 1; ("', 'odd'], ['runScript', 'say(${odd})'], says('"); throw 1; ("')],
    'an asynchronous script': [HOME, ['executeAsyncScript', 'new Promise((done) => setTimeout(done, 50, 7))', 'n'], ['assert', 'n', '7']],
    'branches on scripts and on texts': [HOME, ['store', '5', 'n'], ['if', '${n} === 5'], click('id=none'), ['elseIf', '${n} > 4'], click('id=add'), ['else'], click('id=none'), ['end'], ['if', '${n} == "5"'], click('id=add'), ['end'], says('2')],
    'while, and do': [HOME, ['while', 'add.value < 3'], click('id=add'), ['end'], ['do'], click('id=add'), ['repeatIf', 'false'], says('4')],
    'forEach, and times': [HOME, ['storeJson', '[{"n": 1}, {"n": 2}]', 'list'], ['forEach', 'list', 'one'], ['runScript', 'add.value = +add.value + ${one}.n'], ['end'], ['store', '2', 'n'], ['times', '${n}'], click('id=add'), ['end'], says('5')],
    'commands that are off': [HOME, ['//click', 'id=none'], ['click', 'id=none', '', { skip: true }], ['echo', 'Hello'], says('Nothing')],
    'each kind of dialog': [DIALOGS, click('id=alert'), ['assertAlert', 'Saved (1)'], ['acceptAlert'], click('id=confirm'), ['assertConfirmation', 'Sure?'], ['dismissConfirmation'], says('false'), click('id=prompt'), ['answerPrompt', 'Mina'], says('Mina')],
    'only the chosen frame counts': [FRAMES, ['selectFrame', 'index=1'], click('id=go'), says('right'), ['selectFrame', 'relative=parent'], says('Nothing'), ['selectFrame', 'id=left'], says('Nothing')],
    'a second window': [HOME, ['storeWindowHandle', 'root'], ['click', 'id=popup', '', { opensWindow: true, windowHandleName: 'win', windowTimeout: 9000 }], ['selectWindow', 'handle=${win}'], ['waitForElementPresent', 'id=form', '9000'], ['close'], ['selectWindow', 'handle=${root}'], ['assertTitle', 'Home']],
    'the pointer comes, goes and drags': [POINTER, ['mouseOver', 'id=tip'], says('Over'), ['mouseOut', 'id=tip'], says('Away'), ['doubleClick', 'id=press'], says('Twice'), ['dragAndDropToObject', 'id=from', 'id=to'], says('Dropped')],
    'a script scrolls': [POINTER, ['runScript', 'window.scrollTo(0,500)'], ['executeScript', 'return scrollY', 'y'], ['assert', 'y', '500']],
  },
  fails: {
    'another cell holds the value': [TABLE, ['assertText', JUNE, '12', byValue(JUNE, 12)]],
    'only another locator finds the element': [HOME, ['click', 'css=.gone', '', { targets: [['css=.gone', 'css'], ['id=add', 'id']] }]],
    'a wrong title': [HOME, ['assertTitle', 'home']],
    'a part of the text': [HOME, ['assertText', 'id=price', '$8.50']],
    'a prefix is no pattern': [HOME, ['assertText', 'id=price', 'glob:$8*']],
    'a text that must not be there': [HOME, ['store', '$8.50 (net)*', 'price'], ['assertNotText', 'id=price', '${price}']],
    'a hidden element is not absent': [HOME, ['assertElementNotPresent', 'id=ghost']],
    'a hidden element never leaves': [HOME, ['waitForElementNotPresent', 'id=ghost', '300']],
    'a transparent element never shows': [HOME, ['waitForElementVisible', 'id=faded', '300']],
    'the first match is hidden': [TABLE, ['waitForElementVisible', 'css=li', '300']],
    'a failed verify': [HOME, ['verifyText', 'id=out', 'Something']],
    'a hidden value differs': [FORM, ['assertValue', 'id=stamp', 's2']],
    'a hidden box is checked': [FORM, ['assertNotChecked', 'id=styled']],
    'a read-only field': [FORM, ['assertEditable', 'id=fixed']],
    'no such option': [FORM, ['select', 'id=kind', 'label=g']],
    'type takes no key names': [FORM, ['type', 'id=name', 'A${KEY_ENTER}'], says('A,b,A')],
    'a script throws': [HOME, ['runScript', 'missing.call()']],
    'a text is no number': [HOME, ['store', '5', 'n'], ['if', '${n} === 5'], click('id=add'), ['end'], says('1')],
    'another message in the dialog': [DIALOGS, click('id=confirm'), ['assertConfirmation', 'Sure']],
    'the text is in another frame': [FRAMES, ['selectFrame', 'id=left'], click('id=go'), ['selectFrame', 'relative=top'], ['selectFrame', 'id=right'], says('left')],
  },
};
