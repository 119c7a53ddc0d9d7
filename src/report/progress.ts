import { styleText } from 'node:util';
import type { RunEvent } from '../../generated/types.ts';
import { oneLine } from './printable.ts';
import { seconds } from './table.ts';
import { describeToolUse } from './tool-use.ts';

// CI systems end a job that prints nothing for some minutes.
const HEARTBEAT_MS = 30_000;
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

/** Each line starts with our own text, so that nothing a model writes can begin a CI command. */
function logProgress(write: (line: string) => void): Progress {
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
      status = text;
      if (event.type === 'run_started' || event.type === 'done' || event.type === 'error')
        terminal.write(`${clear}${oneLine(text, LOG_WIDTH)}\n`);
      draw();
    },
    stop() {
      clearInterval(ticker);
      terminal.write(clear);
    },
  };
}

export const showProgress = (
  stream: NodeJS.WriteStream,
  env: NodeJS.ProcessEnv,
  write: (line: string) => void,
): Progress => (stream.isTTY && env.TERM !== 'dumb' && !env.CI ? terminalProgress(stream) : logProgress(write));
