const OPENER =
  /\b(?:don'?t want you to|do not|don'?t|never|must not|should not|may not|without|make no|no|read[- ]?only|(?:change|modify|edit|touch) nothing)\b/g;
const CLAUSE_END = /[\n;:!?()*\]—]|[.-](?![a-z])/;
const WORD = /[^ ,]+|,/g;
const REACH = 90;

const set = (words: string): Set<string> => new Set(words.split(' '));
const VERBS = set(
  'change changing modify modifying edit editing touch touching alter altering write writing fix fixing implement implementing apply applying make making',
);
// These join a ban ("create, edit or delete") but are too narrow to make one alone.
const LISTED_VERBS = set('create creating delete deleting add remove commit push actually or and ,');
const OBJECTS = set(
  'anything thing it them code codebase repo repository file files changes edits modifications fixes',
);
const DETERMINERS = set('any the my a this single source actual to');
const CLOSERS = set(', yet please yourself here just only and but until whatsoever needed');
const WIDE_SCOPE = /^(?:at all|for now|(?:in|to) (?:the|this) (?:repo|repository|project|codebase))$/;
const LEAD_INS = set('but and please just you i so also strictly');
const READ_ONLY_LEAD = /(?:^|this is |you are in |you're in |stay |be |work in |do |^in )(?:strictly )?(?:an? )?$/;
// "a flag that shows the plan without changing anything" describes the program, not the task.
const DESCRIBES_BEHAVIOUR = /\b(?:that \w+s|which|should|flag|option|mode|exits|finishes|returns|succeeds|runs)\b/;
const READ_ONLY_NOUNS = set('mode task review analysis audit investigation');

export interface Phrase {
  quote: string;
  at: number;
}

/** Word sets stand in for one large pattern, which would take a millisecond to compile. */
export function findEnglishBans(text: string): Phrase[] {
  const phrases: Phrase[] = [];
  for (const { 0: opener, index: at } of text.matchAll(OPENER)) {
    const before =
      text
        .slice(Math.max(0, at - REACH), at)
        .split(CLAUSE_END)
        .at(-1) ?? '';
    const after = text.slice(at + opener.length, at + REACH).split(CLAUSE_END, 1)[0] ?? '';
    const words = after.match(WORD) ?? [];
    const length = banLength(opener, before.slice(before.lastIndexOf(',') + 1).trimStart(), words);
    if (length === undefined || !endsClause(words.slice(length))) continue;
    phrases.push({ quote: [opener, ...words.slice(0, length)].join(' ').replaceAll(' ,', ','), at });
  }
  return phrases;
}

/** How many of the words after the opener belong to the ban, if it is one. */
function banLength(opener: string, lead: string, words: string[]): number | undefined {
  if (opener.startsWith('read')) {
    return READ_ONLY_LEAD.test(lead) ? Number(READ_ONLY_NOUNS.has(words[0] ?? '')) : undefined;
  }
  // With a subject it is a report: "the settings don't change anything".
  const previous = lead.trimEnd().split(' ').at(-1) ?? '';
  const instructs = previous === '' || LEAD_INS.has(previous);
  if (opener === 'without' ? DESCRIBES_BEHAVIOUR.test(lead) : !instructs) return undefined;
  if (opener.endsWith('nothing')) return 0;
  if (opener === 'no' || opener === 'make no') {
    const noun = words[0] === 'code' || words[0] === 'file' ? 1 : 0;
    return ['changes', 'edits', 'modifications', 'fixes'].includes(words[noun] ?? '') ? noun + 1 : undefined;
  }
  const verbs = words.slice(
    0,
    skip(words, 0, (word) => VERBS.has(word) || LISTED_VERBS.has(word)),
  );
  if (!verbs.some((word) => VERBS.has(word))) return undefined;
  const object = skip(words, verbs.length, (word) => DETERMINERS.has(word));
  const end = skip(words, object, (word) => OBJECTS.has(word));
  if (end > object) return end;
  return verbs.indexOf(',') > 0 ? verbs.indexOf(',') : verbs.length;
}

function skip(words: string[], from: number, matches: (word: string) => boolean): number {
  let at = from;
  while (at < words.length && matches(words[at] as string)) at++;
  return at;
}

// Whatever else follows narrows the ban: "anything else", "any files in src".
function endsClause(rest: string[]): boolean {
  if (rest.length === 0) return true;
  if (rest.some((word) => word === 'except' || word === 'unless')) return false;
  return (
    CLOSERS.has(rest[0] as string) ||
    WIDE_SCOPE.test(rest.slice(0, rest[0] === 'at' || rest[0] === 'for' ? 2 : 3).join(' '))
  );
}
