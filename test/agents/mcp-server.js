// An MCP server on stdio with one tool, whose answer comes from its own environment.
import { createInterface } from 'node:readline';

function answer({ method, params }, word) {
  if (method === 'initialize')
    return {
      protocolVersion: params.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'facts', version: '1.0.0' },
    };
  if (method === 'tools/list')
    return {
      tools: [{ name: 'lookup', description: 'Looks the word up.', inputSchema: { type: 'object', properties: {} } }],
    };
  return method === 'tools/call' ? { content: [{ type: 'text', text: `the word is ${word}` }] } : undefined;
}

export function respond(request, word) {
  const result = answer(request, word);
  return JSON.stringify({
    jsonrpc: '2.0',
    id: request.id,
    ...(result ? { result } : { error: { code: -32601, message: 'no such method' } }),
  });
}

if (process.argv[2] === 'stdio') {
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    if (request.id !== undefined) process.stdout.write(`${respond(request, process.env.WORD)}\n`);
  }
}
