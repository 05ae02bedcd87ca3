const STEAM = `<path class="steam" d="M108 46c-8-10 8-14 0-26M126 42c-8-10 8-14 0-26"/>`;
const SPRIG = `<g class="sprig"><path d="M28 138c-6-20 2-34 14-42 6 16 2 32-14 42Z"/>
  <path opacity=".6" d="M30 140c6-14 18-18 30-16-4 12-16 18-30 16Z"/></g>`;

const VESSELS = {
  cup: `${STEAM}<ellipse class="china" cx="120" cy="134" rx="58" ry="8"/>
    <path class="china-line" d="M158 78c30-6 28 34-8 34"/>
    <path class="china" d="M74 66h88c0 38-14 66-44 66S74 104 74 66Z"/>
    <path class="tone" d="M77 90c24 9 58 9 82 0l-2 7c-23 8-55 8-78 0Z"/>
    <ellipse class="pale" cx="118" cy="66" rx="44" ry="11"/>
    <ellipse class="tone" cx="118" cy="68" rx="38" ry="8"/>`,
  pot: `<path class="dark-line" d="M94 72c-6-58 62-58 56 0"/>
    <path class="tone" d="M86 116C66 114 68 90 54 80l12-4c8 8 10 16 22 16Z"/>
    <path class="tone" d="M102 140c-34-18-32-76 20-76s54 58 20 76Z"/>
    <path class="dark" d="M100 68c4-15 40-15 44 0Z"/><circle class="dark" cx="122" cy="54" r="5"/>
    <path class="shine" d="M92 104c0-11 4-19 12-24"/>
    <path class="china" d="M168 118h32c0 12-5 22-16 22s-16-10-16-22Z"/>
    <ellipse class="dark" cx="184" cy="118" rx="16" ry="3.5"/>`,
  tin: `<rect class="tone" x="84" y="44" width="72" height="96" rx="7"/>
    <rect class="dark" x="80" y="32" width="80" height="20" rx="5"/>
    <path class="shine" d="M92 62v66"/><circle class="china" cx="122" cy="94" r="22"/>
    <path class="tone" d="M112 104c-2-14 7-21 21-21 0 15-7 23-21 21Z"/>
    <path class="dark" d="M164 140c6-16 28-16 36 0Z"/>`,
  bowl: `${STEAM}<rect class="dark" x="100" y="130" width="38" height="10" rx="3"/>
    <path class="dark" d="M66 70h106c0 40-16 64-53 64S66 110 66 70Z"/>
    <path class="shine" d="M78 92c3 14 9 23 18 28"/>
    <ellipse class="china" cx="119" cy="70" rx="53" ry="14"/>
    <ellipse class="tone" cx="119" cy="72" rx="46" ry="10"/>
    <ellipse class="pale" opacity=".5" cx="108" cy="71" rx="16" ry="3"/>`,
};

/**
 * Draws a tea in `frame`, which takes on its colour.
 * @param {HTMLElement} frame
 * @param {Pick<import('../teas.js').Tea, 'vessel' | 'colour'>} tea
 */
export function draw(frame, { vessel, colour }) {
  frame.style.setProperty('--tea', colour);
  frame.insertAdjacentHTML(
    'beforeend',
    `<svg class="art" viewBox="0 0 240 160" aria-hidden="true">
      <circle class="halo" cx="120" cy="82" r="68"/>
      <ellipse class="shadow" cx="120" cy="141" rx="92" ry="5"/>${SPRIG}${VESSELS[vessel]}
    </svg>`,
  );
}
