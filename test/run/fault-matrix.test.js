// Each fault at each step of each workflow. FAULT_MATRIX=full runs each in all four workspaces; by default they take turns.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { eventually, machine, processesWith, sleeper } from '../support/cli.js';
import { fingerprint } from '../support/fingerprint.js';
import { APPEND, APPROVE, hasToolResult, TASK } from '../support/scripts.js';

const WORKSPACES = ['in_place', 'worktree', 'temp_copy', 'patch_only'];
const STEPS = {
  single: ['write'],
  write_test_fix: ['write', 'test'],
  write_review: ['write', 'review'],
  handoff: ['plan', 'write'],
  orchestrator: ['write', 'review'],
};
const ERRORS = { 'a 401': 'AUTH_FAILED', SIGTERM: 'CANCELLED', SIGKILL: null };

const inWorkspaces = (cases) =>
  cases.flatMap((each, at) =>
    WORKSPACES.filter((_, turn) => process.env.FAULT_MATRIX === 'full' || turn === at % 4).map((workspace) => ({
      ...each,
      workspace,
    })),
  );

function stepOf({ text }) {
  if (text.includes('Material: the change')) return 'review';
  return text.includes('Do not carry out the task') ? 'plan' : 'write';
}

/** The work of every workflow, but `instead` may answer for a step once the writer's edit is made. */
const work = (instead) => (request) => {
  const step = stepOf(request);
  if (step === 'write' && !hasToolResult(request)) return APPEND;
  return instead?.(step) ?? (step === 'review' ? APPROVE : 'Done.');
};

const callFor = (workflow, workspace, verify = 'true') => [
  ...['run', TASK, '--json', '--execution', `${workflow},${workspace}`],
  ...(workflow === 'write_test_fix' ? ['--verify', verify] : []),
];

const patchesOf = (data) =>
  [data, ...(data.candidates ?? [])]
    .flatMap(({ changes }) => changes?.patch_file ?? [])
    .map((file) => readFileSync(file, 'utf8'));

async function dirtyMachine(script) {
  const user = await machine({ script });
  user.write({ 'stashed.txt': 'stashed' });
  user.git('stash', '-qu');
  user.write({ 'staged.txt': 'staged', 'draft.txt': 'draft' });
  user.git('add', 'staged.txt');
  const before = fingerprint(user.project);
  async function expectIntact(workspace) {
    const compared = (lines) => lines.filter((line) => workspace !== 'in_place' || !line.startsWith('parse.js'));
    await eventually(() => processesWith(user.dir)).toEqual([]);
    expect(compared(fingerprint(user.project))).toEqual(compared(before));
  }
  return { ...user, expectIntact };
}

const faults = Object.entries(STEPS).flatMap(([workflow, steps]) =>
  steps.flatMap((step) =>
    Object.keys(ERRORS).flatMap((fault) => (step === 'test' && fault === 'a 401' ? [] : { workflow, step, fault })),
  ),
);

test.each(inWorkspaces(faults))(
  '$fault in the $step step of $workflow, $workspace',
  async ({ workflow, step, fault, workspace }) => {
    const tests = sleeper();
    let arrived = 0;
    let faulty = true;
    const user = await dirtyMachine(
      work((now) => {
        if (!faulty || now !== step) return undefined;
        arrived += 1;
        return fault === 'a 401' ? { status: 401 } : { hang: true };
      }),
    );
    const { child, done } = user.start(callFor(workflow, workspace, tests.command));
    if (fault !== 'a 401') {
      await eventually(() => arrived + tests.count()).toBe(workflow === 'orchestrator' ? 2 : 1);
      child.kill(fault);
    }
    const { error, data } = await done;

    await user.expectIntact(workspace);
    await eventually(tests.count).toBe(0);
    if (fault !== 'SIGKILL') {
      expect(error.code).toBe(ERRORS[fault]);
      expect(patchesOf(data).join().includes('+// validated')).toBe(step !== 'plan');
      return;
    }
    faulty = false;
    expect((await user.cli(callFor('single', workspace))).error).toBeNull();
    expect(user.git('worktree', 'list').split('\n')).toHaveLength(1);
    expect(readdirSync(`${user.tmp}/cli-switch-${process.getuid()}`)).toEqual([]);
  },
);

const workflows = inWorkspaces(Object.keys(STEPS).map((workflow) => ({ workflow })));

test.each(workflows)(
  'a closed stdout and stderr cost $workflow nothing, $workspace',
  async ({ workflow, workspace }) => {
    const user = await dirtyMachine(work());
    const { code } = await user.cli(callFor(workflow, workspace), { shell: 'set -o pipefail; "$@" 2>&1 | true' });
    const [{ run_id: id }] = (await user.cli(['runs', 'list', '--json'])).data.runs;
    expect([code, readFileSync(`${user.home}/.cli-switch/runs/${id}/changes.patch`, 'utf8')]).toEqual([
      0,
      expect.stringContaining('validated'),
    ]);
    await user.expectIntact(workspace);
  },
);

describe('a disk that fills while the agent works', () => {
  // A small disk of the call's own under `folder`, filled once the test says so. What is left on it is copied out.
  const onSmallDisk = (
    folder,
  ) => `exec unshare --mount ${process.getuid() === 0 ? '' : '--map-root-user'} bash --norc -c '
    mkdir -p ${folder} && mount -t tmpfs -o size=24m tmpfs ${folder} || exit
    (until [ -e ../fill ]; do sleep 0.02; done; cat /dev/zero > ${folder}/filler 2>/dev/null; touch ../full) &
    "$@"; code=$?; touch ../fill; wait; rm ${folder}/filler; cp -a ${folder} ../left; exit $code' bash "$@"`;

  const cases = Object.keys(STEPS).flatMap((workflow) =>
    ['~/.cli-switch', '$TMPDIR'].map((folder) => ({ workflow, folder })),
  );
  test.each(inWorkspaces(cases))(
    '$folder, $workflow, $workspace: a true result, and the work is somewhere',
    async ({ workflow, folder, workspace }) => {
      const script = work();
      const user = await dirtyMachine(async (request) => {
        if (stepOf(request) === 'write' && hasToolResult(request)) {
          user.write({ '../fill': '' });
          await eventually(() => user.read('../full')).toBe('');
        }
        return script(request);
      });
      const { ok, error, data, warnings } = await user.cli(callFor(workflow, workspace), {
        shell: onSmallDisk(folder),
      });

      await user.expectIntact(workspace);
      const everywhere = readdirSync(user.dir, { recursive: true, withFileTypes: true }).filter(
        (entry) => entry.isFile() && /^parse\.js$|\.patch$/.test(entry.name),
      );
      const kept = everywhere.some(({ parentPath, name }) =>
        readFileSync(`${parentPath}/${name}`, 'utf8').includes('// validated'),
      );
      expect(kept).toBe(true);
      if (ok) expect(data.changes.files).toHaveLength(1);
      else expect(JSON.stringify([error, warnings])).toMatch(/space|full/i);
    },
  );
});
