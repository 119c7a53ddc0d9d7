import { expect, test } from 'vitest';
import { machine } from '../support/cli.js';
import { CLI, ROOT } from '../support/paths.js';

test('an agent that keeps calling cli-switch is stopped at the second level', async () => {
  // Each model delegates again, with a key of its own, and answers with what the call printed.
  const script = ({ body }) => {
    const called = body.messages.flatMap(({ content }) => content).find(({ type }) => type === 'tool_result');
    if (called)
      return `inner said <${/cli-switch is already nested \d deep|inner said <.*>/.exec(called.content)?.[0]}>`;
    const variables = `SWITCH_API_KEY=sk-made-up-inner-key SWITCH_BASE_URL=${user.relay.url}`;
    return { shell: `${variables} node ${CLI} run "add a helper" --agent claude --execution temp_copy --no-stream` };
  };
  const user = await machine({ script, config: { sandbox: { read_paths: [ROOT] } } });
  const { data, error } = await user.run('add a helper', ['--agent', 'claude']);

  expect(error).toBeNull();
  expect(data.answer).toBe('inner said <inner said <cli-switch is already nested 2 deep>>');
  expect(user.relay.requests).toHaveLength(4);
});
