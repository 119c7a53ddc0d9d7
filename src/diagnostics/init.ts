import { lstatSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { detectTestCommand } from '../catalog/test-command.ts';
import { fileOf } from '../config/edit.ts';
import type { Place } from '../config/settings.ts';
import { messageOf, SwitchError } from '../result/errors.ts';

// Beside the config, so that the hint holds on every machine that checks the project out.
const SCHEMA_FILE = '.cli-switch.schema.json';

export interface Starter {
  file: string;
  schema_file: string;
  verify_command: string | null;
  text: string;
}

const starterText = (command: string | null): string => `# yaml-language-server: $schema=./${SCHEMA_FILE}
#
# Settings of cli-switch for this project. Every key is optional.
# Keep the relay's URL and key out of this file: set SWITCH_BASE_URL and SWITCH_API_KEY.

# The test command runs after each edit. When it fails, the agent gets its output and tries again.
${command ? `loop:\n  verify_command: ${JSON.stringify(command)}\n  #` : '# loop:\n#   verify_command: make test\n#  '} max_iterations: 3

# routing:
#   strategy: balanced # or low_cost, high_quality
#   default_agent: claude-code # see: cli-switch list agents
#   rules: # the first that matches the task sets its tier or agent
#     - { match: "migration|schema", tier: premium }

# execution:
#   workspace: worktree # or in_place, temp_copy, patch_only
#   setup_command: npm ci
#   timeout: 900 # seconds for a whole run
#   budget_usd: 2

# policy:
#   protected_paths: [".github/workflows/**"] # a patch that touches one is rejected
#   max_files: 50

# gateway:
#   models: # see: cli-switch list models --live
#     economy: my-small-model
#     standard: my-model
#     premium: my-large-model
`;

export function planStarter(place: Place): Starter {
  const file = fileOf({ ...place, scope: 'project' });
  const command = detectTestCommand({ ...place.project, cwd: dirname(file) });
  return { file, schema_file: join(dirname(file), SCHEMA_FILE), verify_command: command, text: starterText(command) };
}

const exists = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** Replaces nothing, and writes through no link. */
export function writeStarter({ file, schema_file: schemaFile, text }: Starter, schema: string): void {
  if (exists(file))
    throw new SwitchError(
      'USAGE',
      `${file} already exists`,
      'change it with: cli-switch config set --project KEY VALUE; or see a fresh one with: cli-switch init --dry-run',
    );
  try {
    if (!exists(schemaFile)) writeFileSync(schemaFile, schema, { flag: 'wx' });
    writeFileSync(file, text, { flag: 'wx' });
  } catch (thrown) {
    const reason = messageOf(thrown).split(',')[0];
    throw new SwitchError('CONFIG_INVALID', `cannot write ${file} (${reason})`, 'check the folder and its permissions');
  }
}
