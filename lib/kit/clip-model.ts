export {
  CLIP,
  STAND_IN,
  clipId,
  clipIsReady,
  clipName,
  onFirstUse,
  oncePerModel,
  prepareClip,
  usesStandIn,
} from "./vectors/picture-model.ts";
