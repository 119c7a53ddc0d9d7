import { setTimeout as sleep } from 'node:timers/promises';
import { interleave, printTable, time } from './measure.js';
import { TASK } from './stage.js';

const FILES = 50_000;
const ROUNDS = 7;

/** What a large repository adds to a run that edits one file, against the same run in a repository of one file. */
export async function repositories(stage) {
  const source = (at) => [`src/${at % 50}/${at % 1000}/file-${at}.js`, `export const value = ${at};\n`.repeat(20)];
  const small = stage.repository();
  const large = stage.repository(Object.fromEntries(Array.from({ length: FILES }, (_, at) => source(at))));
  const env = stage.freshEnv();
  // git rereads files that are as new as its index.
  await sleep(1100);
  await time(['git', 'status'], { cwd: large, env });
  stage.script = ({ text }) => (text.includes('"tool_result"') ? 'Done.' : { shell: 'echo edit >> parse.js' });

  const run = (cwd, workspace, fresh) => () =>
    time([stage.cli, 'run', TASK, '--json', '--agent', 'claude', '--execution', workspace], {
      cwd,
      env: fresh ? stage.freshEnv() : env,
      expected: '"path": "parse.js"',
    });
  const shell = (line) => () => time(['sh', '-c', line], { cwd: large, env });
  const { base, status, worktree, ...runs } = await interleave(
    {
      base: run(small, 'in_place'),
      status: shell('git status'),
      worktree: shell('git worktree add -q --detach "$TMPDIR/tree" && git worktree remove "$TMPDIR/tree"'),
      in_place: run(large, 'in_place'),
      'patch_only, repeated': run(large, 'patch_only'),
      'patch_only, first': run(large, 'patch_only', true),
    },
    ROUNDS,
  );
  printTable(
    `A repository of ${FILES.toLocaleString('en')} files`,
    ['Workspace', 'Added to a run, ms', 'Against', 'ms', 'Ratio'],
    Object.entries(runs).map(([name, ms]) => {
      const [against, reference] =
        name === 'in_place' ? ['git status', status] : ['git worktree add and remove', worktree];
      return [name, (ms - base).toFixed(0), against, reference.toFixed(0), ((ms - base) / reference).toFixed(2)];
    }),
  );
}
