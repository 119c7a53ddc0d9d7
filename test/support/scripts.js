export const TASK = 'add input validation to parse.js';
export const APPEND = { shell: "echo '// validated' >> parse.js" };
export const EDIT = [APPEND, 'Added validation.'];

export const APPROVE = { json: { verdict: 'approve', summary: 'Sound.', findings: [] } };
export const finding = (more) => ({
  severity: 'high',
  file: 'parse.js',
  line: 1,
  message: 'Null crashes it.',
  ...more,
});
export const reject = (...findings) => ({
  json: { verdict: 'request_changes', summary: 'Not yet.', findings: findings.length > 0 ? findings : [finding()] },
});

/** Each step as "role:agent:status". */
export const stepsOf = ({ steps }) =>
  steps.map(({ role, agent, status }) => [role, agent, status].filter(Boolean).join(':'));
export const codesOf = (warnings) => warnings.map(({ code }) => code);
export const pathsOf = ({ changes }) => changes.files.map(({ path }) => path);

/** Whether Claude Code or Codex has run a tool in this conversation. */
export const hasToolResult = ({ text }) => /"type":"(tool_result|\w+_call_output)"/.test(text);
