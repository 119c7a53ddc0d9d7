import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import shape from '../../generated/shapes/config.ts';
import type { Warning } from '../../generated/types.ts';
import { messageOf, SwitchError } from '../result/errors.ts';
import { conform, isRecord, type Problem, tidy } from '../validation/conform.ts';
import { decodeText, readBytes, readText } from '../validation/text-file.ts';
import { openYaml, withoutSecrets, type YamlFile } from '../validation/yaml-file.ts';
import type { Project } from '../workspace/project.ts';
import { entriesOfFile, parseConfig, problemInFile } from './config-file.ts';
import { deleteInDocument, setInDocument, textOf } from './document.ts';
import { variablesIn } from './expansion.ts';
import { changeGrants, grantsFor } from './grants.ts';
import { globalFile, makePrivateFolder } from './home.ts';
import { parseKey, schemaAt, spellingOf } from './key-path.ts';
import { updateFile } from './locked-file.ts';
import { filesOnDisk, PROJECT_FILE } from './project-files.ts';
import { secretsIn } from './secrets.ts';
import type { Place } from './settings.ts';
import { strategyName } from './strategy.ts';
import { dotted, type Entry, entriesOf, treeOf, valueAt } from './tree.ts';
import { subjectOf } from './trust.ts';

export interface Target extends Place {
  scope: 'global' | 'project';
}

export interface Edit {
  file: string;
  changed: boolean;
  warnings: Warning[];
}

const RIVALS = new Map([
  ['gateway.api_key', ['gateway', 'api_key_command']],
  ['gateway.api_key_command', ['gateway', 'api_key']],
]);

const holdsSecret = (entry: Entry): boolean => secretsIn(entry).some((secret) => variablesIn(secret).length === 0);

/** The nearest project file, or a new one at the root. */
function projectFileOf(project: Project): string {
  const files = filesOnDisk(project, []);
  const path = files.folders
    .map((folder) => posix.join(folder, PROJECT_FILE))
    .find((each) => lstatSync(join(project.root, each), { throwIfNoEntry: false }));
  if (path && !files.list(posix.dirname(path)).includes(PROJECT_FILE))
    throw new SwitchError('CONFIG_INVALID', `${path} is not a file inside the project`, 'replace it with a plain file');
  return path ?? PROJECT_FILE;
}

export const fileOf = ({ scope, project, home }: Target): string =>
  scope === 'global' ? globalFile(home) : join(project.root, projectFileOf(project));

/** Text from a command line, as the key's type: `a,b` or `[a, b]` for a list, `{a: 1}` for a map. */
async function readTyped(path: string[], text: string): Promise<unknown> {
  const schema = schemaAt(path) ?? {};
  if (schema.type === 'object' || (schema.items && /^\s*\[/.test(text)))
    return (await openYaml(text, 'the value', 'USAGE')).read(schema);
  // Commas belong to an argument, and to a glob's {a,b}.
  return schema.items && path.at(-1) !== 'args' ? text.split(/,(?![^{]*\})/).filter((item) => item.trim()) : text;
}

async function ownStrategies(target: Target): Promise<string[]> {
  const names: string[] = [];
  for (const path of [globalFile(target.home), fileOf(target)].filter(existsSync)) {
    const data = (await openYaml(readText(path, 'config', 'CONFIG_INVALID'), path)).read(shape.schema);
    names.push(...Object.keys(valueAt(tidy(shape.schema, data), ['strategies']) ?? {}));
  }
  return names;
}

/** Checks the new value alone, so that a file with several bad ones can be repaired in turn. */
function check(path: string[], typed: unknown): { value: unknown; entries: Entry[] } {
  const fail = (problem: Problem) => new SwitchError('CONFIG_INVALID', withoutSecrets(problem), problem.hint);
  const file = conform(shape, treeOf([{ path, value: typed }]), fail);
  const problem = problemInFile(file);
  if (problem) throw fail(problem);
  return { value: valueAt(file, path), entries: entriesOfFile(file) };
}

async function editFile(target: Target, change: (file: YamlFile) => boolean): Promise<Edit> {
  const path = fileOf(target);
  const edit: Edit = { file: path, changed: false, warnings: [] };
  const rewrite = async () => {
    const bytes = existsSync(path) ? readBytes(path, 'config', 'CONFIG_INVALID') : Buffer.alloc(0);
    const file = await openYaml(decodeText(bytes, path, 'CONFIG_INVALID'), path);
    if (!isRecord(file.read(shape.schema)))
      throw file.fail({
        path: [],
        message: 'this is not a map of keys and values',
        hint: 'correct or remove the file',
      });
    edit.changed = change(file);
    if (!edit.changed) return null;
    const data = file.read(shape.schema);
    const text = textOf(file);
    await parseConfig(text, path).catch((thrown) =>
      edit.warnings.push({ code: 'CONFIG_INVALID', message: messageOf(thrown) }),
    );
    const hasKey = target.scope === 'project' && entriesOf(tidy(shape.schema, data)).some(holdsSecret);
    if (hasKey) edit.warnings.push({ code: 'KEY_IN_PROJECT', message: `${path} holds a key: do not commit it` });
    return {
      text: bytes.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text,
      private: hasKey || target.scope === 'global',
    };
  };
  await updateFile(path, rewrite, () => target.scope === 'global' && makePrivateFolder(target.home));
  return edit;
}

/** The user wrote these values, and only these. */
async function trustEdit(target: Target, replaced: string[][], written: Entry[]): Promise<void> {
  if (target.scope === 'global') return;
  const file = projectFileOf(target.project);
  const subjects = replaced.map((path) => subjectOf(file, path));
  const isReplaced = (subject: string): boolean =>
    subjects.some((each) => subject === each || subject.startsWith(each.endsWith(' ') ? each : `${each}.`));
  await changeGrants(target, isReplaced, grantsFor(file, written));
}

/** `key` is a dot path or its parts. Text is read as the key's type. */
export async function setConfigValue(target: Target, key: string | string[], typed: unknown): Promise<Edit & Entry> {
  const path = typeof key === 'string' ? parseKey(key) : key;
  const given = typeof typed === 'string' ? await readTyped(path, typed) : typed;
  const isStrategy = dotted(path) === 'routing.strategy' && !String(given).includes('${');
  const { value, entries } = check(path, isStrategy ? strategyName(String(given), await ownStrategies(target)) : given);
  const rival = RIVALS.get(dotted(path));
  const edit = await editFile(target, (file) => {
    setInDocument(file, path, value);
    if (rival) deleteInDocument(file, rival);
    return true;
  });
  await trustEdit(target, rival ? [path, rival] : [path], entries);
  return { ...edit, path, value };
}

/** Removes one key, also a misspelt one; or all of them, for null. */
export async function resetConfigValue(target: Target, key: string | null): Promise<Edit> {
  const path = key === null ? [] : parseKey(key, { allowUnknown: true });
  const remove = (file: YamlFile): boolean => {
    const keys = Object.keys(file.read({}) as object).map((name) => [spellingOf([], name)]);
    return (key === null ? keys : [path]).filter((each) => deleteInDocument(file, each)).length > 0;
  };
  const file = fileOf(target);
  const edit = existsSync(file) ? await editFile(target, remove) : { file, changed: false, warnings: [] };
  if (edit.changed) await trustEdit(target, [path], []);
  // A typing mistake must not pass for a key that was never set.
  else if (key !== null) parseKey(key);
  return edit;
}
