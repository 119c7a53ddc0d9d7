import type { Finding } from '../../generated/types.ts';
import { SEVERITIES } from '../result/vocabulary.ts';

export const placeOf = ({ file, line }: Finding): string => (file ? `${file}${line ? `:${line}` : ''}` : '');

export const findingLine = (finding: Finding): string =>
  `${finding.severity}${finding.file ? ` ${placeOf(finding)}` : ''}: ${finding.message}`;

export const worstFirst = (findings: Finding[]): Finding[] =>
  findings.toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));
