export { downloadVideo, isVideoPage } from "./download.ts";
export { clock, probe, readSound, SAMPLE_RATE } from "./ffmpeg.ts";
export { sampleFrames } from "./frames.ts";
export { readText } from "./ocr.ts";
export { lookAtPicture } from "./picture.ts";
export { listenTo, loadWhisper, timeline, transcribe, type Moment } from "./speech.ts";
export { nearestSubjects } from "./subjects.ts";
export { watchVideo } from "./video.ts";
