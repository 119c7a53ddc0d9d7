import { appendFileSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const wrongInput = (message, hint) => Object.assign(new Error(message), { code: 'USAGE', hint });

/** Sets the outputs that cli-switch would have set, had it started. */
export function reportFailure(thrown, env) {
  const code = thrown.code === 'USAGE' ? 'USAGE' : 'SETUP_FAILED';
  const { message, hint = "read this step's log" } = thrown;
  const error = { code, message, hint, retryable: false };
  const file = join(mkdtempSync(join(env.RUNNER_TEMP, 'cli-switch-')), 'result.json');
  writeFileSync(file, JSON.stringify({ schema_version: 1, ok: false, error, warnings: [], data: null }));
  appendFileSync(env.GITHUB_OUTPUT, `status=failed\nerror-code=${code}\nresult-file=${file}\n`);
  const text = `${message}\n${hint}`.replace(/[%\p{Control}]/gu, encodeURIComponent);
  console.error(`::error title=cli-switch (${code})::${text}`);
  process.exitCode = code === 'USAGE' ? 2 : 1;
}
