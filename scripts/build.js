import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import './generate.js';
import { licenceNotices } from './licence-notices.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

// Packages on the path of every run are bundled (devDependencies); large, rarely needed ones load on demand (dependencies).
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  external: Object.keys(dependencies),
  metafile: true,
  logLevel: 'warning',
  loader: { '.html': 'text', '.css': 'text' },
};
const commonJs = {
  ...shared,
  format: 'cjs',
  // A script with a V8 code cache cannot call import().
  supported: { 'dynamic-import': false },
  define: {
    'import.meta.url': '__fileUrl',
    COMMAND_FILES: JSON.stringify(readdirSync('cmd/commands').map((file) => file.replace('.ts', ''))),
  },
  banner: { js: "'use strict';const __fileUrl = require('node:url').pathToFileURL(__filename).href;" },
};
const bundles = await Promise.all([
  build({
    ...commonJs,
    entryPoints: ['cmd/main.ts'],
    outfile: 'dist/main.cjs',
    minifyWhitespace: true,
    minifySyntax: true,
  }),
  build({
    bundle: true,
    minify: true,
    metafile: true,
    entryPoints: ['src/servers/http/page/main.ts', 'src/servers/http/page/style.css'],
    outdir: 'dist/page',
  }),
  build({ ...shared, format: 'cjs', entryPoints: ['cmd/launcher.ts'], outfile: 'dist/cli-switch.cjs' }),
  // Built like the CLI: split into ES modules, a CommonJS package loaded on demand would lose its named exports.
  build({ ...commonJs, entryPoints: ['src/index.ts'], outfile: 'dist/library.cjs' }),
]);
// With `import`, Node would first scan the whole bundle for its exports.
writeFileSync(
  'dist/index.js',
  `import { createRequire } from 'node:module';

export const { run, plan, exitCodeOf } = createRequire(import.meta.url)('./library.cjs');
`,
);
chmodSync('dist/cli-switch.cjs', 0o755);
cpSync('generated/schemas', 'dist/schema', { recursive: true });
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(bundles.map(({ metafile }) => metafile)));

execFileSync(process.execPath, ['scripts/save-code-cache.cjs'], { stdio: 'inherit' });

if (process.argv.includes('--types')) {
  const emit = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly'];
  execFileSync('node_modules/.bin/tsc', [...emit, '--outDir', 'dist/all-types'], { stdio: 'inherit' });
  for (const file of ['src/index.d.ts', 'generated/types.d.ts']) cpSync(`dist/all-types/${file}`, `dist/types/${file}`);
  rmSync('dist/all-types', { recursive: true });
}
