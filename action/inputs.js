import { wrongInput } from './failure.js';

const DEFAULT_AGENT = 'claude-code';
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const WORD = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;

function splitWords(text) {
  // A backslash before a line break is how people continue a command.
  const joined = text.replace(/\\\r?\n/g, ' ');
  if (joined.replace(WORD, '').trim()) throw wrongInput('args has a quote that is not closed', 'close it');
  return (joined.match(WORD) ?? []).map((word) => word.replace(QUOTED, '$1$2'));
}

/** Takes the inputs out of `env`, so that no installer inherits them. */
export function readInputs(env) {
  const take = (name) => {
    const variable = `INPUT_${name.replaceAll('-', '_').toUpperCase()}`;
    const value = env[variable] ?? '';
    delete env[variable];
    return value.trim();
  };
  const choose = (name, [usual, ...others]) => {
    const value = take(name).toLowerCase() || usual;
    if (value === usual || others.includes(value)) return value;
    throw wrongInput(`${name} cannot be "${value}"`, `use one of: ${[usual, ...others].join(', ')}`);
  };
  const agent = take('agent');
  const agents = [agent, ...take('install-agents').split(/[\s,]+/)].filter(Boolean);
  const inputs = {
    task: take('task'),
    skill: take('skill'),
    args: splitWords(take('args')),
    apiKey: take('api-key'),
    baseUrl: take('base-url'),
    agent: agent.split('@')[0],
    agents: agents.length > 0 ? agents : [DEFAULT_AGENT],
    sandbox: choose('sandbox', ['required', 'auto', 'off']),
    projectRef: take('project-ref'),
    installOnly: choose('install-only', ['false', 'true']) === 'true',
  };
  if (inputs.installOnly && (inputs.task || inputs.skill || inputs.args.length > 0))
    throw wrongInput('install-only runs nothing, yet task, skill or args is set', 'remove one or the other');
  return inputs;
}

export function runArguments({ task, skill, agent, sandbox, projectRef, args }) {
  const flags = Object.entries({ skill, agent, sandbox, 'project-ref': projectRef })
    .filter(([, value]) => value)
    .map(([name, value]) => `--${name}=${value}`);
  return ['run', '--no-stdin', ...flags, ...args, ...(task ? ['--', task] : [])];
}
