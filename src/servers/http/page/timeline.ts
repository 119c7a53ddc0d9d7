import type { Step } from '../../../../generated/types.ts';
import { dollars } from '../../../report/table.ts';
import { el, inPortions } from './dom.ts';
import { duration } from './format.ts';

/** Each step as a bar on the run's own clock, so that parallel steps and waits show. */
export function timeline(steps: Step[], runStart: string, runMilliseconds: number): HTMLElement {
  const offsetOf = (step: Step): number => Math.max(0, Date.parse(step.started_at) - Date.parse(runStart));
  const length = Math.max(1, runMilliseconds, ...steps.map((step) => offsetOf(step) + step.duration_ms));
  return inPortions(steps, 100, 'steps', (step) => {
    const bar = el('i', step.status);
    bar.style.left = `${(100 * offsetOf(step)) / length}%`;
    bar.style.width = `${(100 * step.duration_ms) / length}%`;
    const name = `${step.role}${step.round > 0 ? `, round ${step.round}` : ''}`;
    const who = [step.agent, step.model].filter(Boolean).join(' · ');
    return el(
      'div',
      'step',
      el('span', 'what', el('strong', '', name), el('small', 'muted', who)),
      el('span', 'track', bar),
      el(
        'span',
        'what figure',
        duration(step.duration_ms),
        el('small', 'muted', step.usage && dollars(step.usage.cost_usd)),
      ),
      step.status === 'failed' &&
        el('small', 'why', step.error ? `${step.error.code}: ${step.error.message}` : 'failed'),
    );
  });
}
