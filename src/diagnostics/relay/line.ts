import type { Settings } from '../../config/settings.ts';
import type { Credential, KeyCredential } from '../../gateway/credentials.ts';
import { Keyring } from '../../gateway/keyring.ts';
import { Meter } from '../../gateway/meter.ts';
import { SwitchError } from '../../result/errors.ts';
import type { Redactor } from '../../result/redaction.ts';

/** What all the live requests of one command share. */
export interface Line {
  settings: Settings;
  redactor: Redactor;
  keyring: Keyring;
  meter: Meter;
  signal: AbortSignal;
  /** For each request. */
  seconds: number;
}

export const openLine = (settings: Settings, redactor: Redactor, signal: AbortSignal, seconds: number): Line => ({
  settings,
  redactor,
  keyring: new Keyring(settings.env, redactor, signal),
  meter: new Meter(),
  signal,
  seconds,
});

export const silent = (who: string, seconds: number): SwitchError =>
  new SwitchError(
    'TIMEOUT',
    `${who} gave no answer in ${seconds} s`,
    'check the URL and the network, or raise --timeout',
  );

export const sameKey = (one: KeyCredential, other: Credential | SwitchError | null): boolean =>
  other !== null && 'baseUrl' in other && one.source === other.source && one.baseUrl === other.baseUrl;

/** Each key once. A login has no address to ask. */
export const distinctKeys = (credentials: (Credential | SwitchError | null)[]): KeyCredential[] =>
  credentials
    .filter((each) => each !== null && 'baseUrl' in each)
    .filter((each, at, all) => all.findIndex((other) => sameKey(each, other)) === at);
