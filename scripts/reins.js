#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { ensureSupportedNode } from './launcher/launch.js';

const cli = new URL('../out/main/cli.js', import.meta.url);
if (!existsSync(cli)) {
  console.error('Reins is not built. Run `npm run build` in its folder, then try again.');
  process.exit(2);
}
await ensureSupportedNode();
await import(cli.href);
