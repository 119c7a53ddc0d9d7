import type { Review, RunResult, Tests } from '../../generated/types.ts';
import { exitCodeOf } from '../result/errors.ts';
import { findingLine, worstFirst } from './findings.ts';
import { oneLine, printable } from './printable.ts';

interface Case {
  name: string;
  /** An `error` kept the work from being judged; a `failure` is a judgement. */
  fault?: { element: 'failure' | 'error'; type: string; message: string };
  detail: string;
}

const NAME_WIDTH = 200;

// Jenkins and GitLab attach the file that follows `[[ATTACHMENT|`.
const xml = (text: string): string =>
  printable(text)
    .replace(/[\p{Surrogate}\ufffe\uffff]/gu, '\ufffd')
    .replaceAll('[[ATTACHMENT|', '[[ATTACHMENT |')
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);

function runCase({ error, data }: RunResult): Case {
  if (!error) return { name: 'run', detail: data?.answer ?? '' };
  const { code, message, hint } = error;
  const element = exitCodeOf(code) === 1 ? 'failure' : 'error';
  return { name: 'run', fault: { element, type: code, message }, detail: `${message}\n${hint}` };
}

const testsCase = ({ command, passed, output_tail: detail }: Tests): Case => ({
  name: 'tests',
  fault: passed ? undefined : { element: 'failure', type: 'TESTS_FAILED', message: `${command} failed` },
  detail,
});

/** The remarks of a review that passed are listed, and pass too. */
function reviewCases({ verdict, summary, findings }: Review, rejected: boolean): Case[] {
  const faultOf = (type: string, message: string): Case['fault'] =>
    rejected || verdict === 'request_changes' ? { element: 'failure', type, message } : undefined;
  return [
    { name: 'review', fault: faultOf(verdict, summary), detail: summary },
    ...worstFirst(findings).map((finding, at) => ({
      name: `finding ${at + 1}: ${findingLine(finding)}`,
      fault: faultOf(finding.severity, finding.message),
      detail: findingLine(finding),
    })),
  ];
}

function caseXml({ name, fault, detail }: Case, time: number): string {
  const element = fault?.element ?? 'system-out';
  const attributes = fault ? ` type="${fault.type}" message="${xml(oneLine(fault.message, NAME_WIDTH))}"` : '';
  return [
    `    <testcase classname="cli-switch" name="${xml(oneLine(name, NAME_WIDTH))}" time="${time}">`,
    `      <${element}${attributes}>${xml(detail)}</${element}>`,
    '    </testcase>',
  ].join('\n');
}

export function junitReport(result: RunResult): string {
  const { error, data } = result;
  const cases = [
    runCase(result),
    ...(data?.tests ? [testsCase(data.tests)] : []),
    ...(data?.review ? reviewCases(data.review, error?.code === 'REVIEW_REJECTED') : []),
  ];
  const time = (data?.duration_ms ?? 0) / 1000;
  const count = (element: string): number => cases.filter(({ fault }) => fault?.element === element).length;
  const totals = `name="cli-switch" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...cases.map((each, at) => caseXml(each, at === 0 ? time : 0)),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
