const RUN_ID = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)-(\d{3})[0-9a-z]{7}$/;

export const isRunId = (name: string): boolean => RUN_ID.test(name);

/** UTC to the millisecond, then 36 random bits. It names a run and guards nothing, so Math.random will do. */
export function newRunId(): string {
  const time = new Date().toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
  const random = Math.floor(Math.random() * 36 ** 7).toString(36);
  return time + random.padStart(7, '0');
}

export const startOf = (id: string): string => id.replace(RUN_ID, '$1-$2-$3T$4:$5:$6.$7Z');
