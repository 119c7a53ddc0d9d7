import type { Finding } from '../../generated/types.ts';

export const placeOf = ({ file, line }: Finding): string => (file ? `${file}${line ? `:${line}` : ''}` : '');

export const findingLine = (finding: Finding): string =>
  `${finding.severity}${finding.file ? ` ${placeOf(finding)}` : ''}: ${finding.message}`;
