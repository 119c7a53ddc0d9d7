// The GitHub Action. It starts before anything is built or installed, so it is plain JavaScript.
import { appendFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { reportFailure } from './failure.js';
import { readInputs, runArguments } from './inputs.js';
import { CLI, install } from './install.js';
import { pullRequestBase } from './pull-request.js';
import { prepareSandbox } from './sandbox.js';

async function main(env) {
  const inputs = readInputs(env);
  const bin = await install(inputs.agents, env.RUNNER_TEMP);
  appendFileSync(env.GITHUB_PATH, `${bin}\n`);
  if (inputs.sandbox !== 'off') prepareSandbox(env);
  if (inputs.installOnly) return;

  const projectRef = inputs.projectRef || pullRequestBase(env);
  env.PATH = `${bin}${delimiter}${env.PATH}`;
  if (inputs.apiKey) env.SWITCH_API_KEY = inputs.apiKey;
  if (inputs.baseUrl) env.SWITCH_BASE_URL = inputs.baseUrl;
  // In this process, so that signals and the exit code need no forwarding.
  process.argv = [process.execPath, CLI, ...runArguments({ ...inputs, projectRef })];
  await import(CLI);
}

await main(process.env).catch((thrown) => reportFailure(thrown, process.env));
