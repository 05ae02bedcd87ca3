import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** The folder that Reins is installed in. Asked for by name, as source and build lie at different depths. */
export const PACKAGE_ROOT = path.dirname(fileURLToPath(import.meta.resolve('reins/package.json')));
