import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['{core,electron,renderer,native}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      // An asynchronous interface may have an implementation that never waits.
      '@typescript-eslint/require-await': 'off',
    },
  },
  {
    files: ['{core,electron}/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'CallExpression[callee.type=Identifier][callee.name=/^(spawn|execFile)(Sync)?$/]:not(:has(Property[key.name=windowsHide]))',
          message: 'Set windowsHide, or the program opens a console window on Windows.',
        },
      ],
    },
  },
  { files: ['renderer/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ['test/**'],
    rules: {
      // Playwright reads a fixture's needs from its parameter pattern, even an empty one.
      'no-empty-pattern': 'off',
      'no-restricted-properties': [
        'error',
        { property: 'waitForTimeout', message: 'Wait for a condition, not for time.' },
      ],
    },
  },
);
