// The pages that the imported cases run on. Each says in #out what was done to it.
const page = (title, body) =>
  `<title>${title}</title><p id="out">Nothing</p>${body}<script>say = (text) => (out.textContent = text)</script>`;

export const SITE = {
  '/': page(
    'Home',
    `<a href="/table">Sums</a> <a id="stay" href="/table" onclick="return false">Stay here</a>
    <a id="popup" href="/form" target="_blank">New window</a>
    <button id="route" onclick="history.pushState(0, '', '/next')">Route</button>
    <button id="late" onclick="setTimeout(() => location.assign('/table'), 400)">Later</button>
    <button id="add" onclick="say(++this.value)" value="0">Add</button>
    <button id="load" onclick="setTimeout(() => { window.ready = true; spinner.remove(); done.hidden = false }, 400)">Load</button>
    <p id="spinner">Loading</p><p id="done" hidden>Done</p><p id="ghost" hidden>Ghost</p><p id="faded" style="opacity: 0">Faded</p>
    <p id="empty"></p><p id="lines">One<br>two</p><p id="shout" style="text-transform: uppercase">quiet</p><p id="price">$8.50 (net)*</p>`,
  ),
  '/table': page(
    'Sums',
    `<table>${[
      ['May', 40],
      ['June', 99],
      ['July', 12],
    ]
      .map(
        ([month, sum]) =>
          `<tr><td>${month}<td class="sum">${sum}<td><button data-testid="drop" onclick="say('${month}'); this.closest('tr').remove()">Drop</button>`,
      )
      .join('')}</table>
    <ul><li hidden>Zero<li onclick="say(1)">One<li onclick="say(2)">Two</ul>`,
  ),
  '/form': page(
    'Form',
    `<form id="form" onsubmit="say([...new FormData(this).values()].join()); return false">
    <label>Name <span aria-hidden="true">*</span><input id="name" name="name" value="Old"></label>
    <input id="search" aria-label="Search" onkeyup="say('Keyed ' + value)"><input id="short" maxlength="3">
    <input id="password" type="password"><input id="day" type="date"><textarea id="note"></textarea>
    <input type="hidden" id="stamp" value="s1"><input id="fixed" readonly value="f"><input id="off" disabled>
    <select id="kind" name="kind"><option value="b">Black</option><option value="g" id="green">Green</option></select>
    <select id="many" name="many" multiple><option selected>A</option><option>B</option><option>C</option></select>
    <input type="checkbox" id="gift" name="gift"><input type="checkbox" id="styled" checked hidden>
    <button id="send">Send</button></form>`,
  ),
  '/pointer': page(
    'Pointer',
    `<div id="bar" style="width: 400px; height: 40px; background: gray" onclick="say(event.offsetX < 100 ? 'Left' : 'Middle')"></div>
    <button id="press" onclick="say(event.shiftKey ? 'Shifted' : 'Clicked')" ondblclick="say('Twice')" oncontextmenu="say('Menu'); return false">Press</button>
    <button id="hold" onmousedown="since = Date.now()" onmouseup="say(Date.now() - since > 450 ? 'Held' : 'Tapped')">Hold</button>
    <p id="tip" onmouseenter="say('Over')" onmouseleave="say('Away')">Tip</p>
    <p id="from" onmousedown="taken = true; return false">From</p><p id="to" onmouseup="say(window.taken ? 'Dropped' : 'Up')">To</p>
    <div id="host"></div><div id="box" style="height: 50px; overflow: auto" onscroll="say('At ' + scrollTop)"><p style="height: 900px">Long</div>
    <div style="height: 3000px"></div>
    <script>host.attachShadow({ mode: 'open' }).innerHTML = '<button class="deep" onclick="say(\\'Deep\\')">Inner</button>'</script>`,
  ),
  '/dialogs': page(
    'Dialogs',
    `<button id="alert" onclick="alert('Saved (1)'); say('Alerted')">Alert</button>
    <button id="confirm" onclick="say(confirm('Sure?'))">Confirm</button>
    <button id="prompt" onclick="say(prompt('Who?'))">Prompt</button>`,
  ),
  '/frames': page(
    'Frames',
    '<button id="go" onclick="say(\'Top\')">Go</button><iframe id="left" src="/inner"></iframe><iframe id="right" src="/inner"></iframe>',
  ),
  '/inner': page('Inner', '<button id="go" onclick="say(frameElement.id)">Go</button>'),
};
