// The npm packages that hold machine code. One that cannot load would fail in a later lesson, with
// a message that names no fix.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFile } from "atomically";
import { messageOf, WorkbookError } from "../../lib/kit/system/errors.ts";
import { shortHash } from "../../lib/kit/system/hash.ts";
import { runProgram } from "../../lib/kit/system/run-program.ts";
import { root, settings } from "../../lib/kit/system/settings.ts";
import { platform } from "./pack.ts";

const NATIVE_PARTS = {
  zeromq: "the kernel",
  "onnxruntime-node": "search",
  sharp: "pictures",
  libsql: "saved conversations",
};

const LOAD = `try { require(process.argv[1]) } catch (error) {
  console.error(error.code ?? "", error.message.split("\\n")[0]); process.exit(1) }`;

/** Loads each in a process of its own, because a binary for another system can crash it. */
export async function checkNativeParts(course = root, system = platform): Promise<string> {
  const faults: string[] = [];
  for (const [name, use] of Object.entries(NATIVE_PARTS)) {
    const load = [process.execPath, "--eval", LOAD, name];
    await runProgram(load, { capture: true, cwd: course, seconds: 120 }).catch((error: unknown) =>
      faults.push(`${name}, which is needed for ${use}, does not load (${messageOf(error)}).`),
    );
  }
  if (faults.length === 0) return `${Object.keys(NATIVE_PARTS).join(", ")} load`;
  throw new WorkbookError(faults.join(" "), fixFor(faults.join(" "), system));
}

function fixFor(faults: string, system: string): string {
  if (system === "win32-arm64" || system === "win32-ia32") {
    return "Install the x64 build of Node from https://nodejs.org, which Windows on Arm runs too. Then delete node_modules and run `npm run setup`.";
  }
  if (system === "win32-x64" && faults.includes("ERR_DLOPEN_FAILED")) {
    return "Install Microsoft's Visual C++ runtime with `winget install Microsoft.VCRedist.2015+.x64`, or from https://aka.ms/vs/17/release/vc_redist.x64.exe. Then run `npm run setup`.";
  }
  if (/GLIBC|ld-linux|musl/.test(faults)) {
    return "This Linux is too old, or has no glibc. Use a newer one, or the course's dev container.";
  }
  return "Delete node_modules and run `npm run setup`.";
}

/** Set-up runs at every `npm start`, so it checks again only for another Node or other packages. */
export async function checkNativePartsOnce(): Promise<void> {
  const stamp = join(settings.cacheDir, "native-parts.checked");
  const lockfile = join(root, "package-lock.json");
  const packages = existsSync(lockfile) ? readFileSync(lockfile, "utf8") : "";
  const checked = shortHash([process.version, platform, root, packages].join());
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === checked) return;
  await checkNativeParts();
  await writeFile(stamp, checked);
}
