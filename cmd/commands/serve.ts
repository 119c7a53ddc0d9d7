import { table } from '../../src/report/table.ts';
import type { ServeOptions } from '../../src/servers/http/start.ts';
import { type Command, SETTINGS_FLAGS } from '../command.ts';
import { optionFlags } from '../run-flags.ts';

const serve: Command<ServeOptions> = {
  syntax: 'serve',
  summary: 'Serve an OpenAI-compatible API and a page of stored runs, on loopback.',
  flags: {
    port: { type: 'string', describe: '4517 by default; 0 takes any free port.' },
    'allow-edits': { type: 'boolean', describe: 'Let requests change files.' },
    ...optionFlags('strategy', 'execution', 'verify', 'timeout', 'budget', 'web', 'sandbox'),
    ...SETTINGS_FLAGS,
  },
  examples: ['serve', 'serve --allow-edits --execution worktree --port 0 --json'],
  async execute(options, invocation) {
    const { startServer, TOKEN_VARIABLE } = await import('../../src/servers/http/start.ts');
    const { url, token } = await startServer(options, invocation);
    const page = `${url}/?token=${token ?? `$${TOKEN_VARIABLE}`}`;
    const access = options.allow_edits ? 'edit' : 'read_only';
    // The open server keeps the process alive after this is printed.
    return {
      data: { base_url: `${url}/v1`, token, page: token && page, access },
      text: table([
        ['page', page],
        ['base URL', `${url}/v1`],
        ['API key', token ?? `the value of ${TOKEN_VARIABLE}`],
        ['access', options.allow_edits ? 'may edit files' : 'read-only; --allow-edits changes that'],
      ]),
    };
  },
};

export default [serve];
