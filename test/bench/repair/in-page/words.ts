// Model-written, from the common words of interfaces.
const SYNONYMS =
  `add create new|remove delete discard|edit change modify|view open show|search find|submit send save
|cancel dismiss|close hide|login signin|logout signout|register join|email mail|password passphrase|name title
|user member|users members|message note|messages inbox|home start|dashboard overview|settings preferences
|profile account|contact support|about story|next forward|previous back|help guide|table grid|tables lists
|charts graphs|forms inputs|pages screens|report summary|orders purchases|order purchase|products items
|project initiative|projects initiatives|more further|all every|first given|last family|phone telephone|address location
|info details|warning caution|success done|danger critical|default standard|primary main|small compact|large big
|upload attach|download export|select choose|enter type|option choice|confirm repeat|reset clear|team people
|expand unfold|collapse fold|sort arrange|filter narrow|compose write|sent outgoing|trash bin|services offers
|button action|text copy|number amount|status state|description summary|components parts|toggle switch|try test`
    .split('|')
    .map((group) => group.trim().split(' '));
const BEFORE = ['My', 'All', 'Your', 'Go to', 'Show', 'Main', 'New'];
const AFTER = ['now', 'here', 'details', '(optional)', '(beta)', 'list', '…'];
export const OTHER_WORDS =
  `Workspace|Get started|Continue|Insights|Manage|Library|Activity|Explore|Quick access|Records
|Take a look|Resources|Proceed|Catalogue|Reference|General|Apply|Updates|Billing|Archive|Shortcuts|Review|Export|Pinned`
    .split('|')
    .map((words) => words.trim());

const capitalised = (word) => word.charAt(0).toUpperCase() + word.slice(1);

function withSynonym(text, random) {
  const groupOf = (word) => SYNONYMS.find((group) => group.includes(word.toLowerCase()));
  const word = random.pick((text.match(/\p{L}+/gu) ?? []).filter(groupOf));
  if (!word) return undefined;
  const other = random.pick(groupOf(word).filter((one) => one !== word.toLowerCase()));
  return text.replace(word, word === capitalised(word) ? capitalised(other) : other);
}

const withMoreWords = (text, random) =>
  random.chance(0.5)
    ? `${random.pick(BEFORE)} ${text.toLowerCase()}`
    : `${text} ${random.pick(AFTER)}`;

function withFewerWords(text, random) {
  const words = text.split(/\s+/);
  return words.length > 1
    ? capitalised(words.toSpliced(random.pick([0, -1]), 1).join(' '))
    : undefined;
}

function inOtherCase(text) {
  const titled = text.toLowerCase().split(' ').map(capitalised).join(' ');
  return [titled, capitalised(text.toLowerCase())].find((one) => one !== text);
}

const inOtherWords = (_, random) => random.pick(OTHER_WORDS);

const REWORDINGS = [
  withSynonym,
  withSynonym,
  withSynonym,
  withMoreWords,
  withMoreWords,
  withFewerWords,
  inOtherCase,
  inOtherWords,
];

export function reworded(text, random) {
  if (!/\p{L}/u.test(text)) return text.replace(/\d/g, () => random.pick([...'123456789']));
  return random
    .sample(REWORDINGS, REWORDINGS.length)
    .values()
    .map((reword) => reword(text, random))
    .find((result) => result && result !== text);
}

export const slugOf = (text) => (text.toLowerCase().match(/[a-z\d]+/g) ?? []).slice(0, 3).join('-');

/** Another name for an id or a class, as a new convention or a CSS module gives. */
export function renamed(name, random) {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[-_.]+/);
  const hash = random.sample([...'abcdef0123456789'], 6).join('');
  const styles = [
    `${random.pick(['ui', 'app', 'ds'])}-${words.join('-')}`,
    `${words.join('_')}__${random.pick(['root', 'item', 'el'])}`,
    words.map(capitalised).join(''),
    (withSynonym(words.join(' '), random) ?? `${words.at(-1)} v2`).replaceAll(' ', '-'),
    `${slugOf(random.pick(OTHER_WORDS))}-${hash.slice(0, 2)}`,
    `css-${hash}`,
  ];
  return random.pick(styles.filter((style) => style !== name));
}
