// Trains the network by plain stochastic gradient descent. It takes about two minutes.
import { FEATURES, featuresOf } from "../features.ts";
import {
  apply,
  chancesFrom,
  HIDDEN,
  KINDS,
  OUTPUTS,
  type Layer,
  type Network,
} from "../network.ts";
import { PIECES, SPRITE, type PieceSet } from "./piece-sets.ts";
import { pick, sampleSquare, seeded, type Random } from "./samples.ts";

const SAMPLES = 70_000;
const ROUNDS = 4;
const RATE = 0.006;
/** Never asking for full certainty keeps the network's doubt meaningful. */
const SMOOTHING = 0.02;
/** Hiding some inputs keeps it from leaning on one artist's detail. */
const DROPPED = 0.15;

interface Sample {
  features: Float32Array;
  /** Undefined for an empty square. */
  piece?: string;
}

/** Often the head of one artist's piece on the foot of another's, which makes many more designs. */
function spriteOf(piece: string, sets: PieceSet[], random: Random): Buffer {
  const head = pick(sets, random)[piece];
  const foot = pick(sets, random)[piece];
  if (random() < 0.6) return head;
  const cut = Math.floor(random(0.45, 0.8) * SPRITE) * SPRITE * 4;
  return Buffer.concat([head.subarray(0, cut), foot.subarray(cut)]);
}

function makeSample(sets: PieceSet[], random: Random): Sample {
  const piece = random() < 0.1 ? undefined : pick(PIECES, random);
  const drawn = piece ? { sprite: spriteOf(piece, sets, random), isWhite: piece < "a" } : undefined;
  return { piece, features: featuresOf(sampleSquare(random, drawn).pixels) };
}

function randomLayer(units: number, inputs: number, random: Random): Layer {
  const spread = Math.sqrt(3 / inputs);
  return Array.from({ length: units }, () =>
    Float32Array.from({ length: inputs + 1 }, () => random(-spread, spread)),
  );
}

function nudge(row: Float32Array, input: Float32Array, amount: number): void {
  for (let i = 0; i < input.length; i++) row[i] -= amount * input[i];
  row[input.length] -= amount;
}

/** One step downhill. Says whether the kind of piece was right beforehand. */
function learn(
  network: Network,
  input: Float32Array,
  piece: string | undefined,
  rate: number,
): boolean {
  const hidden = apply(network.hidden, input).map((value) => Math.max(0, value));
  const { kind, colour } = chancesFrom(apply(network.output, hidden));
  const rightKind = piece ? KINDS.indexOf(piece.toLowerCase()) : KINDS.length;
  const errorOf = (chances: Float32Array, right: number): Float32Array =>
    chances.map(
      (chance, i) => chance - SMOOTHING / chances.length - (i === right ? 1 - SMOOTHING : 0),
    );
  const errors = [
    ...errorOf(kind, rightKind),
    ...(piece ? errorOf(colour, piece < "a" ? 0 : 1) : []),
  ];
  hidden.forEach((value, unit) => {
    if (value === 0) return;
    const blame = errors.reduce((sum, error, i) => sum + error * network.output[i][unit], 0);
    nudge(network.hidden[unit], input, rate * blame);
  });
  errors.forEach((error, i) => nudge(network.output[i], hidden, rate * error));
  return kind[rightKind] === Math.max(...kind);
}

export function train(sets: PieceSet[], report: (line: string) => void): Network {
  const random = seeded(1);
  const samples = Array.from({ length: SAMPLES }, () => makeSample(sets, random));
  // Inputs that average zero are learnt from much faster.
  const mean = new Float32Array(FEATURES);
  for (const { features } of samples) features.forEach((value, i) => (mean[i] += value / SAMPLES));
  const network = {
    hidden: randomLayer(HIDDEN, FEATURES, random),
    output: randomLayer(OUTPUTS.kind + OUTPUTS.colour, HIDDEN, random),
  };
  const masks = Array.from({ length: 997 }, () =>
    mean.map(() => (random() < DROPPED ? 0 : 1 / (1 - DROPPED))),
  );
  const input = new Float32Array(FEATURES);
  for (let round = 0; round < ROUNDS; round++) {
    let right = 0;
    for (const [index, { features, piece }] of samples.entries()) {
      const mask = pick(masks, random);
      for (let i = 0; i < FEATURES; i++) input[i] = (features[i] - mean[i]) * mask[i];
      if (learn(network, input, piece, RATE * (1 - (round + index / SAMPLES) / ROUNDS))) right++;
    }
    report(
      `Round ${round + 1} of ${ROUNDS}: ${((100 * right) / SAMPLES).toFixed(1)}% of kinds right`,
    );
  }
  for (const row of network.hidden) mean.forEach((value, i) => (row[FEATURES] -= row[i] * value));
  return network;
}
