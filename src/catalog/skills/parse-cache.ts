import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import shape from '../../../generated/shapes/skill.ts';
import { version } from '../../../package.json';
import { makePrivateFolder } from '../../config/home.ts';
import type { Place } from '../../config/settings.ts';
import { digestOf } from '../../config/trust.ts';
import { attempt, replaceFile } from '../../history/folders.ts';
import { parseSkill } from './file.ts';

const FOLDER = 'parsed-skills';
// Fewer are parsed in less time than a write takes.
const WORTH_SAVING = 30;

/** Parsing YAML is most of the time that a long list takes. Entries go by content, so none can be stale. */
export function openParseCache({ home, project }: Place): { parse: typeof parseSkill; save(): void } {
  const file = join(home, FOLDER, `${digestOf(project.root).slice(0, 32)}.json`);
  const stored = attempt(() => JSON.parse(readFileSync(file, 'utf8')));
  const used: Record<string, unknown> = {};
  return {
    async parse(text, path) {
      const key = digestOf([version, path, text]);
      const entry = stored?.[key];
      const skill = entry?.name && shape.validate(entry as unknown) ? entry : await parseSkill(text, path);
      // Its values may be secrets.
      if (!skill.env) used[key] = skill;
      return skill;
    },
    save() {
      if (Object.keys(used).filter((key) => used[key] !== stored?.[key]).length < WORTH_SAVING) return;
      attempt(() => {
        makePrivateFolder(home, FOLDER);
        replaceFile(file, JSON.stringify(used));
      });
    },
  };
}
