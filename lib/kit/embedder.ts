export {
  embedDocument,
  embedderIsReady,
  loadEmbedder,
  ollamaEmbedModel,
  prepareEmbedder,
  type Extractor,
} from "./vectors/embedder.ts";
