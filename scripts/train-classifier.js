// Trains on registry/classifier/examples and writes model.json, or the file named. Runs are repeatable.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { calibrationError, importSource, percent } from './measure-classifier.js';

const DIRECTORY = new URL('../registry/classifier/', import.meta.url);
const FILLERS = ['neutral', 'before_edit', 'after_edit'];
const SEED = 1;
const FOLDS = 5;
const EPOCHS = 25;
const LEARNING_RATE = 0.15;
const WEIGHT_DECAY = 0.002;
const DROPOUT = 0.2;
const SMALLEST_KEPT_WEIGHT = 0.15;

const { CAPABILITY_ORDER, EDITING, asksForEdit, decide, extractFeatures, hash, readClauses, readRequest, softmax } =
  await importSource(['clauses', 'decision', 'features', 'hash', 'request'].map((name) => `classifier/${name}.ts`));
const WIDTH = CAPABILITY_ORDER.length;

function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

// A file is sections headed `== label`, with one text a line and `\n` for a line break.
function readSections(file) {
  const rows = [];
  let label;
  for (const line of readFileSync(new URL(file, DIRECTORY), 'utf8').split('\n')) {
    if (line.startsWith('== ')) label = line.slice(3);
    else if (line) rows.push({ label, task: line.replaceAll('\\n', '\n') });
  }
  return rows;
}

function readExamples() {
  const files = readdirSync(new URL('examples/', DIRECTORY)).sort();
  const rows = files.flatMap((file) => readSections(`examples/${file}`));
  const unknown = rows.find(({ label }) => ![...CAPABILITY_ORDER, ...FILLERS].includes(label));
  if (unknown) throw new Error(`"${unknown.label}" is not a capability, at: ${unknown.task}`);
  return {
    examples: rows.filter(({ label }) => !FILLERS.includes(label)),
    fillers: Object.fromEntries(
      FILLERS.map((name) => [name, rows.filter(({ label }) => label === name).map(({ task }) => task)]),
    ),
  };
}

function vectorOf(task) {
  const { lines, materials } = readRequest(task);
  const features = extractFeatures(readClauses(lines.join('\n')), materials);
  return [...features].map(([name, { value }]) => ({ key: hash(name), value }));
}

// Text that asks for nothing, put around a request, teaches the model to look past it.
function padded(task, neutral, random) {
  const pick = () => neutral[Math.floor(random() * neutral.length)];
  const before = random() < 0.4 ? [pick()] : [];
  const after = Array.from({ length: Math.floor(random() ** 2 * 6) + 1 - before.length }, pick);
  return [...before, task, ...after].join('\n');
}

// Looking first or checking afterwards does not make an edit read-only.
function withReadOnlyStep(task, fillers, random) {
  const pick = (texts) => texts[Math.floor(random() * texts.length)];
  return random() < 0.6 ? `${pick(fillers.before_edit)} ${task}` : `${task} ${pick(fillers.after_edit)}`;
}

function isShortEdit({ task, label }) {
  const clauses = readClauses(task);
  return EDITING.includes(label) && clauses.length === 1 && asksForEdit(clauses[0]);
}

function scoresOf(weights, vector) {
  const scores = new Array(WIDTH).fill(0);
  for (const { key, value } of vector) {
    const row = weights.get(key);
    if (row) for (let column = 0; column < WIDTH; column++) scores[column] += row[column] * value;
  }
  return scores;
}

// The loss counts the capability and, once more, the side of edit against read-only that it is on.
function gradientOf(scores, target) {
  const probabilities = softmax(scores);
  const isOnSide = (column) => column < EDITING.length === target < EDITING.length;
  const side = probabilities.reduce((sum, each, column) => sum + (isOnSide(column) ? each : 0), 1e-9);
  return probabilities.map(
    (each, column) => each - Number(column === target) + 0.5 * (each - (isOnSide(column) ? each / side : 0)),
  );
}

function train(examples) {
  const random = seededRandom(SEED);
  const weights = new Map();
  const samples = examples.flatMap(({ vectors, label }) =>
    vectors.map((vector) => ({ vector, target: CAPABILITY_ORDER.indexOf(label) })),
  );
  const steps = EPOCHS * samples.length;
  for (let step = 0; step < steps; step++) {
    const { vector, target } = samples[Math.floor(random() * samples.length)];
    const kept = vector.filter(() => random() >= DROPOUT);
    const scores = scoresOf(weights, kept).map((score) => score / (1 - DROPOUT));
    const gradient = gradientOf(scores, target);
    const rate = LEARNING_RATE * (1 - step / steps);
    for (const { key, value } of kept) {
      if (!weights.has(key)) weights.set(key, new Float64Array(WIDTH));
      const row = weights.get(key);
      for (let column = 0; column < WIDTH; column++) {
        row[column] -= rate * value * (gradient[column] + WEIGHT_DECAY * row[column]);
      }
    }
  }
  return new Map([...weights].filter(([, row]) => row.some((weight) => Math.abs(weight) >= SMALLEST_KEPT_WEIGHT)));
}

// Neighbouring examples resemble each other, so they are held out together.
function crossValidate(examples) {
  const foldOf = (index) => Math.floor(index / 10) % FOLDS;
  return Array.from({ length: FOLDS }, (_, fold) => {
    const weights = train(examples.filter((_, index) => foldOf(index) !== fold));
    return examples
      .filter((_, index) => foldOf(index) === fold)
      .map(({ vectors, label }) => ({ label, scores: scoresOf(weights, vectors[0]) }));
  }).flat();
}

function fitTemperature(heldOut) {
  const lossAt = (temperature) =>
    heldOut.reduce((sum, { label, scores }) => {
      const probabilities = softmax(scores.map((score) => score / temperature));
      return sum - Math.log(probabilities[CAPABILITY_ORDER.indexOf(label)]);
    }, 0);
  const candidates = Array.from({ length: 51 }, (_, step) => (10 + step) / 20);
  return candidates.reduce((best, each) => (lossAt(each) < lossAt(best) ? each : best));
}

function report(heldOut, temperature) {
  const outcomes = heldOut.map(({ label, scores }) => {
    const { capability, probability } = decide(scores.map((score) => score / temperature));
    const accessRight = EDITING.includes(capability) === EDITING.includes(label);
    return { right: capability === label, accessRight, confidence: probability };
  });
  console.log(`${outcomes.length} examples, ${FOLDS}-fold cross-validation, temperature ${temperature}`);
  console.log(`capability ${percent(outcomes, 'right')}, edit or read-only ${percent(outcomes, 'accessRight')}`);
  console.log(`calibration error ${calibrationError(outcomes).toFixed(3)}`);
}

function serialise(weights, temperature) {
  const keys = [...weights.keys()].sort((a, b) => a - b);
  const values = keys.flatMap((key) => [...weights.get(key)]);
  const scale = Number((values.reduce((most, each) => Math.max(most, Math.abs(each)), 0) / 126).toPrecision(4));
  const base64 = (array) => Buffer.from(array.buffer).toString('base64');
  const model = {
    temperature,
    scale,
    hashes: base64(Uint32Array.from(keys)),
    weights: base64(Int8Array.from(values, (value) => Math.round(value / scale))),
  };
  return `${JSON.stringify(model, null, 2)}\n`;
}

const { examples, fillers } = readExamples();
const random = seededRandom(SEED);
for (const example of examples) {
  example.vectors = [vectorOf(example.task), vectorOf(padded(example.task, fillers.neutral, random))];
  if (isShortEdit(example) && random() < 0.5) {
    example.vectors.push(vectorOf(withReadOnlyStep(example.task, fillers, random)));
  }
}
const heldOut = crossValidate(examples);
const temperature = fitTemperature(heldOut);
report(heldOut, temperature);
const weights = train(examples);
writeFileSync(process.argv[2] ?? new URL('model.json', DIRECTORY), serialise(weights, temperature));
console.log(`${weights.size} features written`);
