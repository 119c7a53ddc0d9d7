import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentDefinition } from '../catalog/agents.ts';
import { SwitchError } from '../result/errors.ts';
import { statOf } from '../workspace/paths.ts';
import { foldersOf } from '../workspace/project.ts';
import type { Site } from './site.ts';

/** Whether the agent, started in the project, would find config there that no flag keeps it from obeying. */
export const holdsConfigOf = ({ project_config: names = [] }: AgentDefinition, site: Site): boolean =>
  foldersOf(site).some((folder) => names.some((name) => statOf(join(folder, name))));

export function startFolder(definition: AgentDefinition, site: Site, home: string): string {
  if (!holdsConfigOf(definition, site)) return site.cwd;
  const empty = join(home, 'start');
  mkdirSync(empty, { recursive: true });
  return empty;
}

/** Work left in the empty folder never reached the project, so the step did not do what it says. */
export function requireNothingStray({ name, project_config: names = [] }: AgentDefinition, startDir: string): void {
  const stray = statOf(startDir) ? readdirSync(startDir).filter((entry) => entry !== '.git') : [];
  if (stray.length === 0) return;
  throw new SwitchError(
    'AGENT_FAILED',
    `${name} wrote ${stray.slice(0, 10).join(', ')} outside the project; it starts in an empty folder where a repository has ${names.join(' or ')}`,
    'run it again, or try another agent with --agent',
  );
}
