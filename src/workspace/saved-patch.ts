import { decodeMaterial } from '../validation/text-file.ts';

const UTF8_MARK = /^\xef\xbb\xbf/;
const UTF16_MARK = /^(\xff\xfe|\xfe\xff)/;
const FIRST_HEADER_END = /^(?:diff --git |--- )[^\r\n]*(\r?)\n/m;

/** Undoes what an editor or a shell did in saving a patch: a byte order mark, UTF-16, CRLF, no last line break. */
export function tidyPatch(saved: Buffer): Buffer {
  const bytes = UTF16_MARK.test(saved.toString('latin1', 0, 2)) ? Buffer.from(decodeMaterial(saved)) : saved;
  let text = bytes.toString('latin1').replace(UTF8_MARK, '');
  // git ends its own headers with LF, so only then are the other CRs not the files' own.
  if (FIRST_HEADER_END.exec(text)?.[1]) text = text.replaceAll('\r\n', '\n');
  return Buffer.from(text.endsWith('\n') ? text : `${text}\n`, 'latin1');
}
