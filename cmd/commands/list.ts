import type { SettingsArgs } from '../../src/config/settings.ts';
import {
  type Inventory,
  listAgents,
  listProfiles,
  listProviders,
  type Sighting,
  surveyAll,
} from '../../src/diagnostics/listings.ts';
import { listModels } from '../../src/diagnostics/models.ts';
import { type Line, openLine } from '../../src/diagnostics/relay/line.ts';
import type { RelaySurvey } from '../../src/diagnostics/relay/survey.ts';
import { oneLine } from '../../src/report/printable.ts';
import { table } from '../../src/report/table.ts';
import { SwitchError, toResultError } from '../../src/result/errors.ts';
import { type Command, type Printout, SETTINGS_FLAGS } from '../command.ts';
import { secondsOf, TIMEOUT_FLAG, takeInventory } from '../diagnose.ts';

type Args = SettingsArgs & { live?: boolean; timeout?: string };

interface Listing {
  name: string;
  summary: string;
  /** What --live does. */
  live: string;
  print(inventory: Inventory, line: Line | null): Promise<Printout>;
}

const commandFor = ({ name, summary, live, print }: Listing): Command<Args> => ({
  syntax: `list ${name}`,
  summary,
  flags: { live: { type: 'boolean', describe: live }, timeout: TIMEOUT_FLAG, ...SETTINGS_FLAGS },
  examples: [`list ${name}`, `list ${name} --live --json`],
  async execute(args, invocation) {
    if (args.timeout && !args.live) throw new SwitchError('USAGE', '--timeout is for --live', 'add --live');
    const inventory = await takeInventory(args, invocation);
    const { settings } = inventory;
    const line = args.live ? openLine(settings, invocation.redactor, invocation.signal, secondsOf(args.timeout)) : null;
    const { warnings = [], ...printout } = await print(inventory, line);
    return { ...printout, warnings: [...settings.warnings, ...warnings] };
  },
});

/** A listing that is printed even when the relay fails, and then carries its error. */
const surveyed =
  (print: (inventory: Inventory, surveys: RelaySurvey[]) => Printout): Listing['print'] =>
  async (inventory, line) => {
    const surveys = line ? await surveyAll(inventory, line) : [];
    const failure = surveys.find((each) => each.failure)?.failure;
    return { ...print(inventory, surveys), error: failure && toResultError(failure) };
  };

const joined = (names: string[]): string => names.join(', ') || '-';

const sightings = (listed: { live: Sighting[] }[]): string =>
  listed
    .flatMap(({ live }) => live)
    .map(
      ({ host, protocols, error }) =>
        `\n\n${host} ${error ? `fails with ${error.code}` : `accepts the key and speaks ${joined(protocols)}`}`,
    )
    .join('');

const TRIES_PROTOCOLS = 'Try the key, with one tiny request in each protocol.';

const agents: Listing = {
  name: 'agents',
  summary: 'List the agents, and whether each could run here.',
  live: TRIES_PROTOCOLS,
  print: surveyed((inventory, surveys) => {
    const listed = listAgents(inventory, surveys);
    const rows = listed.map(({ id, protocols, path, profile, problem, automatic }) => [
      id,
      joined(protocols),
      path ?? '-',
      !path ? 'not installed' : (problem?.message ?? `ready (${profile})${automatic ? '' : ', only when named'}`),
    ]);
    return { data: { agents: listed }, text: table([['AGENT', 'PROTOCOLS', 'PATH', 'STATE'], ...rows]) };
  }),
};

const models: Listing = {
  name: 'models',
  summary: "List each tier's model, and the known prices.",
  live: 'Ask the relay for its list of models.',
  async print(inventory, line) {
    const { data, warnings } = await listModels(inventory, line);
    const rows = data.models.map(({ id, price, used_by: uses, listed_by: hosts }) => [
      oneLine(id, 80),
      ...(hosts ? [hosts.length > 0 ? 'yes' : 'no'] : []),
      String(price?.input ?? '-'),
      String(price?.output ?? '-'),
      [...new Set(uses.map(({ tier }) => tier))]
        .map((tier) => `${tier} for ${joined(uses.filter((use) => use.tier === tier).map(({ agent }) => agent))}`)
        .join('; '),
    ]);
    const headings = ['MODEL', ...(line ? ['LISTED'] : []), 'INPUT', 'OUTPUT', 'USED AS'];
    const note = `Prices are USD per million tokens: your own, or list prices of ${data.prices_as_of}.`;
    return { data, text: `${table([headings, ...rows])}\n\n${note}`, warnings };
  },
};

const providers: Listing = {
  name: 'providers',
  summary: 'List who can serve models, and the agents that fit each.',
  live: TRIES_PROTOCOLS,
  print: surveyed((inventory, surveys) => {
    const listed = listProviders(inventory, surveys);
    const rows = listed.map((each) => [
      each.id,
      each.in_use ? 'yes' : '-',
      joined(each.protocols),
      joined(each.agents),
    ]);
    const text = table([['PROVIDER', 'IN USE', 'PROTOCOLS', 'AGENTS'], ...rows]) + sightings(listed);
    return { data: { providers: listed }, text };
  }),
};

const profiles: Listing = {
  name: 'profiles',
  summary: 'List the ways to authenticate, in the order in which they are tried.',
  live: TRIES_PROTOCOLS,
  print: surveyed((inventory, surveys) => {
    const listed = listProfiles(inventory, surveys);
    const lines = listed.flatMap((each) => [
      [each.id, each.description],
      ['', `available to: ${joined(each.available_to)}`],
      ['', `used by: ${joined(each.used_by)}`],
    ]);
    return { data: { profiles: listed }, text: table(lines) + sightings(listed) };
  }),
};

export default [agents, models, providers, profiles].map(commandFor);
