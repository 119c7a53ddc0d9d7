import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expectValid, machine, writeFiles } from '../support/cli.js';

export const idsUpTo = (count) => Array.from({ length: count }, (_, at) => `t${at + 1}`);

/** The scripted model finds the id in the request. */
export const question = (id, more) => ({ id, task: `explain parse.js <${id}>`, capability: 'explain', ...more });
export const edit = (id, more) =>
  question(id, { task: `add a note to parse.js <${id}>`, capability: 'write_code', ...more });
export const idOf = (request) => /<(t\d+)>/.exec(request.text)?.[1];

/** A user with a batch file and a results folder, both outside the project. */
export async function batchUser(tasks, options) {
  const user = await machine(options);
  const [file, out] = [join(user.dir, 'tasks.yaml'), join(user.dir, 'out')];
  const rewrite = (content) =>
    writeFiles(user.dir, { 'tasks.yaml': typeof content === 'string' ? content : JSON.stringify(content, null, 1) });
  rewrite(tasks);
  const args = (flags) => ['batch', file, '--json', '--out', out, ...flags];
  async function batch(...flags) {
    const result = await user.cli(args(flags));
    for (const { id, fingerprint, ...envelope } of result.data?.results ?? []) expectValid('result', envelope);
    return result;
  }
  return {
    ...user,
    ...{ file, out, rewrite, batch },
    startBatch: (...flags) => user.start(args(flags)),
    preview: (...flags) => batch('--dry-run', ...flags),
    stored: () => readdirSync(out).flatMap((name) => /^(t\d+)\.json$/.exec(name)?.[1] ?? []),
    asked: () => user.relay.requests.map(idOf),
  };
}
