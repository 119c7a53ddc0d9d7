import model from '../../../registry/classifier/model.json' with { type: 'json' };
import type { Capability } from '../../result/vocabulary.ts';
import { CAPABILITY_ORDER } from './decision.ts';
import type { Features } from './features.ts';
import { hash } from './hash.ts';

/** Sorted feature hashes, and for each a row of one weight per capability. */
interface Table {
  hashes: Uint32Array;
  weights: Int8Array;
}

export interface Evidence {
  row: number;
  value: number;
  text: string | undefined;
}

const WIDTH = CAPABILITY_ORDER.length;
let decoded: Table | undefined;

function table(): Table {
  decoded ??= {
    hashes: new Uint32Array(new Uint8Array(Buffer.from(model.hashes, 'base64')).buffer),
    weights: new Int8Array(Buffer.from(model.weights, 'base64')),
  };
  return decoded;
}

/** The features that the model has weights for. */
export function findEvidence(features: Features): Evidence[] {
  const { hashes } = table();
  const evidence: Evidence[] = [];
  features.forEach(({ value, word }, name) => {
    const row = binarySearch(hashes, hash(name));
    if (row !== -1) evidence.push({ row, value, text: word?.grammar ? undefined : word?.text });
  });
  return evidence;
}

/** Calibrated log-odds, in the order of `CAPABILITY_ORDER`. */
export function score(evidence: Evidence[]): number[] {
  const { weights } = table();
  return CAPABILITY_ORDER.map((_, column) => {
    let sum = 0;
    for (const { row, value } of evidence) sum += (weights[row * WIDTH + column] as number) * value;
    return (sum * model.scale) / model.temperature;
  });
}

/** The words that spoke most for a capability, strongest first. */
export function weightiestWords(evidence: Evidence[], capability: Capability): string[] {
  const { weights } = table();
  const column = CAPABILITY_ORDER.indexOf(capability);
  const support = new Map<string, number>();
  for (const { row, value, text } of evidence) {
    if (!text || text.length < 2) continue;
    support.set(text, (support.get(text) ?? 0) + (weights[row * WIDTH + column] as number) * value);
  }
  const ranked = [...support].sort((a, b) => b[1] - a[1]).slice(0, 3);
  const threshold = Math.max(0, (ranked[0]?.[1] ?? 0) / 4);
  return ranked.filter(([, weight]) => weight > threshold).map(([text]) => text);
}

function binarySearch(sorted: Uint32Array, wanted: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < wanted) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === wanted ? low : -1;
}
