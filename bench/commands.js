import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { interleave, printTable, time } from './measure.js';
import { TASK, writeFiles } from './stage.js';

const ROUNDS = 9;
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const WORDS = 'parser cache queue token schema index socket retry layout billing upload search'.split(' ');
const prose = (seed, length) => times(length, (at) => WORDS[(seed * 7 + at * at) % WORDS.length]).join(' ');

/** A HOME and a project with this many stored runs, skills and batch tasks, and an uncommitted change of this size. */
async function populate(stage, { runs, skills, tasks, kilobytes }) {
  const env = stage.freshEnv();
  const lines = times(kilobytes * 10, (at) => `${at} ${prose(at, 14)}`.padEnd(99).slice(0, 99)).join('\n');
  const cwd = stage.repository({
    'parse.js': '',
    'tasks.jsonl': times(tasks, (at) => JSON.stringify({ id: `t${at}`, task: `fix the ${prose(at, 9)}` })).join('\n'),
    'task.txt': `explain this log\n${lines.slice(0, 1e6)}`,
  });
  writeFiles(cwd, { 'data.txt': `${lines}\n` });
  execFileSync('sh', ['-c', 'git add -N data.txt && git diff > "$HOME/change.patch" && git reset -q'], { cwd, env });
  await time([stage.cli, 'run', 'explain parse.js'], { cwd, env });
  const [id] = readdirSync(`${env.HOME}/.cli-switch/runs`).filter((name) => /^\d/.test(name));
  const record = readFileSync(`${env.HOME}/.cli-switch/runs/${id}/run.json`, 'utf8');
  const copies = times(runs - 1, (at) => id.slice(0, -5) + String(at).padStart(5, '0'));
  writeFiles(`${env.HOME}/.cli-switch`, {
    'config.yaml': 'history: { max_runs: 100000 }\n',
    ...Object.fromEntries(copies.map((copy) => [`runs/${copy}/run.json`, record.replaceAll(id, copy)])),
    ...Object.fromEntries(
      times(skills, (at) => [
        `skills/s${at}.yaml`,
        `name: s${at}\ndescription: ${prose(at, 12)}\ncapability: explain\nprompt_template: "${prose(at, 80)} {{input}}"\n`,
      ]),
    ),
  });
  return { cwd, env, id };
}

export async function commands(stage) {
  const review = { json: { verdict: 'approve', summary: 'Sound.', findings: [] } };
  const small = await populate(stage, { runs: 10, skills: 5, tasks: 10, kilobytes: 5 });
  const large = await populate(stage, { runs: 10_000, skills: 500, tasks: 1000, kilobytes: 5000 });
  stage.script = () => review;
  const CALLS = {
    '--version': () => ['--version'],
    '--help': () => ['--help'],
    'run --dry-run --json': () => ['run', TASK, '--dry-run', '--json'],
    'the same, with a long task': () => ['run', '--task-file', 'task.txt', '--dry-run', '--json'],
    'run, reviewing the diff with Claude Code': () => ['run', 'review this', '--agent', 'claude', '--json'],
    'batch --dry-run': () => ['batch', 'tasks.jsonl', '--dry-run', '--json'],
    'skill list': () => ['skill', 'list'],
    'skill search': () => ['skill', 'search', 'billing'],
    'skill run --dry-run': () => ['skill', 'run', 's3', 'x', '--dry-run'],
    'runs list': () => ['runs', 'list'],
    'runs show': ({ id }) => ['runs', 'show', id],
    usage: () => ['usage'],
    'config show': () => ['config', 'show'],
    benchmark: () => ['benchmark'],
    doctor: () => ['doctor'],
  };
  const rows = [];
  for (const [name, args] of Object.entries({ ...CALLS, apply: ({ env }) => ['apply', `${env.HOME}/change.patch`] })) {
    const call = (place) => () =>
      time([stage.cli, ...args(place)], { cwd: name === 'apply' ? stage.repository() : place.cwd, env: place.env });
    const bare = () => time([process.execPath, '-e', ''], { env: small.env });
    const ms = await interleave({ bare, small: call(small), large: call(large) }, ROUNDS);
    rows.push([name, (ms.small - ms.bare).toFixed(0), (ms.large - ms.bare).toFixed(0)]);
  }
  printTable('Commands, in ms over bare Node', ['Command', 'Small', 'Large'], rows);
}
