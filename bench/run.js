// npm run bench [GROUP...]. docs/performance.md has the method.
import { cpus } from 'node:os';
import { commands } from './commands.js';
import { doors } from './doors.js';
import { proxy } from './proxy.js';
import { repositories } from './repositories.js';
import { ANSWER, openStage } from './stage.js';
import { claude, codex } from './turns.js';

const GROUPS = { claude, codex, repositories, proxy, commands, doors };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
const unknown = names.find((name) => !Object.hasOwn(GROUPS, name));
if (unknown) throw new Error(`there is no group "${unknown}"; choose from ${Object.keys(GROUPS).join(', ')}`);

console.log(
  `Node ${process.versions.node}, ${cpus().length} cores. Real agent CLIs; the model is scripted and instant.`,
);
const stage = await openStage();
try {
  for (const name of names) {
    stage.script = () => ANSWER;
    await GROUPS[name](stage);
  }
} finally {
  stage.close();
}
// The scripted model has a server of its own.
process.exit();
