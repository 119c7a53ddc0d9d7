import { execFileSync, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openWorkspace } from '../../src/workspace/open.ts';
import { findProject } from '../../src/workspace/project.ts';

export const ISOLATED = ['worktree', 'temp_copy', 'patch_only'];
export const KINDS = ['in_place', ...ISOLATED];

/** Writes files below `root`; null deletes one. */
export function write(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = join(root, name);
    if (content === null) {
      fs.rmSync(file, { recursive: true });
    } else {
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, content);
    }
  }
}

export const read = (root, name) => fs.readFileSync(join(root, name), 'utf8');
export const exists = (root, name) => fs.existsSync(join(root, name));
export const summary = (changes) => changes.files.map(({ status, path }) => `${status} ${path}`);

/** Every file, link and folder below `root`, with its mode and bytes. */
export function contents(root, skip = /^\.git$/, folder = '') {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  const found = {};
  for (const name of fs.readdirSync(at(folder), 'latin1')) {
    const path = folder + name;
    if (skip.test(path)) continue;
    const stats = fs.lstatSync(at(path));
    const mode = stats.mode.toString(8);
    if (stats.isDirectory()) Object.assign(found, { [`${path}/`]: mode }, contents(root, skip, `${path}/`));
    else if (stats.isSymbolicLink()) found[path] = `-> ${fs.readlinkSync(at(path))}`;
    else found[path] = stats.isFile() ? `${mode} ${fs.readFileSync(at(path), 'latin1')}` : mode;
  }
  return found;
}

/** A user with a home, a cache and a project. `files` are committed; with null, the project is a plain folder. */
export function setUp(files = { 'a.txt': 'one\n' }) {
  const base = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'cli-switch-test-')));
  const opened = [];
  onTestFinished(async () => {
    for (const workspace of opened) await workspace.close();
    fs.rmSync(base, { recursive: true, force: true });
  });
  const folder = (name = randomUUID()) => {
    fs.mkdirSync(join(base, name), { recursive: true });
    return join(base, name);
  };
  const env = { PATH: process.env.PATH, HOME: folder('home'), GIT_CONFIG_NOSYSTEM: '1' };
  write(env.HOME, {
    '.gitconfig':
      '[user]\nname = Ada\nemail = ada@example.com\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n',
  });
  const gitIn = (cwd, ...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  const commit = (cwd, changed) => {
    write(cwd, changed);
    gitIn(cwd, 'add', '-A');
    gitIn(cwd, 'commit', '-qm', 'Change');
  };
  const repository = (name, committed) => {
    gitIn(folder(name), 'init', '-q', '--template=');
    if (Object.keys(committed).length > 0) commit(folder(name), committed);
    return folder(name);
  };
  const root = files ? repository('project', files) : folder('project');
  const warnings = [];
  const request = (kind, { cwd = root, ...options } = {}) => ({
    kind,
    project: findProject(cwd),
    runId: 'run',
    edits: true,
    scratchDir: folder(),
    cacheDir: folder('cache'),
    env,
    keep: false,
    rollback: false,
    signal: new AbortController().signal,
    warn: (code) => warnings.push(code),
    ...options,
  });
  const open = async (kind, options) => {
    const workspace = await openWorkspace(request(kind, options));
    opened.push(workspace);
    await workspace.start;
    return workspace;
  };
  const save = (workspace) => workspace.savePatch(join(base, `${randomUUID()}.patch`));
  /** A whole successful run, in which `edit` (files to write, or a function of the root) plays the agent. */
  const run = async (kind, edit, options) => {
    const workspace = await open(kind, options);
    await (typeof edit === 'function' ? edit(workspace.root, workspace) : write(workspace.root, edit));
    const changes = await workspace.deliver(await save(workspace), 'Do the task');
    await workspace.close();
    return changes;
  };
  /** The same, and then the user takes the patch with plain git. */
  const runAndApply = async (kind, edit, options) => {
    const changes = await run(kind, edit, options);
    if (kind !== 'in_place') gitIn(findProject(options?.cwd ?? root).root, 'apply', changes.patch_file);
    return changes;
  };
  const conflict = () => {
    gitIn(root, 'checkout', '-qb', 'other');
    commit(root, { 'a.txt': 'theirs\n' });
    gitIn(root, 'checkout', '-q', 'main');
    commit(root, { 'a.txt': 'ours\n' });
    spawnSync('git', ['merge', 'other'], { cwd: root, env });
  };
  const git = (...args) => gitIn(root, ...args);
  return {
    base,
    root,
    env,
    warnings,
    folder,
    git,
    gitIn,
    commit,
    repository,
    conflict,
    request,
    open,
    save,
    run,
    runAndApply,
  };
}
