// A small neural network that says what stands on a square. training/train.ts makes its weights.
import { readFileSync } from "node:fs";
import { FEATURES } from "./features.ts";

export const KINDS = [..."pnbrqk"];
/** A capital is a white piece, as in a FEN, and a dot is an empty square. */
export const CONTENTS = [..."PNBRQKpnbrqk."];

export const HIDDEN = 128;
/** Kind and colour are judged apart, so that a white rook teaches what a black one looks like. */
export const OUTPUTS = { kind: KINDS.length + 1, colour: 2 };

/** Each row holds a weight for every input, and then a bias. */
export type Layer = Float32Array[];

export interface Network {
  hidden: Layer;
  output: Layer;
}

export function apply(layer: Layer, input: Float32Array): Float32Array {
  const result = new Float32Array(layer.length);
  for (let unit = 0; unit < layer.length; unit++) {
    const row = layer[unit];
    let sum = row[input.length];
    for (let i = 0; i < input.length; i++) sum += row[i] * input[i];
    result[unit] = sum;
  }
  return result;
}

function softmax(scores: Float32Array): Float32Array {
  const highest = Math.max(...scores);
  const raised = scores.map((score) => Math.exp(score - highest));
  const total = raised.reduce((sum, value) => sum + value);
  return raised.map((value) => value / total);
}

export const chancesFrom = (scores: Float32Array): Record<"kind" | "colour", Float32Array> => ({
  kind: softmax(scores.subarray(0, OUTPUTS.kind)),
  colour: softmax(scores.subarray(OUTPUTS.kind)),
});

/** The chance of each of CONTENTS. */
export function predict(network: Network, features: Float32Array): number[] {
  const hidden = apply(network.hidden, features).map((value) => Math.max(0, value));
  const { kind, colour } = chancesFrom(apply(network.output, hidden));
  const pieces = [0, 1].flatMap((side) => KINDS.map((_, i) => kind[i] * colour[side]));
  return [...pieces, kind[KINDS.length]];
}

export const weightsFile = new URL("./weights.json", import.meta.url);

/** A row is stored as its largest weight, then a byte for each weight. */
type PackedLayer = [largest: number, bytes: string][];

export function pack({ hidden, output }: Network): object {
  const packLayer = (layer: Layer): PackedLayer =>
    layer.map((row) => {
      const largest = Number(Math.max(...row.map(Math.abs)).toPrecision(5));
      const bytes = Int8Array.from(row, (weight) => Math.round((weight / largest) * 127));
      return [largest, Buffer.from(bytes.buffer).toString("base64")];
    });
  return { version: 1, features: FEATURES, hidden: packLayer(hidden), output: packLayer(output) };
}

let trained: Network | undefined;

export function trainedNetwork(): Network {
  if (trained) return trained;
  const saved = JSON.parse(readFileSync(weightsFile, "utf8")) as Record<
    keyof Network,
    PackedLayer
  > & {
    features: number;
  };
  if (saved.features !== FEATURES) throw new Error("The features have changed. Train again.");
  const unpack = (layer: PackedLayer): Layer =>
    layer.map(([largest, bytes]) =>
      Float32Array.from(
        new Int8Array(Buffer.from(bytes, "base64")),
        (byte) => (byte * largest) / 127,
      ),
    );
  return (trained = { hidden: unpack(saved.hidden), output: unpack(saved.output) });
}
