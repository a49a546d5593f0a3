// The stand-in's two networks, with the inputs and outputs that CLIP's have.
import { decodeModel, FLOAT, floatValue, graphBuilder, type Model } from "./onnx.ts";

export const MAX_TOKENS = 77;

/** MiniLM, then the mean of its tokens' vectors, less `centre`. */
export function textHalf(miniLm: Uint8Array, centre: number[]): Model {
  const model = decodeModel(miniLm);
  const { op, floats, ints } = graphBuilder(model.graph);

  // Like CLIP, it fails on a text that was not truncated: the two shapes then differ.
  const length = op("Slice", [op("Shape", ["input_ids"]), ints([1]), ints([2])]);
  const allowed = op("Slice", [floats(Array<number>(MAX_TOKENS).fill(1)), ints([0]), length]);
  const mask = op("Mul", [op("Cast", ["attention_mask"], { to: FLOAT }), allowed]);

  const weights = op("Reshape", [mask, ints([0, 1, -1])]);
  const count = op("MatMul", [weights, op("Transpose", [weights], { perm: [0, 2, 1] })]);
  const sum = op("MatMul", [weights, "last_hidden_state"]);
  const mean = op("Flatten", [op("Div", [sum, count])]);
  model.graph.output = [floatValue(op("Sub", [mean, floats(centre)], {}, "text_embeds"))];
  return model;
}

/** ResNet-50, then the mean of the labels' vectors, weighted by each label's probability. */
export function visionHalf(safetensors: Buffer, depths: number[], labels: number[][]): Model {
  const graph = {
    name: "vision",
    input: [floatValue("pixel_values")],
    output: [floatValue("image_embeds")],
  };
  const { op, floats, floatBytes } = graphBuilder(graph);
  const tensor = readSafetensors(safetensors);
  const weight = (name: string) => floatBytes(tensor(name).bytes, tensor(name).shape);
  const relu = (x: string) => op("Relu", [x]);

  function convolve(x: string, name: string, stride = 1): string {
    const kernel = `${name}.convolution.weight`;
    const pads = Array<number>(4).fill(tensor(kernel).shape[2] >> 1);
    const y = op("Conv", [x, weight(kernel)], { strides: [stride, stride], pads });
    const parts = ["weight", "bias", "running_mean", "running_var"];
    const statistics = parts.map((part) => weight(`${name}.normalization.${part}`));
    return op("BatchNormalization", [y, ...statistics]);
  }

  let x = relu(convolve("pixel_values", "resnet.embedder.embedder", 2));
  x = op("MaxPool", [x], { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] });
  for (const [stage, depth] of depths.entries()) {
    for (let layer = 0; layer < depth; layer++) {
      const name = `resnet.encoder.stages.${stage}.layers.${layer}`;
      const stride = stage > 0 && layer === 0 ? 2 : 1;
      let y = relu(convolve(x, `${name}.layer.0`));
      y = relu(convolve(y, `${name}.layer.1`, stride));
      y = convolve(y, `${name}.layer.2`);
      x = relu(op("Add", [y, layer === 0 ? convolve(x, `${name}.shortcut`, stride) : x]));
    }
  }

  const features = op("Flatten", [op("GlobalAveragePool", [x])]);
  const classifier = [weight("classifier.1.weight"), weight("classifier.1.bias")];
  const logits = op("Gemm", [features, ...classifier], { transB: 1 });
  const table = floats(labels.flat(), [labels.length, labels[0].length]);
  op("MatMul", [op("Softmax", [logits], { axis: 1 }), table], {}, "image_embeds");
  return { irVersion: 7, opsetImport: [{ version: 13 }], graph };
}

/** The format is the length of a JSON header, the header, and then every tensor's bytes. */
export function readSafetensors(
  file: Buffer,
): (name: string) => { shape: number[]; bytes: Buffer } {
  const start = 8 + Number(file.readBigUInt64LE());
  const header = JSON.parse(file.toString("utf8", 8, start)) as Record<
    string,
    { shape: number[]; data_offsets: [number, number] }
  >;
  return (name) => {
    const [from, to] = header[name].data_offsets;
    return { shape: header[name].shape, bytes: file.subarray(start + from, start + to) };
  };
}
