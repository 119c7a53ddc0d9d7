// npm runs this in a clone, before packing, and when it installs from a git URL.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const LOCALLY = ['--global=false', '--location=project', '--ignore-scripts', '--no-audit', '--no-fund'];
const npm = (folder, ...args) => execFileSync('npm', [...args, ...LOCALLY, `--prefix=${folder}`], { stdio: 'inherit' });

// `npm install -g GIT_URL` hands its -g on to the install that should prepare its temporary clone. That one fetches no
// build tools, and replaces the half-installed package with a link to the clone, which is about to be deleted.
const clone = realpathSync('.');
const destination = join(process.env.npm_config_global_prefix ?? '', 'lib/node_modules/cli-switch');
const linkedByMistake =
  process.env._PACOTE_NO_PREPARE_ && existsSync(destination) && realpathSync(destination) === clone;
if (linkedByMistake) {
  unlinkSync(destination);
  mkdirSync(destination);
}

if (!existsSync('node_modules/esbuild')) npm(clone, 'ci', '--include=dev');
execFileSync(process.execPath, ['scripts/build.js', '--types'], { stdio: 'inherit' });

if (linkedByMistake) {
  rmSync(join(destination, 'node_modules'), { recursive: true, force: true });
  copyFileSync('package.json', join(destination, 'package.json'));
  // An inherited --include=dev would outrank --omit.
  npm(destination, 'install', '--omit=dev', '--include=prod', '--no-package-lock');
}
