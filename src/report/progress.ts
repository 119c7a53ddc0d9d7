import { styleText } from 'node:util';
import type { RunEvent } from '../../generated/types.ts';
import { logText } from './log-text.ts';
import { oneLine } from './printable.ts';
import { seconds } from './table.ts';
import { describeToolUse } from './tool-use.ts';
import { onGitHubActions, workflowCommand } from './workflow-command.ts';

// CI systems end a job that prints nothing for some minutes.
export const HEARTBEAT_MS = 30_000;
const FRAME_MS = 100;
const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const LOG_WIDTH = 200;

export interface Progress {
  onEvent(event: RunEvent): void;
  stop(): void;
}

export function describeEvent(event: RunEvent): string | null {
  switch (event.type) {
    case 'run_started': {
      const { capability, agent, model, tier, workflow, workspace } = event.route;
      return `${capability} → ${agent}, ${model} (${tier}); ${workflow.join(' + ')}, ${workspace}`;
    }
    case 'step_started':
      return `${event.role}: ${event.command ?? `${event.agent}, ${event.model}`}`;
    case 'text':
      return event.text;
    case 'tool_use':
      return describeToolUse(event.tool, event.input);
    case 'error':
      return `! ${event.message}`;
    case 'done':
      return `${event.step.role} ${event.step.status} in ${seconds(event.step.duration_ms)}`;
    default:
      return null;
  }
}

export function logProgress(write: (line: string) => void): Progress {
  const started = Date.now();
  const heartbeat = setInterval(
    () => write(`[cli-switch] still working after ${seconds(Date.now() - started)}`),
    HEARTBEAT_MS,
  ).unref();
  return {
    onEvent(event) {
      const text = describeEvent(event);
      if (text === null) return;
      write(`[${event.step_id ? `step ${event.step_id}` : 'cli-switch'}] ${oneLine(text, LOG_WIDTH)}`);
      heartbeat.refresh();
    },
    stop: () => clearInterval(heartbeat),
  };
}

/** Folds each step's lines. GitHub cannot nest groups, so steps that overlap share one. */
function groupedProgress(log: Progress, stream: NodeJS.WriteStream): Progress {
  let running = 0;
  return {
    onEvent(event) {
      if (event.type === 'step_started' && running++ === 0)
        return void stream.write(
          workflowCommand('group', `[step ${event.step_id}] ${oneLine(describeEvent(event) ?? '', LOG_WIDTH)}`),
        );
      if (event.type === 'done' && running > 0 && --running === 0) stream.write(workflowCommand('endgroup'));
      log.onEvent(event);
    },
    stop() {
      if (running > 0) stream.write(workflowCommand('endgroup'));
      log.stop();
    },
  };
}

function terminalProgress(terminal: NodeJS.WriteStream): Progress {
  const started = Date.now();
  let status = '';
  const clear = '\r\x1b[K';
  const draw = (): void => {
    const elapsed = Date.now() - started;
    const line = oneLine(
      `${FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length]} ${Math.round(elapsed / 1000)}s ${status}`,
      (terminal.columns || 80) - 1,
    );
    // With wrapping off, a line of wide characters cannot spill into a second row.
    terminal.write(`${clear}\x1b[?7l${styleText('dim', line, { stream: terminal })}\x1b[?7h`);
  };
  const ticker = setInterval(draw, FRAME_MS).unref();
  return {
    onEvent(event) {
      const text = describeEvent(event);
      if (text === null) return;
      status = logText(text.slice(0, LOG_WIDTH * 4));
      if (event.type === 'run_started' || event.type === 'done' || event.type === 'error')
        terminal.write(`${clear}${oneLine(status, LOG_WIDTH)}\n`);
      draw();
    },
    stop() {
      clearInterval(ticker);
      terminal.write(clear);
    },
  };
}

export function showProgress(
  stream: NodeJS.WriteStream,
  env: NodeJS.ProcessEnv,
  write: (line: string) => void,
): Progress {
  if (onGitHubActions(env)) return groupedProgress(logProgress(write), stream);
  return stream.isTTY && env.TERM !== 'dumb' && !env.CI ? terminalProgress(stream) : logProgress(write);
}
