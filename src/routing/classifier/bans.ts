import { findEnglishBans, type Phrase } from './english-bans.ts';

export interface Ban {
  quote: string;
  /** "Don't touch the code" and "don't fix it" still leave room for another edit that is asked for. */
  covers: 'everything' | 'code';
}

interface Grammar {
  /** The pattern is compiled only for a task that holds one of these. */
  hints: string[];
  /** Group 1 is the ban. It must fill its clause: whatever follows or precedes would narrow it. */
  ban: RegExp;
}

// Chinese, Japanese, Korean, and the commonest phrases of five European languages.
const GRAMMARS: Grammar[] = [
  {
    hints: ['不', '别', '別', '勿', '禁', '只', '无'],
    ban: /(?:^|[\s，。？！；：、,;:（(但请先也])((?:不要|别|別|勿|禁止|不许|不用|不需要|无需|不)(?:急着|做|进行)?(?:任何)?(?:修改|改动|更改|编辑|修复|改|动|修|写)(?:任何)?(?:代码|代碼|文件|东西|内容|它)?|只读(?:模式)?)(?=$|[\s，。；：！,.;:!）)只])/g,
  },
  {
    hints: ['ないで', 'せず', 'ずに', '不要', '禁止', '専用'],
    ban: /(?:^|[\s、。？！（(]|まだ|ただし)((?:何も|(?:コード|ファイル|ソース)[はをにの])?(?:一切|絶対に|まだ)?(?:(?:変更|修正|編集|実装)は?(?:しないで|せず|不要|禁止)|(?:変え|直さ|触ら|書き換え)(?:ないで|ずに))|読み取り専用(?=$|で[、。す]|[。）)：:]))/g,
  },
  {
    hints: ['지 마', '지마', '말고', '않고', '없이', '금지', '전용'],
    ban: /(?:^|[\n.,(] ?|[고되만] |(?=아무것도|코드[는를 ]|파일은))((?:아무것도 |(?:코드|파일)[은는을를]? )?(?:절대 |아직 )?(?:(?:(?:수정|변경|편집)[은는]? ?하|고치|바꾸|건드리)지는? ?(?:마|말|않고)|(?:수정|변경) (?:없이|금지))|읽기 전용(?=$|[.,:)]))/g,
  },
  {
    hints: ['nada', 'nichts', 'rien', 'ничего', 'не меняй'],
    ban: /((?:no|sin|não|sem) (?:cambi|modifi|toqu|toca|alter|mud|edit)[a-z]{1,5} nada|(?:ver)?ändere (?:bitte )?nichts|nichts (?:ver)?ändern|ne (?:modifie|change|touche)z? (?:à )?rien|sans rien (?:modifier|changer)|ничего не (?:меняй|меняя|изменяй|трогай|исправляй)(?:те)?|не меняй ничего)(?= ?(?:$|[\n.,;:!)]))/g,
  },
];

const TOTAL =
  /thing|file|repo|(?:mak|apply).* (?:changes|edits|modifications)|only|任何(?!代)|文件|只读|何も|ファイル|専用|아무것도|파일|전용|nada|nichts|rien|ничего/;
const ONLY_CODE = /code\b|source/;
const CONDITION = /\b(?:if|unless|when|otherwise|else|except)\b|如果|否则|其他|場合|以外|다면|으면|외에/;
const CONDITION_REACH = 120;

/** Finds an instruction to leave the files alone. One with a scope or a condition is not a ban. */
export function findBan(prose: string): Ban | undefined {
  const text = prose.toLowerCase().replaceAll('’', "'");
  let found: Ban | undefined;
  for (const { quote, at } of [...findEnglishBans(text), ...findOtherBans(text)]) {
    if (isConditional(text, at)) continue;
    if (TOTAL.test(quote) && !ONLY_CODE.test(quote)) return { quote, covers: 'everything' };
    found ??= { quote, covers: 'code' };
  }
  return found;
}

function findOtherBans(text: string): Phrase[] {
  return GRAMMARS.filter(({ hints }) => hints.some((hint) => text.includes(hint)))
    .flatMap(({ ban }) => [...text.matchAll(ban)])
    .map(({ 0: whole, 1: quote = '', index }) => ({ quote, at: index + whole.length - quote.length }));
}

function isConditional(text: string, at: number): boolean {
  const sentences = text.slice(Math.max(0, at - CONDITION_REACH), at).split(/[\n。?!]|\. /);
  return CONDITION.test(sentences.at(-1) ?? '');
}
