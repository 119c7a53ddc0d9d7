import { seconds } from '../../../report/table.ts';

const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const moment = (time: string): string => (Date.parse(time) ? MOMENT.format(Date.parse(time)) : '');

export const day = (time: number): string => DAY.format(time);

export const compact = (count: number): string => COMPACT.format(count);

export function duration(milliseconds: number): string {
  const whole = Math.round(milliseconds / 1000);
  return whole < 60 ? seconds(milliseconds) : `${Math.floor(whole / 60)} min ${whole % 60} s`;
}
