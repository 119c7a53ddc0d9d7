import OpenAI from 'openai';
import { eventually } from '../support/cli.js';

/** Starts `cli-switch serve` on the user's machine, with an OpenAI client for it. */
export async function serve(user, flags = [], env = {}) {
  const { child, done } = user.start(['serve', '--port', '0', '--json', ...flags], { env });
  let printed = '';
  child.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await eventually(() => printed).toMatch(/\n}\n$/);
  const { data } = JSON.parse(printed);
  const token = data.token ?? env.CLI_SWITCH_SERVE_TOKEN;
  const client = new OpenAI({ baseURL: data.base_url, apiKey: token });
  return { ...data, child, done, client, token, origin: new URL(data.base_url).origin };
}
