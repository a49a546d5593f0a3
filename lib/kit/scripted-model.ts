export { ScriptedModel, callsTool, scriptedModel, type Script } from "./chat/scripted-model.ts";
