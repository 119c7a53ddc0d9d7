import { dollars } from '../../../report/table.ts';
import type { RunListing } from '../run-index.ts';
import { el } from './dom.ts';
import { day } from './format.ts';

const DAY_MS = 86_400_000;
const [FEWEST_BARS, MOST_BARS] = [14, 92];
const COLOURS = 5;

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/** The next round figure at or above the amount. */
function ceilingOf(amount: number): number {
  const power = 10 ** Math.floor(Math.log10(amount));
  return power * ([1, 2, 3, 4, 5, 6, 8].find((step) => step * power >= amount) ?? 10);
}

/** A bar for each day, or for a few days in a long history, stacked by agent. */
export function costChart(costs: RunListing['costs']): HTMLElement {
  const series = costs.map(({ agent, by_day: byDay }, at) => ({
    agent,
    colour: `series-${at % COLOURS}`,
    points: Object.entries(byDay).map(([date, cost]) => ({ time: Date.parse(date), cost })),
  }));
  const times = series.flatMap(({ points }) => points.filter(({ cost }) => cost > 0).map(({ time }) => time));
  if (times.length === 0) return el('p', 'muted', 'No run with a known cost.');
  const end = Math.max(...times) + DAY_MS;
  const days = Math.max(FEWEST_BARS, (end - Math.min(...times)) / DAY_MS);
  const span = Math.ceil(days / MOST_BARS) * DAY_MS;
  const count = Math.ceil((days * DAY_MS) / span);
  const bars = Array.from({ length: count }, (_, at) => {
    const start = end - (count - at) * span;
    const parts = series.map(({ points, ...which }) => ({
      ...which,
      cost: sum(points.filter(({ time }) => time >= start && time < start + span).map(({ cost }) => cost)),
    }));
    return { start, parts: parts.filter(({ cost }) => cost > 0), total: sum(parts.map(({ cost }) => cost)) };
  });
  const top = ceilingOf(Math.max(...bars.map(({ total }) => total)));
  const readout = el('span', 'readout muted');

  const columns = bars.map(({ start, parts, total }) => {
    const segments = parts.map(({ colour, cost }) => {
      const segment = el('i', colour);
      segment.style.height = `${(100 * cost) / top}%`;
      return segment;
    });
    const period = span > DAY_MS ? `${day(start)} – ${day(start + span - DAY_MS)}` : day(start);
    const shares = parts.map(({ agent, cost }) => `${agent} ${dollars(cost)}`).join(', ');
    const label = `${period}: ${shares ? `${dollars(total)} (${shares})` : 'no known cost'}`;
    const column = Object.assign(el('div', 'column', ...segments), { role: 'img', ariaLabel: label });
    column.addEventListener('pointerenter', () => readout.replaceChildren(label));
    return column;
  });
  const amounts = [top, top / 2, 0].map((amount) => el('span', '', `$${Number(amount.toPrecision(3))}`));
  const dates = [end - count * span, end - Math.ceil(count / 2) * span, end - DAY_MS].map((time) =>
    el('span', '', day(time)),
  );
  const legend = series.map(({ agent, colour }) => el('span', '', el('i', colour), agent));
  return el(
    'div',
    'chart',
    el('div', 'amounts muted', ...amounts),
    el('div', 'plot', ...columns),
    el('div', 'dates muted', ...dates),
    el('div', 'legend', ...legend, readout),
  );
}
