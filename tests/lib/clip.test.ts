// CLIP's tokenizer and limit, with an encoder whose vector is the tokens that it was given.
import assert from "node:assert/strict";
import { test } from "node:test";
import { embedCaptions } from "../../lib/clip.ts";
import { FLOAT, INT64, newGraph } from "../../lib/kit/vectors/onnx/graph.ts";
import { folderWith } from "./kit/pictures/support.ts";

const vocab = { start: 1, dog: 2, a: 3, end: 4 };

function echoEncoder(): Buffer {
  const graph = newGraph("echo");
  graph.output("text_embeds", graph.op("Cast", [graph.input("input_ids", INT64)], { to: FLOAT }));
  return Buffer.from(graph.encode());
}

const json = (value: object): Buffer => Buffer.from(JSON.stringify(value));

process.env.CLIP_MODEL = folderWith({
  "config.json": json({ model_type: "clip" }),
  "preprocessor_config.json": json({}),
  "tokenizer_config.json": json({ tokenizer_class: "CLIPTokenizer", model_max_length: 77 }),
  "tokenizer.json": json({
    added_tokens: [],
    normalizer: null,
    pre_tokenizer: { type: "WhitespaceSplit" },
    model: { type: "WordPiece", vocab, unk_token: "end" },
    post_processor: { type: "RobertaProcessing", cls: ["start", 1], sep: ["end", 4] },
    decoder: null,
  }),
  "onnx/text_model_quantized.onnx": echoEncoder(),
  "onnx/vision_model_quantized.onnx": Buffer.alloc(0),
});

test("a caption that is cut at 77 tokens keeps its end token", async () => {
  const vectors = await embedCaptions(["a dog", "dog ".repeat(200)]);
  const [short, long] = vectors.map((vector) => vector.map((one) => Math.round(one / vector[0])));
  assert.deepEqual(short, [vocab.start, vocab.a, vocab.dog, vocab.end]);
  assert.deepEqual(long, [vocab.start, ...Array(75).fill(vocab.dog), vocab.end]);
});
