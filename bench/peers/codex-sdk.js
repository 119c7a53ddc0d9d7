import { Codex } from '@openai/codex-sdk';

const [prompt, model, executable] = process.argv.slice(2);
const thread = new Codex({ codexPathOverride: executable }).startThread({ model });
console.log((await thread.run(prompt)).finalResponse);
