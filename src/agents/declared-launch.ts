import type { AgentDefinition } from '../catalog/agents.ts';
import { SwitchError } from '../result/errors.ts';
import { headerLines, instructedPrompt, type Launch, type LaunchRequest, mcpConfig } from './adapter.ts';
import { fill, type PlaceholderValues, placeholdersOf } from './placeholders.ts';

// Linux refuses a longer argument.
const LONGEST_ARGUMENT_BYTES = 131_071;

function accessArgs({ id, name, file, adapter, args = {} }: AgentDefinition, request: LaunchRequest): string[] {
  if (request.access === 'edit') return args.edit ?? [];
  const chosen = request.sandboxed ? (args.read_only_sandboxed ?? args.read_only) : args.read_only;
  if (chosen || adapter) return chosen ?? [];
  if (request.sandboxed) return args.edit ?? [];
  throw new SwitchError(
    'SANDBOX_UNAVAILABLE',
    `${name} can be kept read-only only by the OS sandbox, and this run has none`,
    `run it with the sandbox, use another agent, or give it args.read_only in ${file ?? `~/.cli-switch/agents/${id}.yaml`}`,
  );
}

function valuesFor(request: LaunchRequest): PlaceholderValues {
  const { endpoint, home } = request;
  return {
    prompt: instructedPrompt(request),
    prompt_file: `${home}/prompt.md`,
    model: request.model,
    effort: request.effort ?? undefined,
    root: request.root,
    cwd: request.cwd,
    home,
    material_dir: request.materialDir,
    session: request.sessionId ?? undefined,
    mcp_file: Object.keys(request.mcpServers).length > 0 ? `${home}/mcp.json` : undefined,
    ...(endpoint && {
      base_url: endpoint.versioned,
      origin: endpoint.origin,
      key: endpoint.key,
      key_file: `${home}/key`,
      headers: headerLines(endpoint).join('\n'),
      headers_json: JSON.stringify(endpoint.headers),
    }),
  };
}

function replaced(argument: string, replacements: Record<string, string[]>): string[] {
  if (Object.hasOwn(replacements, argument)) return replacements[argument] ?? [];
  const [flag = ''] = argument.split('=');
  const instead = Object.hasOwn(replacements, flag) ? replacements[flag] : undefined;
  return (
    instead?.map((each, at) => (at === instead.length - 1 ? each + argument.slice(flag.length) : each)) ?? [argument]
  );
}

/** The launch that an agent's files describe, by themselves or on top of an adapter's. */
export function declaredLaunch(definition: AgentDefinition, request: LaunchRequest, base?: Launch): Launch {
  const { args = {}, env = {}, files = {}, replace_args: replacements = {} } = definition;
  const values = valuesFor(request);
  const filled = (templates: string[] = [], more?: PlaceholderValues): string[] =>
    templates.flatMap((template) => fill(template, { ...values, ...more }) ?? []);
  const filledMap = (templates: Record<string, string>): Record<string, string> =>
    Object.fromEntries(
      Object.entries(templates).flatMap(([name, template]) => filled([template]).map((value) => [name, value])),
    );
  const inArgs = Object.values(args).flat().flatMap(placeholdersOf);
  const used = [...inArgs, ...[...Object.values(env), ...Object.values(files)].flatMap(placeholdersOf)];
  const own = [
    ...filled(args.always),
    ...filled(accessArgs(definition, request)),
    ...filled(request.web ? args.web : []),
    ...filled(values.effort ? args.effort : []),
    ...request.images.flatMap(({ path }) => filled(args.image, { image: path })),
    ...filled(values.mcp_file ? args.mcp : []),
    ...filled(values.session ? args.resume : []),
    ...filled(request.endpoint?.proxied ? args.proxied : []),
    ...(base ? [] : request.extraArgs),
    ...filled(args.last),
  ];
  if (own.some((argument) => Buffer.byteLength(argument) > LONGEST_ARGUMENT_BYTES))
    throw new SwitchError(
      'INPUT_TOO_LARGE',
      `the prompt is too long for an argument of ${definition.name}`,
      `shorten the task, or pass it on stdin or as {{prompt_file}} in ${definition.file}`,
    );
  const takesPromptOtherwise = used.includes('prompt') || used.includes('prompt_file');
  const stdin = definition.stdin ?? (base || takesPromptOtherwise ? undefined : '{{prompt}}');
  return {
    ...base,
    args: [...(base?.args ?? []), ...own].flatMap((argument) => replaced(argument, replacements)),
    env: { ...base?.env, ...filledMap(env) },
    files: {
      ...base?.files,
      ...(used.includes('prompt_file') && { 'prompt.md': values.prompt }),
      ...(used.includes('key_file') && values.key && { key: values.key }),
      ...(used.includes('mcp_file') && values.mcp_file && { 'mcp.json': mcpConfig(request) }),
      ...filledMap(files),
    },
    stdin: stdin === undefined ? (base?.stdin ?? '') : `${fill(stdin, values) ?? ''}\n`,
  };
}
