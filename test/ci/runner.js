// GitHub's runner, as far as a step can see it: its variables, its files, and how it reads a log.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const COMMANDS =
  /^(set-env|set-output|save-state|add-mask|add-path|add-matcher|remove-matcher|stop-commands|debug|warning|error|notice|group|endgroup|echo)$/i;

/** Tries every way into a log, an output and a page. Each holds the word "forged". */
export const HOSTILE = [
  '::error::forged',
  '  \t::set-output name=verdict::forged',
  '\u00a0::ADD-MASK::forged',
  'x\r::stop-commands::forged',
  '\x1b[0m::warning::forged',
  ':\x00:notice::forged',
  'text ##[error]forged ##\x1b[0m[set-output name=status;]forged',
  '%0A::error::forged',
  'EOF',
  'verdict=forged',
  '\x1b]0;forged\x07 \x1b[2J \x9b31m \u202eforged',
  '<img src=x onerror=forged> <!-- ]]> </failure> &forged; \uffff',
  '![forged](https://example.com/a.png) [forged](javascript:x) https://example.com/forged @forged',
  '# forged',
  '| forged |\n|---|',
  '```\n<b>forged</b>\n````\n<i>forged</i>',
].join('\n');

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
export const TERMINAL_CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/;

function commandIn(line) {
  const current = /^\s*::([^ :]+)(?: (.*?))?::(.*)$/s.exec(line);
  const [, name, listed = '', text] =
    (COMMANDS.test(current?.[1]) ? current : /##\[([^ \]]+)(?: (.*?))?\](.*)$/s.exec(line)) ?? [];
  if (!COMMANDS.test(name)) return [];
  const decode = (value = '') => value.replace(/%(0D|0A|3A|2C|25)/g, decodeURIComponent);
  const properties = listed
    .split(',')
    .filter(Boolean)
    .map((pair) => pair.split('='));
  return [{ ...Object.fromEntries(properties.map(([key, value]) => [key, decode(value)])), name, text: decode(text) }];
}

export const commandsIn = (log) => log.split(/\r\n?|\n/).flatMap(commandIn);

function parseOutputs(text) {
  const outputs = {};
  const lines = text.split('\n');
  while (lines.length > 0) {
    const line = lines.shift();
    if (!line) continue;
    const [, name, sign, rest] = /^(.+?)(=|<<)(.*)$/s.exec(line);
    if (sign === '<<' && !lines.includes(rest)) throw new Error(`the output ${name} does not end`);
    outputs[name] =
      sign === '='
        ? rest
        : lines
            .splice(0, lines.indexOf(rest) + 1)
            .slice(0, -1)
            .join('\n');
  }
  return outputs;
}

/** One step's files and variables. */
export function runnerStep(user, event = {}) {
  const temp = join(user.dir, 'runner-temp');
  mkdirSync(temp, { recursive: true });
  const folder = mkdtempSync(join(temp, 'step-'));
  const env = { CI: 'true', GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: user.project, RUNNER_TEMP: temp };
  for (const name of ['GITHUB_OUTPUT', 'GITHUB_STEP_SUMMARY', 'GITHUB_PATH', 'GITHUB_EVENT_PATH']) {
    env[name] = join(folder, name);
    writeFileSync(env[name], name === 'GITHUB_EVENT_PATH' ? JSON.stringify(event) : '');
  }
  const read = (name) => readFileSync(env[name], 'utf8');
  return {
    env,
    outputs: () => parseOutputs(read('GITHUB_OUTPUT')),
    summary: () => read('GITHUB_STEP_SUMMARY'),
    paths: () => read('GITHUB_PATH').split('\n').filter(Boolean),
  };
}
