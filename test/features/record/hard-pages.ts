// Small pages with what makes real apps hard to record. Each puts its outcome in its title.
// A case runs in a window too, unless it is only about the selector or the replay.
import { expect } from 'vitest';

const sets = (title) => `onclick="document.title = '${title}'"`;
const box = 'width: 160px; height: 60px; margin: 30px; border: 1px solid';

export const HARD_PAGES = {
  'a menu that opens on hover': {
    page: `<style>ul { display: none; margin: 0 } nav:hover ul { display: block }</style>
      <nav style="width: 200px"><span>Account</span><ul><li><a href=# ${sets('orders')}>Orders</a></ul></nav>`,
    async act(user) {
      await user.move('span');
      await user.click('a');
    },
    steps: ['hover: { name: Account }', 'tap: { role: link, name: Orders }'],
    title: 'orders',
  },

  'a custom context menu': {
    page: `<p style="width: 90px" oncontextmenu="event.preventDefault(); menu.hidden = false">report.pdf</p>
      <div id=menu role=menu hidden><div role=menuitem ${sets('renamed')}>Rename</div></div>`,
    async act(user) {
      await user.click('p', { button: 'right' });
      await user.click('[role=menuitem]');
    },
    steps: ['rightTap: { name: report.pdf }', 'tap: { role: menuitem, name: Rename }'],
    title: 'renamed',
  },

  'a custom dropdown': {
    page: `<div role=combobox aria-label=Kind tabindex=0 onmousedown="setTimeout(show, 80)">Choose…</div><script>
      function show() {
        document.body.insertAdjacentHTML('beforeend', '<ul role=listbox><li role=option>Black<li role=option id=green>Green</ul>');
        document.querySelector('ul').onclick = (e) => { document.title = e.target.textContent; e.currentTarget.remove() };
      }</script>`,
    async act(user) {
      await user.click('[role=combobox]');
      await user.click('#green');
    },
    steps: ['tap: { role: combobox, name: Kind }', 'tap: { role: option, name: Green }'],
    title: 'Green',
    ways: ['mirror'],
  },

  'HTML5 drag and drop': {
    page: `<div id=card draggable=true style="${box}" ondragstart="event.dataTransfer.setData('text', 'Sencha')">Sencha</div>
      <section aria-label=Basket style="${box}" ondragover="event.preventDefault()"
        ondrop="document.title = event.dataTransfer.getData('text'); this.append(card)"></section>`,
    act: (user) => user.drag('#card', 'section'),
    steps: ['dragTo: { from: { name: Sencha }, to: { role: region, name: Basket } }'],
    title: 'Sencha',
  },

  'a pointer drag in a list that sorts itself on the way': {
    page: `<ul style="user-select: none; width: 200px"><li id=a>Assam<li>Bancha<li id=c>Ceylon</ul><style>li { height: 40px }</style><script>
      let held;
      onpointerdown = (e) => (held = e.target.closest('li'));
      onpointermove = (e) => { const over = e.target.closest('li'); if (held && over && over !== held) over.after(held) };
      onpointerup = () => { held = null; document.title = [...document.querySelectorAll('li')].map((li) => li.textContent[0]).join('') };
      </script>`,
    act: (user) => user.drag('#a', '#c'),
    steps: [
      'dragTo: { from: { role: listitem, name: Assam }, to: { role: listitem, name: Ceylon } }',
    ],
    title: 'BCA',
  },

  'IME and AltGr text': {
    page: '<input aria-label=Note oninput="document.title = value">',
    async act(user) {
      await user.click('input');
      for (const text of ['ｏ', 'お', 'おちゃ']) await user.send({ kind: 'compose', text });
      await user.send({ kind: 'insert', text: 'お茶' });
      await user.type('@{');
    },
    steps: ['fill: { into: { role: textbox, name: Note }, text: "お茶@{" }'],
    title: 'お茶@{',
  },

  'a masked phone field': {
    page: `<input aria-label=Phone><script>
      let digits = '';
      document.querySelector('input').onkeydown = (e) => {
        e.preventDefault();
        if (/^\\d$/.test(e.key)) digits += e.key;
        document.title = e.target.value = digits.replace(/^(\\d{3})(\\d{0,3})/, '($1) $2-').replace(/-$/, '');
      };</script>`,
    async act(user) {
      await user.click('input');
      await user.type('5550100123');
    },
    steps: ['type: { into: { role: textbox, name: Phone }, text: "5550100123" }'],
    title: '(555) 010-0123',
  },

  'a click that misses, as leaving a field shows a hint': {
    page: `<title>Sent</title><input aria-label=Email onblur="hint.hidden = false"><p id=hint hidden style="height: 60px">Hint</p>
      <div><button onclick="document.title += ' once'">Save</button></div>`,
    async act(user) {
      await user.click('input');
      await user.type('a');
      await user.click('button');
      await user.click('button');
    },
    steps: [
      /^fill: /,
      /tap: \{ role: button, name: Save \}\s+force: true/,
      'tap: { role: button, name: Save }',
    ],
    title: 'Sent once',
  },

  'rich text': {
    page: `<button onmousedown="event.preventDefault()" onclick="document.execCommand('italic')">Italic</button>
      <div contenteditable role=textbox aria-label=Body style="${box}" oninput="document.title = innerHTML.replaceAll('&amp;nbsp;', ' ')"></div>`,
    async act(user) {
      await user.click('div');
      await user.type('Hot ');
      await user.press('ControlOrMeta+B');
      await user.type('tea');
      await user.click('button');
      await user.press('Enter');
      await user.type('now');
    },
    steps: [
      'type: { into: { role: textbox, name: Body }, text: "Hot " }',
      'press: ControlOrMeta+B',
      'type: { text: tea }',
      'tap: { role: button, name: Italic }',
      'type: { text: "\\nnow" }',
    ],
    title: /^Hot <b>tea<\/b><div>.*<i>.*now/,
  },

  'a native date field': {
    page: '<label>Delivery <input type=date onchange="document.title = value"></label>',
    async act(user) {
      if (user.way === 'mirror')
        return user.send({
          kind: 'setValue',
          ref: (await user.find('input')).ref,
          value: '2031-04-09',
        });
      await user.press('Tab');
      await user.type('04092031');
    },
    steps: ['fill: { into: { role: textbox, name: Delivery }, text: 2031-04-09 }'],
    title: '2031-04-09',
  },

  'a hidden file input behind a button': {
    page: `<button onclick="file.click()">Attach</button>
      <input id=file type=file hidden onchange="files[0].text().then((text) => (document.title = files[0].name + ' ' + text))">`,
    async act(user) {
      await user.click('button');
      await user.chooseFile();
      await user.sees('cup.txt sencha');
    },
    steps: ['upload: { sel: { role: button, name: Attach }, files: [cup.txt] }'],
    title: 'cup.txt sencha',
  },

  'a field in a shadow root': {
    page: `<div><template shadowrootmode=open><label>Voucher <input oninput="document.title = value"></label></template></div>`,
    async act(user) {
      await user.click('input');
      await user.type('TEA');
    },
    steps: ['fill: { into: { role: textbox, name: Voucher }, text: TEA }'],
    title: 'TEA',
  },

  'a cross-origin iframe': {
    page: ({ otherSite }) => ({
      '/': `<h1>Pay</h1><iframe src="${otherSite}card"></iframe><script>onmessage = (e) => (document.title = e.data)</script>`,
      '/card': `<input aria-label=Holder><button onclick="parent.postMessage(previousSibling.value, '*')">Confirm</button>`,
    }),
    async act(user) {
      await user.isHeard('input');
      await user.click('input');
      await user.type('QA');
      await user.click('button');
      await user.sees('QA');
    },
    steps: [
      'fill: { into: { role: textbox, name: Holder }, text: QA }',
      'tap: { role: button, name: Confirm }',
    ],
    title: 'QA',
  },

  'a popup that closes itself': {
    page: () => ({
      '/': `<button id=connect onclick="open('/consent', '', 'width=400,height=300')">Connect</button>
        <button id=next onclick="document.title += ' and on'">Continue</button>`,
      '/consent': `<button id=allow onclick="opener.document.title = 'allowed'; window.close()">Allow</button>`,
    }),
    async act(user) {
      await user.click('#connect');
      await user.goToTab(1);
      await user.isHeard('#allow');
      await user.click('#allow');
      await user.click('#next');
    },
    steps: [
      'tap: { role: button, name: Connect }',
      'switchTab: { urlMatches: /consent }',
      'tap: { role: button, name: Allow }',
      'switchTab: { index: 0 }',
      'tap: { role: button, name: Continue }',
    ],
    title: 'allowed and on',
  },

  'confirm and prompt': {
    page: `<button id=a onclick="document.title += confirm('Sure?')">Delete</button>
      <button id=b onclick="setTimeout(() => (document.title += ' ' + prompt('Name?', 'old')), 50)">Rename</button>`,
    async act(user) {
      user.willAnswer(true);
      await user.click('#a');
      user.willAnswer(true, 'Hōjicha');
      await user.click('#b');
      await user.sees('true Hōjicha');
      user.willAnswer(false);
      await user.click('#a');
    },
    steps: [
      'tap: { role: button, name: Delete }\n  dialog: { accept: true }',
      'tap: { role: button, name: Rename }\n  dialog: { accept: true, text: Hōjicha }',
      'tap: { role: button, name: Delete }\n  dialog: { accept: false }',
    ],
    title: 'true Hōjichafalse',
  },

  'row 5,000 of a virtual list': {
    page: `<body style="margin: 0"><div data-testid=rows style="height: 100vh; overflow: auto"><div style="height: 96000px; position: relative"></div></div><script>
      const list = document.querySelector('div');
      (list.onscroll = () => {
        const first = Math.floor(list.scrollTop / 16);
        list.firstChild.innerHTML = Array.from({ length: 46 }, (_, at) => first + at)
          .map((row) => '<a href=# id=r' + (row + 1) + ' style="position: absolute; font: 12px/16px sans-serif; top: ' + row * 16 + 'px">Row ' + (row + 1) + '</a>').join('');
      })();
      onclick = (e) => { e.preventDefault(); document.title = e.target.textContent };</script>`,
    async act(user) {
      await user.send({ kind: 'wheel', point: { x: 300, y: 300 }, by: { x: 0, y: 79_700 } });
      await user.click('#r5000');
    },
    steps: [
      /^scroll: { to: { role: link, name: Row 5000 }, within: { id: rows }, maxScrolls: \d+ }$/,
      'tap: { role: link, name: Row 5000 }',
    ],
    title: 'Row 5000',
    ways: ['mirror'],
  },

  'a target that is still sliding in': {
    page: `<button id=open onclick="drawer.hidden = false; drawer.animate({ left: ['900px', '200px'] }, 700).onfinish = () => (drawer.className = 'in')">Filters</button>
      <div id=drawer hidden style="position: fixed; left: 200px"><button onclick="document.title = drawer.offsetLeft === 200 ? 'applied in' : 'applied on the move'">Apply</button></div>`,
    async act(user) {
      await user.click('#open');
      await user.click('.in button');
    },
    steps: ['tap: { role: button, name: Filters }', 'tap: { role: button, name: Apply }'],
    title: 'applied in',
    ways: ['mirror'],
  },

  'a target under a sticky header': {
    page: `<body style="margin: 0; height: 3000px"><header style="position: sticky; top: 0; z-index: 1; height: 120px; background: white" ${sets('header')}>Shop</header>
      <button id=skip onclick="window.scrollTo(0, 900)">Skip down</button>
      <button id=buy style="position: absolute; top: 940px; left: 20px" ${sets('bought')}>Buy</button>`,
    async act(user) {
      await user.click('#skip');
      await user.send({ kind: 'wheel', point: { x: 300, y: 300 }, by: { x: 0, y: -300 } });
      await expect.poll(async () => (await user.pointOf('#buy')).y).toBeGreaterThan(300);
      await user.click('#buy');
    },
    steps: ['tap: { role: button, name: Skip down }', 'tap: { role: button, name: Buy }'],
    title: 'bought',
    ways: ['mirror'],
  },

  'an icon-only button': {
    page: `<ul>${['Tea', 'Mug']
      .map(
        (name) => `<li><b>${name}</b> <button class=edit><svg width=16 height=16></svg></button>
          <button class=trash ${sets(name)}><svg width=16 height=16><path d="M0 0h16v16H0z"/></svg></button>`,
      )
      .join('')}</ul>`,
    act: (user) => user.click('li:last-child path'),
    steps: ['tap: { css: button.trash, within: { role: listitem, text: Mug } }'],
    title: 'Mug',
    ways: ['mirror'],
  },

  'ids that change on reload': {
    page: `<input aria-label=City><button onclick="document.title = previousSibling.value">Save</button><script>
      for (const node of document.body.children) node.id = node.dataset.testid = crypto.randomUUID();</script>`,
    async act(user) {
      await user.click('input');
      await user.type('Uji');
      await user.click('button');
    },
    steps: [
      'fill: { into: { role: textbox, name: City }, text: Uji }',
      'tap: { role: button, name: Save }',
    ],
    title: 'Uji',
    ways: ['mirror'],
  },

  'an id with $ and brackets': {
    page: `<input data-testid="form$items[a].\${vars.qty}" oninput="document.title = value">
      <i id="ctl$go[x]" style="display: block; width: 20px; height: 20px; cursor: pointer" onclick="document.title += '!'"></i>`,
    async act(user) {
      await user.click('input');
      await user.type('2');
      await user.click('i');
    },
    steps: [
      'fill: { into: { id: "form$items[a].$${vars.qty}" }, text: "2" }',
      'tap: { css: \'[id="ctl$go[x]"]\' }',
    ],
    title: '2!',
    ways: ['mirror'],
  },

  'a button that renames itself under the pointer': {
    page: `<button class=follow onmouseenter="textContent = 'Unfollow'" ${sets('left')}>Following</button><button>Share</button>`,
    act: (user) => user.click('.follow'),
    steps: ['tap: { css: button.follow }'],
    title: 'left',
    // A window reports a hover only once it has had its effect.
    ways: ['mirror'],
  },

  'a page that a script writes anew': {
    page: `<template><h1>Your order</h1><button ${sets('paid')}>Pay</button></template>
      <button onclick="document.write(document.querySelector('template').innerHTML); document.title = 'written'">Next</button>`,
    async act(user) {
      await user.click('button');
      await user.sees('written');
      await user.click('button');
    },
    steps: ['tap: { role: button, name: Next }', 'tap: { role: button, name: Pay }'],
    title: 'paid',
  },

  'a long press': {
    page: `<p style="width: 90px" onpointerdown="window.timer = setTimeout(() => (document.title = 'held'), 650)" onpointerup="clearTimeout(timer)">Sencha</p>`,
    async act(user) {
      const point = await user.pointOf('p');
      await user.pointer('down', point, { time: performance.now() });
      await user.sees('held');
      await user.pointer('up', point, { time: performance.now() });
    },
    steps: [/^longPress: { sel: { name: Sencha }, duration: [\d.]+ }$/],
    title: 'held',
  },
};
