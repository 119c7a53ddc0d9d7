import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export interface PrivateHome {
  /** Holds the other two, and is itself out of the child's reach. */
  dir: string;
  home: string;
  /** Beside HOME, not above it: Codex refuses a home inside the temp folder. */
  tmp: string;
}

/** Write only to a HOME that no child has used: one could have planted a link in it. */
export function writeHomeFiles(home: string, files: Record<string, string | Buffer>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text, { mode: 0o600 });
  }
}

export function createPrivateHome(scratchDir: string, workspaceRoot: string): PrivateHome {
  const dir = mkdtempSync(join(scratchDir, 's'));
  const [home, tmp] = [join(dir, 'home'), join(dir, 'tmp')];
  mkdirSync(tmp);
  // So that git works in a checkout of another owner, and can commit.
  writeHomeFiles(home, {
    '.gitconfig': `[user]\nname = cli-switch\nemail = cli-switch@localhost\n[safe]\ndirectory = ${JSON.stringify(workspaceRoot)}\n`,
  });
  return { dir, home, tmp };
}
