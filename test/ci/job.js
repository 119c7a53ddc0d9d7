// Runs action.yml and the steps of a workflow with the runner's files and variables.
import { readFileSync, realpathSync } from 'node:fs';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { KEY, writeFiles } from '../support/cli.js';
import { AGENT_BIN, ROOT } from '../support/paths.js';
import { runnerStep } from './runner.js';

export const readYaml = (path) => parse(readFileSync(ROOT + path, 'utf8'));
export const ACTION = readYaml('action.yml');
export const PLACEHOLDER = 'OWNER/cli-switch@REF';

/** Knows only the two forms that our files use: `a.b` and `fromJSON(a.b).c`. */
function fill(text, context) {
  const at = (path) => path.split('.').reduce((value, key) => value?.[key], context);
  return String(text).replace(/\$\{\{ (.+?) \}\}/g, (_, expression) => {
    const [, path, key] = /^fromJSON\((.+)\)\.(\w+)$/.exec(expression) ?? [];
    return (path ? JSON.parse(at(path))[key] : at(expression)) ?? '';
  });
}

const fillAll = (values = {}, context) =>
  Object.fromEntries(Object.entries(values).map(([name, text]) => [name, fill(text, context)]));

/** A job on the user's machine. `npm install`, `sudo` and `gh` are stand-ins that note their calls; the agents are real. */
export function job(user, { event = {}, env: jobEnv = {} } = {}) {
  const standIn = (name, body = '') =>
    writeFiles(user.bin, { [name]: `#!/bin/sh\necho "${name} $*" >> ${user.dir}/calls\n${body}\n` });
  const link = (name, command) =>
    `case "$*" in *${name}@*) ln -sf ${realpathSync(`${AGENT_BIN}/${command}`)} "$4/bin/${command}";; esac`;
  standIn(
    'npm',
    `[ "$1" = test ] && exec grep -q fixed parse.js
    { pwd; env; } > ${user.dir}/npm-saw
    ${link('claude-code', 'claude')}
    ${link('codex', 'codex')}`,
  );
  standIn('sudo');
  standIn('gh', '[ "$1" = run ] && echo "the failed log"; exit 0');
  const { SWITCH_API_KEY: _key, SWITCH_BASE_URL: url, ...machineEnv } = user.env;
  const context = {
    github: { event, token: 'made-up-github-token', repository: 'owner/project', run_id: 7, run_attempt: 1 },
    runner: { temp: runnerStep(user).env.RUNNER_TEMP },
    secrets: { SWITCH_API_KEY: KEY },
    vars: { SWITCH_BASE_URL: url },
    steps: {},
    needs: {},
  };

  function shell(script, env, cwd = user.project) {
    const step = runnerStep(user, event);
    writeFiles(user.dir, { 'step.sh': script });
    const child = execa('/bin/bash', ['--noprofile', '--norc', '-eo', 'pipefail', `${user.dir}/step.sh`], {
      ...{ cwd, reject: false, extendEnv: false, stdin: 'ignore', all: true },
      env: { ...machineEnv, ...step.env, RUNNER_ENVIRONMENT: 'github-hosted', ...jobEnv, ...env },
    });
    onTestFinished(() => child.kill('SIGKILL'));
    const done = child.then(({ exitCode: code, all: log }) => {
      machineEnv.PATH = [...step.paths(), machineEnv.PATH].join(':');
      return { code, log, outputs: step.outputs(), summary: step.summary() };
    });
    return { child, done };
  }

  function startAction(given, { cwd, path = ROOT } = {}) {
    const defaults = Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default]);
    const inputs = { ...Object.fromEntries(defaults), ...given };
    const [{ id, run, env }] = ACTION.runs.steps;
    const { child, done } = shell(
      fill(run, { inputs }),
      { GITHUB_ACTION_PATH: path, ...fillAll(env, { inputs }) },
      cwd,
    );
    const declared = Object.fromEntries(Object.entries(ACTION.outputs).map(([name, { value }]) => [name, value]));
    return { child, done: done.then((step) => ({ ...step, outputs: fillAll(declared, { steps: { [id]: step } }) })) };
  }

  /** Runs every `run` step and every use of our action, whatever its `if`. */
  async function runJob(workflow, name) {
    const results = [];
    for (const { id, uses, run, env, with: inputs } of workflow.jobs[name].steps) {
      if (uses && uses !== PLACEHOLDER) continue;
      const { done } = uses ? startAction(fillAll(inputs, context)) : shell(fill(run, context), fillAll(env, context));
      context.steps[id] = await done;
      results.push(context.steps[id]);
    }
    context.needs[name] = { outputs: fillAll(workflow.jobs[name].outputs, context) };
    return results;
  }

  const start = (inputs, options) => startAction({ 'api-key': KEY, 'base-url': url, ...inputs }, options);
  return {
    ...{ standIn, shell, start, runJob, temp: context.runner.temp },
    action: (inputs, options) => start(inputs, options).done,
    calls: (name) => (user.read('../calls') ?? '').split('\n').filter((line) => line.startsWith(`${name} `)),
  };
}
