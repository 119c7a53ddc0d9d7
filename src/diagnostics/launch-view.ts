import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { conceal, concealConfig, concealEnv, namesOnly } from '../config/concealment.ts';
import type { Config } from '../config/settings.ts';
import type { Credential } from '../gateway/credentials.ts';
import { directEndpoint, keyProtection, proxyEndpoint } from '../gateway/endpoint.ts';
import type { Redactor } from '../result/redaction.ts';
import type { Target } from '../routing/target.ts';
import { readInstructions, topicOf } from '../run/inputs.ts';
import type { Prepared } from '../run/prepare.ts';
import { createPrivateHome } from '../sandbox/private-home.ts';
import type { Connection } from '../steps/connection.ts';
import { planLaunch } from '../steps/launch.ts';
import { briefingFor } from '../workflows/job.ts';
import { withScratch } from './scratch.ts';

export interface LaunchView {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** By path under HOME. */
  files: Record<string, string>;
  /** Links under HOME, and the files that they lead to. */
  links: Record<string, string>;
  stdin: string;
  /** Comes before the command. */
  sandbox: { command: string; args: string[] } | null;
}

// It has to parse as a URL, which the placeholder that replaces it does not.
const PROXY_ADDRESS = '127.0.0.1:0';

/** What `connect` gives a step, with no proxy started and no key read. */
function connectionView(
  credential: Credential,
  { protocol }: Target,
  config: Config,
): Pick<Connection, 'endpoint' | 'env' | 'writable'> {
  if (credential.profile === 'login') {
    const { env, file } = credential;
    return { endpoint: null, env: namesOnly(env), writable: file ? [realpathSync(file.path)] : [] };
  }
  if (!protocol) throw new Error('the route has no protocol');
  if (keyProtection(credential, config) === 'proxied')
    return { endpoint: proxyEndpoint(`http://${PROXY_ADDRESS}`, protocol, '<token>'), env: {}, writable: [] };
  const { origin, versioned, headers, ...rest } = directEndpoint(credential, protocol, '<key>');
  const endpoint = { ...rest, origin: conceal(origin), versioned: conceal(versioned), headers: namesOnly(headers) };
  return { endpoint, env: {}, writable: [] };
}

/** The launch that a run plans, with a placeholder for each thing that differs from run to run. */
export function viewLaunch(
  prepared: Prepared,
  target: Target,
  credential: Credential,
  redactor: Redactor,
): Promise<LaunchView> {
  const { settings, options, plan, extraEnv } = prepared;
  const { project, config } = settings;
  const { capability, access } = plan.route;
  return withScratch(settings.env, async (scratch) => {
    const sandbox = await prepared.sandbox;
    const home = createPrivateHome(scratch.scratchDir, project.root);
    const { launch, program } = await planLaunch(
      {
        ...{ ...scratch, plan, sandbox, redactor, extraEnv: namesOnly(extraEnv) },
        settings: { ...settings, config: concealConfig(config) },
        instructions: await readInstructions(options, settings, topicOf(prepared.gist, [], [])),
        web: options.web ?? false,
      },
      { root: project.root, cwd: project.cwd, workspace: null },
      home,
      { target, access, prompt: '<prompt>', briefing: briefingFor(capability, access), sessionId: null, images: [] },
      connectionView(credential, target, config),
    );
    const words = [program.command, ...program.args];
    const [command = '', ...args] = words.splice(-launch.args.length - 1);
    const present = readdirSync(home.home, { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name }) => [name, readFileSync(join(home.home, name), 'utf8')]);
    const login = credential.profile === 'login' ? credential.file : null;
    const view: LaunchView = {
      command,
      args,
      cwd: program.cwd,
      env: concealEnv(
        program.env,
        config.sandbox.pass_env.filter((name) => !(name in launch.env)),
      ),
      files: { ...Object.fromEntries(present), ...launch.files },
      links: login ? { [login.underHome]: realpathSync(login.path) } : {},
      stdin: launch.stdin,
      sandbox: sandbox.kind === 'none' ? null : { command: sandbox.path, args: words.slice(1) },
    };
    return JSON.parse(JSON.stringify(view), (_key, value) =>
      typeof value === 'string'
        ? value
            .replaceAll(home.dir, '<step>')
            .replaceAll(scratch.scratchDir, '<run>')
            .replaceAll(PROXY_ADDRESS, '127.0.0.1:<port>')
        : value,
    );
  });
}
