// Top to bottom. A folder imports only from the rows below its own.
const layers = [
  ['core/cli', 'electron'],
  ['core/team'],
  ['core/studio'],
  ['core/agent'],
  ['core/ai'],
  ['core/record', 'core/analysis', 'core/convert', 'core/api'],
  ['core/report', 'core/history'],
  ['core/run'],
  ['core/session'],
  ['core/evidence', 'core/driver', 'core/contract'],
  ['core/config'],
  ['core/scenario'],
  ['core/steps'],
  ['core/element'],
];
const pure = '^core/(element|steps|scenario)/';
const anyOf = (folders) => `^(${folders.join('|')})/`;

const layerRules = layers.flatMap((row, depth) =>
  row.map((folder) => ({
    name: `layer-${folder.replace('core/', '')}`,
    from: { path: anyOf([folder]) },
    to: { path: anyOf(layers.slice(0, depth + 1).flat()), pathNot: anyOf([folder]) },
  })),
);

export default {
  forbidden: [
    ...layerRules,
    { name: 'no-cycles', from: {}, to: { circular: true } },
    {
      name: 'core-is-plain-node',
      from: { path: '^core/' },
      to: { path: ['^renderer/', '^node_modules/(electron|react|react-dom|zustand)/'] },
    },
    {
      name: 'pure-code-needs-no-node',
      from: { path: [pure, '^core/studio/contract/', '^renderer/', '^native/'] },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'renderer-sees-contract-and-pure-folders',
      from: { path: '^renderer/' },
      to: { path: '^(core|electron|native)/', pathNot: [pure, '^core/studio/contract/'] },
    },
    {
      name: 'contract-loads-only-pure-code',
      from: { path: '^core/studio/contract/' },
      to: {
        path: '^core/',
        pathNot: [pure, '^core/studio/contract/'],
        dependencyTypesNot: ['type-only'],
      },
    },
    {
      name: 'native-sees-only-element',
      from: { path: '^native/' },
      to: { path: '^(core|electron|renderer)/', pathNot: '^core/element/' },
    },
    {
      name: 'web-tools-stay-in-the-web-driver',
      from: { path: '^(core|electron|renderer)/', pathNot: '^core/driver/web/' },
      to: { path: ['^native/page/', '^node_modules/playwright(-core)?/'] },
    },
    {
      name: 'adb-stays-in-the-android-driver',
      from: { path: '^(core|electron|renderer)/', pathNot: '^core/driver/android/' },
      to: { path: '^node_modules/(@yume-chan|appium-uiautomator2-server)/' },
    },
  ].map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'node', 'default', 'types'],
    },
  },
};
