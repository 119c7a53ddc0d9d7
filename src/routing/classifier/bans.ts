export interface Ban {
  quote: string;
  /** "Don't touch the code" and "don't fix it" still leave room for another edit that is asked for. */
  covers: 'everything' | 'code';
}

interface Grammar {
  /** A cheap test that spares compiling the pattern for most tasks. */
  hint: RegExp;
  /** Group 1 is the ban. It must fill its clause: whatever follows or precedes would narrow it. */
  ban: RegExp;
}

const CHANGE = '(?:chang|modif|edit|touch|alter|writ|fix|implement|appl|creat|delet|mak|commit|push)[a-z]{0,5}';
const CHANGES = `${CHANGE}(?:(?:,| or|, or| and) ${CHANGE}){0,3}`;
const THINGS =
  '(?:any |the |my |a single )?(?:source |actual |code |file )?(?:code|files?|changes|edits|modifications|fixes)';
const OBJECT = `(?: to)?(?: (?:anything|a thing|it|them|${THINGS}))?`;
const CLAUSE_START = '(?:^|[\\n.,;:!?(*[—-] ?|\\b(?:but|and|please|just|you) )';
const CLAUSE_END =
  '(?= (?:yet|please|at all|for now|yourself|here|just|only|and|but|until|whatsoever|(?:in|to) (?:the|this) (?:repo|repository|project|codebase))\\b| ?(?:$|[\\n,;:!?)*\\]—]|[.-](?![a-z])))';

const GRAMMARS: Grammar[] = [
  {
    hint: /n'?t |not |never |without /,
    ban: new RegExp(
      `(?:${CLAUSE_START}|\\b(?=without))((?:do not|don'?t|never|must not|should not|may not|without|i don'?t want you to) (?:actually )?${CHANGES}${OBJECT})${CLAUSE_END}`,
      'g',
    ),
  },
  {
    hint: /read.?only|nothing|\bno [cefm]/,
    ban: new RegExp(
      `(?:${CLAUSE_START}|\\b(?=make no))((?:this is |stay |strictly |in |are in )?(?:an? )?read[- ]?only(?: (?:mode|task|review|analysis|audit|investigation))?|(?:make )?no (?:code |file )?(?:changes|edits|modifications|fixes)|(?:change|modify|edit|touch) nothing)${CLAUSE_END}`,
      'g',
    ),
  },
  {
    hint: /[不别別勿禁只无]/,
    ban: /(?:^|[\s，。；：、,;:（(但请先也])((?:不要|别|別|勿|禁止|不许|不用|不需要|无需|不)(?:做|进行)?(?:任何)?(?:修改|改动|更改|编辑|修复|改|动|修|写)(?:任何)?(?:代码|代碼|文件|东西|内容|它)?|只读(?:模式)?)(?=$|[\s，。；：！,.;:!）)只])/g,
  },
  {
    hint: /ないで|せず|ずに|不要|禁止|専用/,
    ban: /(?:^|[\s、。（(]|まだ|ただし)((?:何も|(?:コード|ファイル|ソース)[はをにの])?(?:一切|絶対に|まだ)?(?:(?:変更|修正|編集|実装)は?(?:しないで|せず|不要|禁止)|(?:変え|直さ|触ら|書き換え)(?:ないで|ずに))|読み取り専用(?=$|で[、。す]|[。）)：:]))/g,
  },
  {
    hint: /지 ?[마말않]|없이|금지|전용/,
    ban: /(?:^|[\n.,(] ?|[고되만] |(?=아무것도|코드[는를 ]|파일은))((?:아무것도 |(?:코드|파일)[은는을를]? )?(?:절대 |아직 )?(?:(?:(?:수정|변경|편집)[은는]? ?하|고치|바꾸|건드리)지는? ?(?:마|말|않고)|(?:수정|변경) (?:없이|금지))|읽기 전용(?=$|[.,:)]))/g,
  },
  {
    hint: /nada|nichts|rien|ничего|не меняй/,
    ban: /((?:no|sin|não|sem) (?:cambi|modifi|toqu|toca|alter|mud|edit)[a-z]{1,5} nada|(?:ver)?ändere (?:bitte )?nichts|nichts (?:ver)?ändern|ne (?:modifie|change|touche)z? (?:à )?rien|sans rien (?:modifier|changer)|ничего не (?:меняй|меняя|изменяй|трогай|исправляй)(?:те)?|не меняй ничего)(?= ?(?:$|[\n.,;:!)]))/g,
  },
];

const TOTAL =
  /anything|a thing|nothing|file|changes|edits|modifications|only|任何(?!代)|文件|只读|何も|ファイル|専用|아무것도|파일|전용|nada|nichts|rien|ничего/;
const ONLY_CODE = /code|source/;
const CONDITION = /\b(?:if|unless|when|otherwise|else|except)\b|如果|否则|其他|場合|以外|다면|으면|외에/;
const CONDITION_REACH = 120;

/** Finds an instruction to leave the files alone. One with a scope or a condition is not a ban. */
export function findBan(prose: string): Ban | undefined {
  const text = prose.toLowerCase().replaceAll('’', "'");
  let found: Ban | undefined;
  for (const { hint, ban } of GRAMMARS) {
    if (!hint.test(text)) continue;
    for (const match of text.matchAll(ban)) {
      const quote = match[1] as string;
      if (isConditional(text, match.index + match[0].length - quote.length)) continue;
      if (TOTAL.test(quote) && !ONLY_CODE.test(quote)) return { quote, covers: 'everything' };
      found ??= { quote, covers: 'code' };
    }
  }
  return found;
}

function isConditional(text: string, at: number): boolean {
  const sentences = text.slice(Math.max(0, at - CONDITION_REACH), at).split(/[\n。?!]|\. /);
  return CONDITION.test(sentences.at(-1) ?? '');
}
