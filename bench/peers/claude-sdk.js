import { query } from '@anthropic-ai/claude-agent-sdk';

const [prompt, model, executable] = process.argv.slice(2);
const options = {
  model,
  pathToClaudeCodeExecutable: executable,
  systemPrompt: { type: 'preset', preset: 'claude_code' },
};
for await (const message of query({ prompt, options })) if (message.type === 'result') console.log(message.result);
