// Editors, consoles and uploaders.
import { bootstrap, FONT_AWESOME, JQUERY_2, json, scripts, styled } from './markup.ts';

const LETTER = '<h2>Spring harvest</h2><p>The first Darjeeling is in.</p><p>Order by Friday.</p>';

const BLOCKS = ['Heading', 'Paragraph', 'Offer'].map((label) => ({
  id: label.toLowerCase(),
  label,
  content: `<p>${label}</p>`,
}));

const uploader = (
  create,
) => `${styled('dist/uppy.min.css')}<div id=upload></div>${scripts('dist/uppy.min.js')}
  <script>const uppy = ${create}.use(Uppy.Dashboard, { target: '#upload', inline: true, width: 900,
      note: 'Price lists and invoices only', metaFields: [{ id: 'name', name: 'Name' }] });
    for (const [at, name] of ['prices.csv', 'invoice-march.pdf', 'invoice-april.pdf', 'notes.txt'].entries())
      uppy.addFile({ name, data: new Blob(['tea'.repeat(900 * (at + 1))]) })</script>`;

// vConsole mounts beside the body, and the stage numbers and edits the body alone.
const logConsole = (start) => `<body>${scripts('dist/vconsole.min.js')}
  <script>const open = () => {
      console.log('Basket loaded', { tea: 'Sencha', grams: 100 });
      console.info('Voucher applied');
      console.warn('Gyokuro is low on stock');
      console.error('Payment declined');
      document.body.append(document.querySelector('#__vconsole'));
      panel.show();
    };
    ${start}</script>`;

export const TOOL_PAGES = {
  newsletter: `${JQUERY_2}${bootstrap(3)}${FONT_AWESOME}${styled('dist/summernote.css')}
    <div id=letter>${LETTER}</div>${scripts('dist/summernote.min.js')}
    <script>$(letter).summernote({ height: 300 })</script>`,
  'page-builder': `${FONT_AWESOME}${styled('dist/css/grapes.min.css')}<body style="margin:0"><div id=site></div>
    ${scripts('dist/grapes.min.js')}
    <script>const builder = grapesjs.init({ container: '#site', height: '100vh', components: ${json(LETTER)},
        storageManager: { type: null, autoload: false }, blockManager: { blocks: ${json(BLOCKS)} },
        styleManager: { sectors: [{ name: 'Size', open: true, buildProps: ['width', 'height', 'margin'] },
          { name: 'Type', open: true, buildProps: ['font-family', 'font-size', 'color'] }] } });
      builder.on('load', () => builder.select(builder.getComponents().at(0)))</script>`,
  'console-2': logConsole(`const panel = vConsole; addEventListener('load', open)`),
  'console-3': logConsole('const panel = new VConsole({ onReady: () => queueMicrotask(open) })'),
  'uploader-1': uploader('Uppy.Core()'),
  'uploader-3': uploader('new Uppy.Uppy()'),
};
