import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const git = (...args) =>
  spawnSync('git', args, { encoding: 'utf8', env: { ...process.env, GIT_TERMINAL_PROMPT: '0' } });

/** The commit that a pull request is to be merged into; undefined for other events. */
export function pullRequestBase(env) {
  const event = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8'));
  const base = event.pull_request?.base.sha ?? event.merge_group?.base_sha;
  // actions/checkout fetches one commit by default. If this fetch fails, cli-switch stops and names what is missing.
  if (base && git('cat-file', '-e', base).status !== 0) {
    const shallow = git('rev-parse', '--is-shallow-repository').stdout?.trim() === 'true';
    git('fetch', '--no-tags', ...(shallow ? ['--depth=1'] : []), 'origin', base);
  }
  return base;
}
