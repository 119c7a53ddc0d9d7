import type { SettingsArgs } from '../../src/config/settings.ts';
import { type Diagnosis, examine } from '../../src/diagnostics/doctor/examine.ts';
import { dollars, table } from '../../src/report/table.ts';
import { toResultError } from '../../src/result/errors.ts';
import { totalTokens } from '../../src/result/usage.ts';
import { type Command, SETTINGS_FLAGS } from '../command.ts';
import { secondsOf, TIMEOUT_FLAG } from '../diagnose.ts';

function report({ ready, checks, agents, usage }: Diagnosis): string {
  const rows = checks.flatMap(({ status, name, message, fix }) => [
    [status, name, message.replace(/\s+/g, ' ') + (status === 'skip' && fix ? ` (${fix})` : '')],
    ...(fix && status !== 'skip' ? [['', '', `fix: ${fix}`]] : []),
  ]);
  const usable = agents.filter((agent) => agent.usable).map(({ id }) => id);
  const spent = usage ? ` The live checks used ${totalTokens(usage)} tokens; cost: ${dollars(usage.cost_usd)}.` : '';
  return `${table(rows)}\n\n${ready ? `Ready to run with ${usable.join(', ')}.` : 'No run could work.'}${spent}`;
}

const doctor: Command<SettingsArgs & { live?: boolean; agent?: string; strict?: boolean; timeout?: string }> = {
  syntax: 'doctor',
  summary: 'Check this machine and say how to fix each problem. Exits 3 when no run could work.',
  flags: {
    live: {
      type: 'boolean',
      describe: "Also try the relay's protocols, each tier's model and each agent. Spends tokens.",
    },
    agent: { type: 'string', describe: 'Check only this agent.' },
    strict: { type: 'boolean', describe: 'Exit 3 on any failure or warning.' },
    timeout: TIMEOUT_FLAG,
    ...SETTINGS_FLAGS,
  },
  examples: ['doctor', 'doctor --live', 'doctor --live --agent codex --strict --json'],
  async execute({ timeout, ...args }, invocation) {
    const { diagnosis, error } = await examine({ ...args, seconds: secondsOf(timeout) }, invocation);
    return { data: diagnosis, text: report(diagnosis), error: error && toResultError(error) };
  },
};

export default [doctor];
