// The files of the speech model.
import { settings } from "../../../lib/kit/system/settings.ts";
import { fetchModel, hasModel } from "../../../lib/kit/vectors/transformers.ts";
import { announce, type Extra } from "../../../lib/kit/services/extras/install.ts";

const FILES = [
  "config.json",
  "generation_config.json",
  "preprocessor_config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "onnx/encoder_model_quantized.onnx",
  "onnx/decoder_model_merged_quantized.onnx",
];

export const whisperExtra: Extra = {
  name: "Speech recognition (Whisper)",
  bytes: 43e6,
  isReady: () => hasModel(settings.speechModel, FILES),
  install: whisperFolder,
};

/** The folder to give to `pipeline`. The model is downloaded first if need be. */
export function whisperFolder(): Promise<string> {
  if (!whisperExtra.isReady()) announce(whisperExtra);
  return fetchModel(settings.speechModel, FILES, "SPEECH_MODEL");
}
