// Top to bottom. A folder imports only from the rows below its own.
const layers = [
  ['electron'],
  ['core/hosts'],
  ['core/features'],
  ['core/services'],
  ['core/drivers', 'core/results'],
  ['core/engine'],
  ['core/project'],
  ['core/language'],
  ['core/base'],
];
// The same within `core/language`.
const languageLayers = [
  ['core/language/scenario'],
  ['core/language/steps'],
  ['core/language/element'],
];

// The features that another feature may import, each through its `index.ts`.
const featureImports = {
  ai: ['record', 'lab'],
  agent: ['record'],
};

const anyOf = (folders) => `^(${folders.join('|')})/`;
// What also runs in the page and in the renderer.
const pure = [
  '^core/language/',
  '^core/base/(errors|limits|wording)\\.ts$',
  '^core/features/[^/]+/steps/',
  '^core/engine/evidence/(manifest|verdict|masking/masked)\\.ts$',
  '^core/results/reports/(names|outcome|text|timeline|viewer-data)\\.ts$',
];
const studioCalls = [
  '^core/services/studio/calls/',
  '^core/features/[^/]+/studio/(calls|inspection)\\.ts$',
  '^core/hosts/studio/calls\\.ts$',
  '^core/hosts/team/(page-calls|addresses)\\.ts$',
];

const layerRules = (rows) =>
  rows.flatMap((row, depth) =>
    row.map((folder) => ({
      name: `layer-${folder.replace('core/', '').replaceAll('/', '-')}`,
      from: { path: anyOf([folder]) },
      to: { path: anyOf(rows.slice(0, depth + 1).flat()), pathNot: anyOf([folder]) },
    })),
  );

const featureRules = [
  {
    name: 'features-stand-alone',
    from: {
      path: '^core/features/([^/]+)/',
      pathNot: `^core/features/(${Object.keys(featureImports).join('|')})/`,
    },
    to: { path: '^core/features/', pathNot: '^core/features/$1/' },
  },
  ...Object.entries(featureImports).map(([feature, others]) => ({
    name: `${feature}-imports-only-${others.join('-and-')}`,
    from: { path: `^core/features/${feature}/` },
    to: {
      path: '^core/features/',
      pathNot: [`^core/features/${feature}/`, `^core/features/(${others.join('|')})/index\\.ts$`],
    },
  })),
];

export default {
  forbidden: [
    ...layerRules(layers),
    ...layerRules(languageLayers),
    ...featureRules,
    { name: 'no-cycles', from: {}, to: { circular: true } },
    {
      name: 'core-is-plain-node',
      from: { path: '^core/' },
      to: { path: ['^renderer/', '^node_modules/(electron|react|react-dom|zustand)/'] },
    },
    {
      name: 'pure-code-needs-no-node',
      from: { path: [...pure, ...studioCalls, '^renderer/', '^native/'] },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'pure-code-loads-only-pure-code',
      from: { path: pure },
      to: { path: '^core/', pathNot: pure },
    },
    {
      name: 'renderer-sees-calls-and-pure-code',
      from: { path: '^renderer/' },
      to: { path: '^(core|electron|native)/', pathNot: [...pure, ...studioCalls] },
    },
    {
      name: 'the-report-has-no-back-end',
      from: { path: '^renderer/(report|viewer)/' },
      to: { path: '^renderer/host/', reachable: true },
    },
    {
      name: 'calls-load-only-pure-code',
      from: { path: studioCalls },
      to: { path: '^core/', pathNot: [...pure, ...studioCalls], dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'native-sees-only-element',
      from: { path: '^native/' },
      to: { path: '^(core|electron|renderer)/', pathNot: ['^core/language/element/', pure[1]] },
    },
    {
      name: 'web-tools-stay-in-the-web-driver',
      from: { path: '^(core|electron|renderer)/', pathNot: '^core/drivers/web/' },
      to: { path: ['^native/page/', '^node_modules/playwright(-core)?/'] },
    },
    {
      name: 'adb-stays-in-the-android-driver',
      from: { path: '^(core|electron|renderer)/', pathNot: '^core/drivers/android/' },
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
