export {
  fetchModel,
  hasModel,
  loadTransformers,
  modelFolder,
  modelsDir,
  type Transformers,
} from "./vectors/transformers.ts";
