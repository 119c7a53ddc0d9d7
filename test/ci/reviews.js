export const REVIEW = ['--capability', 'review_code', '--agent', 'claude-code'];
export const FILES = { 'parse.js': 'one\ntwo\nthree\n', 'src/a, b%#é.js': 'one\n' };

export const finding = (severity, file, line, message) => ({ severity, file, line, message });

export const reviewOf = (findings, verdict = 'request_changes', summary = 'It needs work.') => ({
  json: { verdict, summary, findings },
});

export const FINDINGS = [
  finding('low', 'src/a, b%#é.js', 1, 'An odd name.'),
  finding('high', 'parse.js', 3, 'Throws on 100% of\nempty input.'),
  finding('medium', 'parse.js', 4, 'Past the end.'),
  finding('medium', 'missing.js', 1, 'No such file.'),
  finding('medium', '../home/notes.txt', 1, 'Outside the project.'),
  finding('low', null, null, 'No tests.'),
];
