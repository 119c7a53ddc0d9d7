import { search } from './search.ts';
import type { Skill } from './skills/sources.ts';

export { findSkill, loadSkills, type Skill } from './skills/sources.ts';
export { inputsOf, type SkillInput } from './skills/template.ts';

/** The best match first. */
export const searchSkills = (skills: Skill[], query: string): Skill[] =>
  search(skills, { name: 8, tags: 4, description: 4, capability: 2, prompt_template: 0.5 }, query);
