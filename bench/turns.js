import { readdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { AGENT_BIN, ROOT } from '../test/support/paths.js';
import { interleave, printTable, time } from './measure.js';
import { ANSWER, KEY, TASK, writeFiles } from './stage.js';

const ROUNDS = 41;
const node = process.execPath;
const peer = (name) => `${ROOT}bench/peers/${name}.js`;
const peerBin = (name) => `${ROOT}bench/node_modules/.bin/${name}`;

/** The first command is the agent alone. `prepare` gives the others what they need to reach the relay. */
async function compare(stage, title, prepare, commands) {
  const bytes = {};
  const sample = (name, command, cwd) => async () => {
    const env = stage.freshEnv();
    const before = stage.relay.requests.length;
    const elapsed = await time(command, { cwd, env: name === 'cli-switch' ? env : prepare(env), expected: ANSWER });
    bytes[name] = Math.max(...stage.relay.requests.slice(before).map(({ text }) => Buffer.byteLength(text)));
    return elapsed;
  };
  const contestants = Object.entries(commands).map(([name, command]) => [
    name,
    sample(name, command, stage.repository()),
  ]);
  const medians = Object.entries(await interleave(Object.fromEntries(contestants), ROUNDS));
  const [[, alone]] = medians;
  printTable(
    title,
    ['Through', 'ms', 'Times the CLI alone', 'Overhead, ms', 'Request, kB'],
    medians.map(([name, ms]) => [
      name,
      ms.toFixed(0),
      (ms / alone).toFixed(2),
      (ms - alone).toFixed(0),
      (bytes[name] / 1000).toFixed(1),
    ]),
  );
}

const through = ({ cli }, agent, model) => [cli, 'run', TASK, '--json', '--agent', agent, '--model', model];

export function claude(stage) {
  const model = 'claude-sonnet-5-6';
  const executable = realpathSync(`${AGENT_BIN}/claude`);
  const hasNode22 = Number.parseInt(process.versions.node, 10) >= 22;
  if (!hasNode22) console.log('\nacpx needs Node 22, and is left out.');
  const prepare = (env) => ({
    ...env,
    ANTHROPIC_BASE_URL: stage.relay.url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_EXECUTABLE: executable,
  });
  return compare(stage, 'One Claude Code turn', prepare, {
    'the CLI alone': [executable, '-p', TASK, '--output-format', 'stream-json', '--verbose', '--model', model],
    'cli-switch': through(stage, 'claude-code', model),
    'Claude Agent SDK': [node, peer('claude-sdk'), TASK, model, executable],
    Sandcastle: [node, peer('sandcastle'), TASK, model],
    ...(hasNode22 && {
      acpx: [peerBin('acpx'), '--agent', peerBin('claude-agent-acp'), '--approve-all', 'exec', TASK],
    }),
  });
}

export function codex(stage) {
  const model = 'gpt-6.2-sol';
  const vendor = `${dirname(realpathSync(AGENT_BIN))}/@openai/codex-${process.platform}-${process.arch}/vendor`;
  const native = `${vendor}/${readdirSync(vendor)[0]}/bin/codex`;
  const prepare = (env) => {
    const provider = `name = "relay"\nbase_url = "${stage.relay.url}/v1"\nenv_key = "SWITCH_API_KEY"`;
    writeFiles(env.HOME, { '.codex/config.toml': `model_provider = "relay"\n[model_providers.relay]\n${provider}\n` });
    return env;
  };
  return compare(stage, 'One Codex turn', prepare, {
    'the CLI alone': [`${AGENT_BIN}/codex`, 'exec', '--json', '--model', model, TASK],
    'cli-switch': through(stage, 'codex', model),
    'Codex SDK': [node, peer('codex-sdk'), TASK, model, native],
    Sandcastle: [node, peer('sandcastle'), TASK, model],
  });
}
