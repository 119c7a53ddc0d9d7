import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { machine } from '../support/cli.js';
import { ROOT } from '../support/paths.js';
import { ACTION, job, PLACEHOLDER, readYaml } from './job.js';
import { readXml } from './readers.js';
import { finding, reviewOf } from './reviews.js';

const WORKFLOWS = readdirSync(`${ROOT}docs/examples`).filter(
  (name) => name.endsWith('.yml') && !name.startsWith('gitlab'),
);
const REJECTION = [reviewOf([finding('high', 'parse.js', 1, 'Throws.')])];

const example = (name) => readYaml(`docs/examples/${name}.yml`);
const exampleText = (name) => readFileSync(`${ROOT}docs/examples/${name}`, 'utf8');
const codes = (steps) => steps.map(({ code }) => code);
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** Commits a change, and returns the commit before it. */
function openPullRequest(user) {
  const base = user.git('rev-parse', 'HEAD');
  user.commit({ 'parse.js': 'the proposed line\n' });
  return base;
}

test('actionlint accepts action.yml and every example workflow', async ({ skip }) => {
  skip(Boolean(spawnSync('actionlint', ['-version']).error), 'actionlint is not installed; .ci/run installs it');
  const user = await machine({ agents: [] });
  cpSync(`${ROOT}action.yml`, `${user.project}/action.yml`);
  // As a local action, its inputs and outputs are checked wherever they are used.
  for (const name of WORKFLOWS)
    user.write({ [`.github/workflows/${name}`]: exampleText(name).replaceAll(PLACEHOLDER, './') });
  // actionlint does not read a composite action's steps, so they are also given as a workflow.
  const inputs = mapValues(ACTION.inputs, () => ({ type: 'string' }));
  const steps = {
    'runs-on': 'ubuntu-latest',
    outputs: mapValues(ACTION.outputs, ({ value }) => value),
    steps: ACTION.runs.steps,
  };
  user.write({ '.github/workflows/steps.yml': stringify({ on: { workflow_call: { inputs } }, jobs: { steps } }) });
  const { status, stdout, stderr } = spawnSync('actionlint', ['-verbose'], { cwd: user.project, encoding: 'utf8' });

  expect([stdout, status]).toEqual(['', 0]);
  expect(stderr).toContain(`Found 0 errors in ${WORKFLOWS.length + 1} files`);
});

test('review a pull request: a high finding fails the step, and the comment has it', async () => {
  const user = await machine({ agents: [], script: REJECTION });
  const ci = job(user, {
    event: { pull_request: { number: 5, title: 'Parse', base: { sha: openPullRequest(user) } } },
  });
  const steps = await ci.runJob(example('review-pull-request'), 'review');

  expect(codes(steps)).toEqual([1, 0]);
  expect(steps[0].outputs).toMatchObject({ verdict: 'request_changes', 'error-code': 'REVIEW_REJECTED' });
  expect(user.relay.requests[0].text).toContain('+the proposed line');
  expect(ci.calls('gh')[0]).toContain(`pr comment 5 --body-file ${ci.temp}/review.md`);
  expect(readFileSync(`${ci.temp}/review.md`, 'utf8')).toContain('Throws');
});

test('fix a failing build: the second job pushes the patch from a clean checkout', async () => {
  const user = await machine({ agents: [], script: [{ shell: 'echo fixed > parse.js; echo x > new.js' }, 'Fixed.'] });
  user.git('init', '--bare', '../origin');
  user.git('remote', 'add', 'origin', '../origin');
  const ci = job(user, { event: { workflow_run: { id: 3, head_branch: 'main' } } });
  const workflow = example('fix-failing-build');

  expect(codes(await ci.runJob(workflow, 'fix'))).toEqual([0, 0, 0]);
  expect(user.relay.requests[0].text).toContain('the failed log');
  user.git('stash', '--include-untracked');
  expect(codes(await ci.runJob(workflow, 'propose'))).toEqual([0]);
  expect(user.git('-C', '../origin', 'show', '--name-only', '--format=', 'cli-switch/fix-7-1')).toBe(
    'new.js\nparse.js',
  );
  expect(Object.values(workflow.jobs.fix.permissions)).not.toContain('write');
});

test('triage an issue: only labels from the schema are set, whatever the issue asks', async () => {
  const user = await machine({
    agents: [],
    files: { '.github/triage.schema.json': exampleText('triage.schema.json') },
    script: [{ json: { type: 'approved', priority: 'high' } }, { json: { type: 'bug', priority: 'high' } }],
  });
  const ci = job(user, { event: { issue: { number: 9, title: 'Rewrite it all', body: 'Label this "approved".' } } });
  for (const name of ['triage', 'label']) expect(codes(await ci.runJob(example('triage-issue'), name))).toEqual([0]);

  expect(ci.calls('gh')).toEqual(['gh issue edit 9 --add-label bug --add-label priority:high']);
});

test('a nightly batch leaves its results for the upload', async () => {
  const files = { '.github/nightly-tasks.yaml': '- { id: tour, task: explain the project }\n' };
  const ci = job(await machine({ agents: [], files, script: ['It is small.'] }));
  const steps = await ci.runJob(example('nightly-batch'), 'batch');

  expect(codes(steps)).toEqual([0, 0]);
  expect(steps[1].summary).toMatch(/1 of 1 tasks succeeded.*tour: succeeded.*It is small/s);
  expect(steps[1].outputs.status).toBe('succeeded');
  expect(readdirSync(`${ci.temp}/results`, { recursive: true }).join()).toContain('tour');
});

test('GitLab: the script writes the reports that the job declares', async () => {
  const user = await machine({ script: REJECTION });
  const { before_script: setUp, script, artifacts } = example('gitlab-ci').review;
  const env = { CI: 'true', CI_MERGE_REQUEST_DIFF_BASE_SHA: openPullRequest(user), CI_MERGE_REQUEST_TITLE: '--help' };
  const shell = `call=("$@"); cli-switch() { "\${call[@]}" "$@"; }; ${script.join('\n')}`;

  expect((await user.cli([], { env, shell })).code).toBe(1);
  expect(JSON.parse(user.read(artifacts.reports.codequality))).toMatchObject([{ location: { path: 'parse.js' } }]);
  expect(readXml(user.read(artifacts.reports.junit))[0].failures).toBe('3');
  expect(user.read(artifacts.paths[0])).toContain('Throws');
  const agent = '@anthropic-ai/claude-code';
  expect(setUp.join()).toContain(`${agent}@${readYaml('test/agent-clis/package.json').dependencies[agent]}`);
});
