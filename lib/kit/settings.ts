export {
  DEFAULT_EMBED_MODEL,
  envFile,
  root,
  settings,
  typedSettings,
  userPath,
  withSettings,
  withoutEnvFile,
} from "./system/settings.ts";
