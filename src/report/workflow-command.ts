import { logText } from './log-text.ts';

export const onGitHubActions = (env: NodeJS.ProcessEnv): boolean => env.GITHUB_ACTIONS === 'true';

/** One line for GitHub's runner, which reads stderr as well as stdout. No value can end it or add a property. */
export function workflowCommand(
  name: string,
  text = '',
  properties: Record<string, string | number | null> = {},
): string {
  const listed = Object.entries(properties)
    .filter(([, value]) => value !== null)
    .map(([key, value]) => `${key}=${logText(String(value)).replace(/[%\n:,]/g, encodeURIComponent)}`);
  return `::${name}${listed.length > 0 ? ` ${listed.join(',')}` : ''}::${logText(text).replace(/[%\n]/g, encodeURIComponent)}\n`;
}
