import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Warning } from '../../generated/types.ts';
import { SwitchError } from '../result/errors.ts';
import type { Redactor } from '../result/redaction.ts';
import { findProject, type Project } from '../workspace/project.ts';
import { parseConfig, problemOf } from './config-file.ts';
import { withGateway } from './environment.ts';
import { expand } from './expansion.ts';
import { globalFile, homeOf } from './home.ts';
import { fileSettings, userSettings } from './layers.ts';
import { type Config, configOf, merge } from './merge.ts';
import { filesAtCommit, filesOnDisk, findProjectFile, type ProjectFiles } from './project-files.ts';
import { secretsOf } from './secrets.ts';
import { strategyName } from './strategy.ts';
import { dotted } from './tree.ts';
import { digestOf, readGrants, requireTrustedSettings, untrusted } from './trust.ts';
import { needsTrust } from './trust-rules.ts';

export type { Config, ProjectFiles };

export interface SettingsArgs {
  cwd?: string;
  config?: string;
  project_ref?: string;
  trust_project?: boolean;
}

export interface Caller {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface SettingsRequest extends Omit<SettingsArgs, 'cwd'> {
  project: Project;
  env: NodeJS.ProcessEnv;
  /** By default, from `env`. */
  home?: string;
}

export interface Place {
  project: Project;
  /** CLI_SWITCH_HOME, or ~/.cli-switch. */
  home: string;
}

export interface Settings extends Place {
  env: NodeJS.ProcessEnv;
  config: Config;
  /** By dot path: a variable's name, a file's path, or `default`. */
  sources: Record<string, string>;
  /** The files that were read, lowest first. */
  files: { layer: 'global' | 'project' | 'flag'; path: string }[];
  secrets: string[];
  /** Settings that are left out, and why. */
  warnings: Warning[];
  projectFiles: ProjectFiles;
  /** Throws PROJECT_UNTRUSTED unless this exact value is trusted. For a file: its relative path and its text. */
  requireTrust(subject: string, value: unknown): void;
}

export async function loadSettings(request: SettingsRequest): Promise<Settings> {
  const { project, env, project_ref: ref, home = homeOf(env, project.cwd) } = request;
  const trusted = Boolean(ref || request.trust_project);
  const warnings: Warning[] = [];
  const files: Settings['files'] = existsSync(globalFile(home)) ? [{ layer: 'global', path: globalFile(home) }] : [];
  let layers = await userSettings(home, env, warnings);

  const projectFiles = ref ? await filesAtCommit(project, ref, env) : filesOnDisk(project, warnings);
  const projectFile = findProjectFile(projectFiles);
  if (projectFile) {
    const path = join(project.root, projectFile.path);
    const source = ref ? `${ref}:${projectFile.path}` : path;
    const entries = await parseConfig(projectFile.text, source);
    const lower = merge(layers);
    const sensitive = trusted ? [] : entries.filter((entry) => needsTrust(entry, lower));
    if (sensitive.length > 0)
      requireTrustedSettings(readGrants(home, project.root), projectFile.path, sensitive, entries);
    layers = layers.concat(entries.map((entry) => ({ ...expand(entry, path, env, warnings), source })));
    files.push({ layer: 'project', path: source });
  }
  if (request.config) {
    layers = layers.concat(await fileSettings(request.config, env, warnings));
    files.push({ layer: 'flag', path: request.config });
  }

  const settings = withGateway(merge(layers), env, warnings);
  for (const setting of settings) {
    const problem = problemOf(setting);
    if (problem) throw new SwitchError('CONFIG_INVALID', `${setting.source}: ${problem.message}`, problem.hint);
  }
  const config = configOf(settings, warnings);
  const sources = Object.fromEntries(settings.map(({ path, source }) => [dotted(path), source]));
  const { routing, strategies } = config;
  routing.strategy = strategyName(routing.strategy, Object.keys(strategies), sources['routing.strategy']);
  return {
    project,
    env,
    home,
    config,
    sources,
    files,
    secrets: secretsOf([...layers, ...settings], env),
    warnings,
    projectFiles,
    requireTrust(subject, value) {
      if (!trusted && readGrants(home, project.root)[subject] !== digestOf(value)) throw untrusted(subject);
    },
  };
}

/** Where a call's project and stored files are, without reading any config. */
export const placeOf = (args: { cwd?: string }, { cwd, env }: Caller): Place => ({
  project: findProject(resolve(cwd, args.cwd ?? '')),
  home: homeOf(env, cwd),
});

export const settingsFor = async (args: SettingsArgs, caller: Caller): Promise<Settings> =>
  loadSettings({
    ...placeOf(args, caller),
    env: caller.env,
    config: args.config && resolve(caller.cwd, args.config),
    project_ref: args.project_ref,
    trust_project: args.trust_project,
  });

/** The settings, with their secrets masked in all that is printed from now on. */
export async function guardedSettings(args: SettingsArgs, caller: Caller & { redactor: Redactor }): Promise<Settings> {
  const settings = await settingsFor(args, caller);
  caller.redactor.add(settings.secrets);
  return settings;
}
