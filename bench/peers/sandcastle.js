import { claudeCode, codex, run } from '@ai-hero/sandcastle';
import { noSandbox } from '@ai-hero/sandcastle/sandboxes/no-sandbox';

const [prompt, model] = process.argv.slice(2);
const agent = model.startsWith('claude') ? claudeCode(model, { permissionMode: 'acceptEdits' }) : codex(model);
console.log((await run({ agent, sandbox: noSandbox(), prompt })).stdout);
