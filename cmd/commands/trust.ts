import { masked } from '../../src/config/concealment.ts';
import { variablesIn } from '../../src/config/expansion.ts';
import { findTrustable, grantTrust, revokeTrust } from '../../src/config/grants.ts';
import { placeOf } from '../../src/config/settings.ts';
import { dotted } from '../../src/config/tree.ts';
import { SwitchError } from '../../src/result/errors.ts';
import { type Command, type Flag, SETTINGS_FLAGS } from '../command.ts';

const trust: Command<{ cwd?: string; revoke?: boolean; dry_run?: boolean }> = {
  syntax: 'trust',
  summary: "Trust the project's sensitive settings, agents and skills as they are now.",
  flags: {
    cwd: SETTINGS_FLAGS.cwd as Flag,
    'dry-run': { type: 'boolean', describe: 'Only show what would be trusted.' },
    revoke: { type: 'boolean', describe: 'Withdraw all trust from the project.' },
  },
  examples: ['trust --dry-run', 'trust', 'trust --revoke'],
  async execute(args, invocation) {
    const place = placeOf(args, invocation);
    const project = place.project.root;
    if (args.revoke) {
      if (args.dry_run) throw new SwitchError('USAGE', '--revoke has no dry run', 'give one of the two flags');
      return { data: { project, revoked: await revokeTrust(place) }, text: `nothing in ${project} is trusted now` };
    }
    const found = await findTrustable(place, invocation.env);
    if (!args.dry_run) await grantTrust(place, found);
    const { file, files, warnings } = found;
    const settings = found.settings.map((entry) => ({
      key: dotted(entry.path),
      value: masked(entry),
      variables: variablesIn(entry.value),
    }));
    const lines = [
      ...settings.map(
        ({ key, value, variables }) =>
          `  ${file}: ${key} = ${JSON.stringify(value)}${variables.map((name) => ` (reads ${name})`).join('')}`,
      ),
      ...files.map(({ path, text }) => `  ${path}:\n${text.trimEnd().replace(/^/gm, '    | ')}`),
    ];
    if (JSON.stringify(settings).includes('[redacted]')) lines.push(`read the masked values in ${file}`);
    const heading = `${args.dry_run ? 'would trust' : 'trusted'} in ${project}:`;
    const text = lines.length > 0 ? [heading, ...lines].join('\n') : `nothing in ${project} needs trust`;
    return { data: { project, trusted: !args.dry_run, file, settings, files }, text, warnings };
  },
};

export default [trust];
