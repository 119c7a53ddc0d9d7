import { stringify } from 'yaml';

export const skillText = (fields = {}) =>
  stringify({ description: 'A test skill.', capability: 'explain', prompt_template: 'Explain {{input}}', ...fields });

/** Files to write in a project or a HOME, from each skill's fields or its whole text. */
export const skillFiles = (skills) =>
  Object.fromEntries(
    Object.entries(skills).map(([name, skill]) => [
      `.cli-switch/skills/${name}.yaml`,
      typeof skill === 'string' || Buffer.isBuffer(skill) ? skill : skillText(skill),
    ]),
  );

export const runSkill = (user, args, options) => user.cli(['skill', 'run', ...args, '--json'], options);
export const planSkill = (user, args, options) => runSkill(user, [...args, '--dry-run'], options);

const stringsIn = (value) => (typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn));

/** All the text of the relay's last request, unescaped. */
export const heard = ({ relay }) => stringsIn(relay.requests.at(-1).body).join('\n');
