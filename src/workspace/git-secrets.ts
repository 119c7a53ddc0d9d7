import { join } from 'node:path';
import { unescape as decodePercents } from 'node:querystring';
import { readConfigFile } from './git-config.ts';
import { listOptional } from './paths.ts';
import type { Project } from './project.ts';

// Masking anything shorter would garble ordinary output.
const MIN_LENGTH = 6;
// A user name this long with no real password is a token.
const MIN_TOKEN_LENGTH = 20;
const PLACEHOLDERS = ['', 'x-oauth-basic'];

/** Credentials in the repository's git config, its submodules' and the files that they include. */
export function gitConfigSecrets(project: Project, env: NodeJS.ProcessEnv = {}): string[] {
  if (!project.git) return [];
  const { dir, commonDir } = project.git;
  const files = [join(dir, 'config.worktree'), join(commonDir, 'config'), ...submoduleConfigs(join(dir, 'modules'))];
  const secrets = files
    .flatMap((file) => readConfigFile(file, { home: env.HOME, conditional: true }))
    .flatMap(([key, value]) => [
      ...inUrls(key),
      ...inUrls(value),
      ...(key.endsWith('.extraheader') ? inHeader(value) : []),
    ]);
  return [...new Set(secrets)].filter((secret) => secret.length >= MIN_LENGTH);
}

function submoduleConfigs(folder: string): string[] {
  const names = listOptional(folder);
  if (names.includes('HEAD')) return [join(folder, 'config'), ...submoduleConfigs(join(folder, 'modules'))];
  return names.flatMap((name) => submoduleConfigs(join(folder, name)));
}

function inUrls(text: string): string[] {
  const found = [...text.matchAll(/https?:\/\/([^/\s]+)@/gi)].flatMap(([, login = '']) => inLogin(login));
  return [...found, ...found.map((secret) => decodePercents(secret))];
}

function inLogin(login: string): string[] {
  const [user = '', ...rest] = login.split(':');
  const password = rest.join(':');
  if (!PLACEHOLDERS.includes(password)) return [password];
  return user.length >= MIN_TOKEN_LENGTH ? [user] : [];
}

function inHeader(header: string): string[] {
  const [, scheme = '', credential = ''] = /:\s*(?:(\S+)\s+)?(\S+)\s*$/.exec(header) ?? [];
  if (scheme.toLowerCase() !== 'basic') return [credential];
  return [credential, ...inLogin(Buffer.from(credential, 'base64').toString())];
}
