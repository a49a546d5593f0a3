// npm runs this before it packs the course, from a folder or from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { keepDroppedFiles } from "./dropped-files.mjs";

/**
 * For `npm install -g GIT_URL`, npm first installs in a temporary clone, and does that globally
 * too. This leaves a link to the clone where the package should go, and the clone is then deleted.
 */
function undoLinkToClone() {
  const {
    npm_config_global_prefix: prefix,
    npm_package_name: name,
    _PACOTE_NO_PREPARE_: inner,
  } = process.env;
  const here = realpathSync(resolve(import.meta.dirname, "..", ".."));
  if (!prefix || !name || inner || !basename(here).startsWith("git-clone")) return;
  const target = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", name);
  if (!existsSync(target) || !lstatSync(target).isSymbolicLink() || realpathSync(target) !== here)
    return;
  unlinkSync(target);
  mkdirSync(target);
}

keepDroppedFiles();
undoLinkToClone();
