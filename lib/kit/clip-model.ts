export {
  CLIP,
  STAND_IN,
  clipId,
  clipIsReady,
  clipName,
  isSiglip,
  onFirstUse,
  oncePerModel,
  prepareClip,
  usesStandIn,
} from "./vectors/picture-model.ts";
