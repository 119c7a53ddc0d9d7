import type { Review, RunResult, Tests } from '../../generated/types.ts';
import { exitCodeOf } from '../result/errors.ts';
import { findingLine, worstFirst } from './findings.ts';
import { oneLine, printable } from './printable.ts';
import type { Subject } from './subject.ts';

interface Case {
  name: string;
  /** An `error` kept the work from being judged; a `failure` is a judgement. */
  fault?: { element: 'failure' | 'error'; type: string; message: string };
  detail: string;
}

interface Suite {
  name: string;
  cases: Case[];
  milliseconds: number;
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

function caseXml({ name, fault, detail }: Case, suite: string, time: number): string {
  const element = fault?.element ?? 'system-out';
  const attributes = fault ? ` type="${fault.type}" message="${xml(oneLine(fault.message, NAME_WIDTH))}"` : '';
  return [
    `    <testcase classname="${xml(suite)}" name="${xml(oneLine(name, NAME_WIDTH))}" time="${time}">`,
    `      <${element}${attributes}>${xml(detail)}</${element}>`,
    '    </testcase>',
  ].join('\n');
}

function suiteOf(name: string, result: RunResult): Suite {
  const { error, data } = result;
  const cases = [
    runCase(result),
    ...(data?.tests ? [testsCase(data.tests)] : []),
    ...(data?.review ? reviewCases(data.review, error?.code === 'REVIEW_REJECTED') : []),
  ];
  return { name, cases, milliseconds: data?.duration_ms ?? 0 };
}

function totals(name: string, suites: Suite[]): string {
  const cases = suites.flatMap((suite) => suite.cases);
  const count = (element: string): number => cases.filter(({ fault }) => fault?.element === element).length;
  const time = suites.reduce((sum, { milliseconds }) => sum + milliseconds, 0) / 1000;
  return `name="${xml(name)}" tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" time="${time}"`;
}

/** A batch has a suite for each task. */
export function junitReport(result: Subject): string {
  const suites = result.tasks?.map((task) => suiteOf(`cli-switch.${task.id}`, task)) ?? [suiteOf('cli-switch', result)];
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals('cli-switch', suites)}>`,
    ...suites.flatMap((suite) => [
      `  <testsuite ${totals(suite.name, [suite])}>`,
      ...suite.cases.map((each, at) => caseXml(each, suite.name, at === 0 ? suite.milliseconds / 1000 : 0)),
      '  </testsuite>',
    ]),
    '</testsuites>\n',
  ].join('\n');
}
