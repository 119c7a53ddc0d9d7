import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = `${ROOT}dist/cli-switch.cjs`;
export const AGENT_BIN = `${ROOT}test/agent-clis/node_modules/.bin`;
