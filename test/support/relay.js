import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text as readText } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';

/** What each reply reports, unless its script says otherwise. */
export const SERVED = { input: 1000, output: 100 };

const PROTOCOLS = [
  ['messages', /\/v1\/messages(\?|$)/],
  ['responses', /\/v1\/responses$/],
  ['chat', /\/v1\/chat\/completions$/],
  ['gemini', /\/v1beta\/models\/.+[gG]enerateContent/],
];

// Each agent's shell tool, by the name that it offers the model.
const SHELLS = {
  Bash: (command) => ({ command }),
  exec_command: (cmd) => ({ cmd, yield_time_ms: 30_000 }),
  run_shell_command: (command) => ({ command, is_background: false }),
  bash: (command) => ({ command, description: 'run' }),
};
const USUAL_SHELL = { messages: 'Bash', responses: 'exec_command', gemini: 'run_shell_command', chat: 'bash' };

export const sse = (...events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');

function toolsOf(body) {
  const offered = [
    ...(body.tools ?? []),
    ...(Array.isArray(body.input) ? body.input.flatMap((item) => item.tools ?? []) : []),
  ];
  return offered
    .flatMap((tool) => tool.functionDeclarations ?? tool.tools ?? tool)
    .map((tool) => tool.name ?? tool.function?.name ?? tool.type);
}

let encoder;
const pending = new Map();

/** aimock writes each reply in the protocol of the request. */
async function encode(request, reply) {
  encoder ??= (() => {
    const mock = new LLMock({ port: 0, chunkSize: 4096 });
    mock.on({ predicate: () => true }, ({ messages }) => pending.get(messages.at(-1).content));
    return mock.start();
  })();
  const id = crypto.randomUUID();
  pending.set(id, reply);
  const { protocol, model, body, path } = request;
  const turn = {
    messages: { messages: [{ role: 'user', content: id }], max_tokens: 1 },
    chat: { messages: [{ role: 'user', content: id }] },
    responses: { input: id },
    gemini: { contents: [{ role: 'user', parts: [{ text: id }] }] },
  }[protocol];
  const endpoint = path.slice(path.search(/\/v1(beta)?\/(?!.*\/v1\/)/)).replace(/models\/.+:/, 'models/scripted:');
  const response = await fetch((await encoder) + endpoint, {
    method: 'POST',
    body: JSON.stringify({ model, stream: body.stream, stream_options: body.stream_options, ...turn }),
  });
  pending.delete(id);
  const text = await response.text();
  return {
    type: response.headers.get('content-type'),
    text: protocol === 'gemini' ? text.replaceAll('"scripted"', JSON.stringify(model)) : text,
  };
}

/** Codex's own models call tools through one JavaScript tool, which aimock does not speak. */
function codeModeReply({ model }, code, { input, output }) {
  const item = {
    type: 'custom_tool_call',
    id: 'ctc_1',
    call_id: `call_${crypto.randomUUID()}`,
    name: 'exec',
    input: code,
  };
  const response = {
    id: 'resp_1',
    model,
    output: [item],
    usage: { input_tokens: input, output_tokens: output, total_tokens: input + output },
  };
  return {
    type: 'text/event-stream',
    text: sse(
      { type: 'response.created', response: { id: 'resp_1' } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ),
  };
}

function modelReply(request, action) {
  const { input, output } = action.usage ?? SERVED;
  if (action.shell && request.tools.includes('exec')) {
    return codeModeReply(
      request,
      `text((await tools.exec_command(${JSON.stringify(SHELLS.exec_command(action.shell))})).output)`,
      { input, output },
    );
  }
  const usage = {
    input_tokens: input,
    output_tokens: output,
    prompt_tokens: input,
    completion_tokens: output,
    promptTokenCount: input,
    candidatesTokenCount: output,
  };
  const shell = Object.keys(SHELLS).find((name) => request.tools.includes(name)) ?? USUAL_SHELL[request.protocol];
  const call = action.shell
    ? { name: shell, arguments: SHELLS[shell](action.shell) }
    : action.tool && { name: action.tool, arguments: action.input };
  const content = action.json === undefined ? action.text : JSON.stringify(action.json);
  return encode(request, {
    usage,
    model: action.model,
    ...(call
      ? { toolCalls: [{ ...call, arguments: JSON.stringify(call.arguments) }] }
      : { content, reasoning: action.reasoning }),
  });
}

async function act(request, action, response) {
  if (action.hang) return;
  if (action.delay) await new Promise((resolve) => setTimeout(resolve, action.delay));
  if (action.status) {
    const body =
      typeof action.body === 'string'
        ? action.body
        : JSON.stringify(action.body ?? { error: { message: action.message ?? 'scripted failure' } });
    return response.writeHead(action.status, { 'content-type': 'application/json', ...action.headers }).end(body);
  }
  const { type, text } = await modelReply(request, action);
  const sent = action.rewrite?.(text) ?? text;
  response.writeHead(200, { 'content-type': type, ...action.headers });
  if (action.cut) response.write(sent.slice(0, sent.indexOf('\n\n') + 2), () => response.destroy());
  else response.end(sent);
}

/**
 * A loopback relay with a scripted model. The script is a list of actions, whose last repeats, or a function of the request.
 * An action is an answer (a string, `{ json }`), a tool call (`{ shell }`, `{ tool, input }`) or a fault (`{ status }`, `{ cut }`, `{ hang }`).
 */
export async function startRelay(script, { tls } = {}) {
  const requests = [];
  const handle = async (incoming, response) => {
    const text = await readText(incoming).catch(() => '');
    const body = text ? JSON.parse(text) : {};
    const { url: path, headers, method } = incoming;
    const protocol = PROTOCOLS.find(([, pattern]) => pattern.test(path))?.[0];
    const request = {
      method,
      path,
      headers,
      protocol,
      text,
      body,
      model: body.model ?? /models\/(.+):/.exec(path)?.[1],
      tools: toolsOf(body),
      time: Date.now(),
    };
    if (!protocol && typeof script !== 'function') return response.writeHead(404).end('{}');
    requests.push(request);
    const step = typeof script === 'function' ? script : script[Math.min(requests.length, script.length) - 1];
    const action = typeof step === 'function' ? await step(request, requests) : step;
    await act(request, typeof action === 'string' ? { text: action } : action, response);
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http${tls ? 's' : ''}://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

/** A script of its own for each protocol, and so for each agent. */
export const byProtocol = (scripts) => (request, requests) => {
  const script = scripts[request.protocol] ?? [{ status: 404, message: 'Not Found' }];
  const step =
    script[Math.min(requests.filter(({ protocol }) => protocol === request.protocol).length, script.length) - 1];
  return typeof step === 'function' ? step(request, requests) : step;
};
