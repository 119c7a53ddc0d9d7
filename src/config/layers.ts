import { existsSync } from 'node:fs';
import type { Warning } from '../../generated/types.ts';
import { readText } from '../validation/text-file.ts';
import { parseConfig } from './config-file.ts';
import { environmentSettings } from './environment.ts';
import { expand } from './expansion.ts';
import { globalFile } from './home.ts';
import { defaultSettings, type Setting } from './merge.ts';

export async function fileSettings(path: string, env: NodeJS.ProcessEnv, warnings: Warning[]): Promise<Setting[]> {
  const entries = await parseConfig(readText(path, 'config', 'CONFIG_INVALID'), path);
  return entries.map((entry) => expand(entry, path, env, warnings));
}

/** All that lies under the project's file, lowest first. */
export async function userSettings(home: string, env: NodeJS.ProcessEnv, warnings: Warning[]): Promise<Setting[]> {
  const stored = existsSync(globalFile(home)) ? await fileSettings(globalFile(home), env, warnings) : [];
  return [...defaultSettings(), ...environmentSettings(env), ...stored];
}
