import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import './generate.js';
import { licenceNotices } from './licence-notices.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

// devDependencies are bundled. dependencies are large and rarely needed, and load from node_modules on demand.
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
// These get a file each, so that a command pays only for those that it uses.
const PARTS = /^(yaml|execa|picomatch|minisearch|diff|atomically|proper-lockfile|smol-toml)$|\/validators\/\w+\.cjs$/;

const shared = { absWorkingDir: process.cwd(), bundle: true, metafile: true, logLevel: 'warning' };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  external: Object.keys(dependencies),
};
// In the form that cmd/load-bundle.ts loads.
const cached = {
  ...forNode,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  minify: true,
  loader: { '.html': 'text', '.css': 'text' },
  // A script with a V8 code cache cannot call import().
  supported: { 'dynamic-import': false },
  define: {
    'import.meta.url': '__filename',

    COMMAND_FILES: JSON.stringify(readdirSync('cmd/commands').map((file) => file.replace('.ts', ''))),
  },
  banner: { js: "(function (exports, require, module, __filename, __dirname) {'use strict';" },
  footer: { js: '})' },
};

const parts = {};
const setPartsAside = {
  name: 'parts',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./, namespace: 'part' }, ({ path }) => ({ path, external: true }));
    onResolve({ filter: PARTS }, ({ path, resolveDir }) => {
      const name = `parts/${path
        .split('/')
        .slice(-2)
        .join('-')
        .replace(/\.\w+$/, '')}`;
      parts[name] = path.startsWith('.') ? join(resolveDir, path) : path;
      return { path: `./${name}.cjs`, namespace: 'part' };
    });
    // Imported straight from an ES module, a part's default export would be the whole part.
    onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      contents: `export * from '${path}'; export { default } from '${path}';`,
    }));
  },
};

const onlyRun = {
  name: 'only run',
  setup: ({ onLoad }) =>
    onLoad({ filter: /\/cmd\/commands\/[\w-]+\.ts$/ }, ({ path }) =>
      path.endsWith('/run.ts') ? null : { contents: '' },
    ),
};

const program = { ...cached, plugins: [setPartsAside] };
const bundles = [
  await build({ ...program, entryPoints: { main: 'cmd/main.ts', library: 'src/index.ts' } }),
  // Half the size, for the command whose start counts most.
  await build({ ...program, entryPoints: { run: 'cmd/main.ts' }, plugins: [setPartsAside, onlyRun] }),
  // The validators' few lines of ajv come along.
  await build({ ...cached, entryPoints: parts, external: [] }),
];
const cachedFiles = bundles.flatMap(({ metafile }) => Object.keys(metafile.outputs));
bundles.push(
  await build({
    ...forNode,
    entryPoints: { 'cli-switch': 'cmd/launcher.ts', 'load-bundle': 'cmd/load-bundle.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
  }),
  await build({
    ...shared,
    minify: true,
    entryPoints: ['src/servers/http/page/main.ts', 'src/servers/http/page/style.css'],
    outdir: 'dist/page',
  }),
);
writeFileSync(
  'dist/index.js',
  `import loader from './load-bundle.cjs';

export const { run, plan, exitCodeOf } = loader.loadBundle('./library.cjs');
`,
);
chmodSync('dist/cli-switch.cjs', 0o755);
cpSync('generated/schemas', 'dist/schema', { recursive: true });
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(bundles.map(({ metafile }) => metafile)));

execFileSync(process.execPath, ['scripts/save-code-cache.cjs', ...cachedFiles], { stdio: 'inherit' });

if (process.argv.includes('--types')) {
  const emit = ['--noEmit', 'false', '--noCheck', '--declaration', '--emitDeclarationOnly'];
  execFileSync('node_modules/.bin/tsc', [...emit, '--outDir', 'dist/all-types'], { stdio: 'inherit' });
  for (const file of ['src/index.d.ts', 'generated/types.d.ts']) cpSync(`dist/all-types/${file}`, `dist/types/${file}`);
  rmSync('dist/all-types', { recursive: true });
}
