import { lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentDefinition } from '../catalog/agents.ts';
import { isInside } from '../process/executables.ts';
import { SwitchError } from '../result/errors.ts';
import type { Site } from './site.ts';

function isPresent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    // A part of the path is a file.
    return false;
  }
}

/** Whether the agent, started in the project, would find config there that no flag keeps it from obeying. */
export function holdsConfigOf({ project_config: names = [] }: AgentDefinition, { root, cwd }: Site): boolean {
  for (let folder = cwd; isInside(folder, root); folder = dirname(folder)) {
    if (names.some((name) => isPresent(join(folder, name)))) return true;
    if (folder === root) break;
  }
  return false;
}

export function startFolder(definition: AgentDefinition, site: Site, home: string): string {
  if (!holdsConfigOf(definition, site)) return site.cwd;
  const empty = join(home, 'start');
  mkdirSync(empty, { recursive: true });
  return empty;
}

/** Work left in the empty folder never reached the project, so the step did not do what it says. */
export function requireNothingStray({ name, project_config: names = [] }: AgentDefinition, startDir: string): void {
  const stray = isPresent(startDir) ? readdirSync(startDir).filter((entry) => entry !== '.git') : [];
  if (stray.length === 0) return;
  throw new SwitchError(
    'AGENT_FAILED',
    `${name} wrote ${stray.slice(0, 10).join(', ')} outside the project; it starts in an empty folder where a repository has ${names.join(' or ')}`,
    'run it again, or try another agent with --agent',
  );
}
