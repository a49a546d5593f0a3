// JupyterLab, with its settings and state in the workspace, apart from any Jupyter of the learner's.
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeFileSync } from "atomically";
import { messageOf } from "../../lib/kit/system/errors.ts";
import { shortHash } from "../../lib/kit/system/hash.ts";
import { isLessonPath } from "../../lib/kit/lesson/notebook.ts";
import { ensureRunning, type Service } from "../../lib/kit/services/background.ts";
import { getJson } from "../../lib/kit/services/network.ts";
import { privatePython } from "../../lib/kit/services/programs.ts";
import { root, settings, typedSettings } from "../../lib/kit/system/settings.ts";
import { KERNEL_NAME } from "../kernel/spec.ts";
import { installKernelspec } from "../setup/kernelspec.ts";
import { runProgram } from "../../lib/kit/system/run-program.ts";

const folder = (): string => join(settings.workspaceDir, "jupyter");

const environment = (): Record<string, string> => ({
  JUPYTER_CONFIG_DIR: join(folder(), "config"),
  JUPYTER_DATA_DIR: join(folder(), "data"),
  JUPYTER_RUNTIME_DIR: join(folder(), "runtime"),
  JUPYTER_PATH: join(folder(), "data"),
});

const CONFIG = {
  "jupyter_server_config.json": {
    ServerApp: {
      open_browser: false,
      port_retries: 0,
      allow_root: true,
      jpserver_extensions: { jupyter_lsp: false },
    },
    KernelSpecManager: { ensure_native_kernel: false, allowed_kernelspecs: [KERNEL_NAME] },
    MappingKernelManager: { default_kernel_name: KERNEL_NAME },
  },
  // Each of these would ask a server on the internet.
  "jupyter_lab_config.json": {
    LabApp: {
      news_url: null,
      check_for_updates_class: "jupyterlab.NeverCheckForUpdate",
      extension_manager: "readonly",
    },
  },
  "labconfig/page_config.json": {
    buildCheck: false,
    disabledExtensions: {
      "@jupyterlab/apputils-extension:announcements": true,
      "@jupyterlab/extensionmanager-extension": true,
    },
  },
};

/** Starting points, which the learner may change in JupyterLab's own settings. */
const PREFERENCES = {
  "docmanager-extension/plugin": { defaultViewers: { markdown: "Markdown Preview" } },
};

function configure(): void {
  const config = environment().JUPYTER_CONFIG_DIR;
  for (const [file, value] of Object.entries(CONFIG))
    writeFileSync(join(config, file), JSON.stringify(value, null, 2));
  for (const [name, value] of Object.entries(PREFERENCES)) {
    const file = join(config, "lab/user-settings/@jupyterlab", `${name}.jupyterlab-settings`);
    if (!existsSync(file)) writeFileSync(file, JSON.stringify(value, null, 2));
  }
}

function jupyterLab(): Service {
  return {
    name: "JupyterLab",
    folder: folder(),
    port: 8888,
    launch(port) {
      configure();
      const token = randomBytes(24).toString("hex");
      const flags = ["--ip=127.0.0.1", `--port=${port}`, `--ServerApp.root_dir=${root}`];
      return {
        argv: [privatePython(), "-I", "-m", "jupyterlab", ...flags],
        // Jupyter would refuse a workspace on a disk without file modes, such as /mnt/c in WSL.
        env: { ...environment(), JUPYTER_TOKEN: token, JUPYTER_ALLOW_INSECURE_WRITES: "1" },
        details: { token, settings: shortHash(JSON.stringify(typedSettings())) },
      };
    },
    isHealthy: async ({ url, details }) =>
      Boolean(await getJson(`${url}/api/status?token=${details.token}`)),
  };
}

/** The lessons, and the copies that the learner keeps of them. */
function lessonFiles(course: string): string[] {
  const folder = join(course, "notebooks");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names
    .filter((name) => /^\d\d-.*\.ipynb$/.test(name))
    .sort()
    .map((name) => `notebooks/${name}`);
}

/** JupyterLab strips the styles and drawings from the saved outputs of a notebook it does not trust. */
async function trustLessons(course: string): Promise<void> {
  const files = lessonFiles(course).map((file) => join(course, file));
  const stamp = join(folder(), "trusted");
  const state = shortHash(files.map((file) => `${file} ${statSync(file).mtimeMs}`).join());
  if (files.length === 0 || (existsSync(stamp) && readFileSync(stamp, "utf8") === state)) return;
  const trust = "from nbformat.sign import TrustNotebookApp; TrustNotebookApp.launch_instance()";
  await runProgram([privatePython(), "-I", "-X", "utf8", "-c", trust, ...files], {
    env: environment(),
  }).then(
    () => writeFileSync(stamp, state),
    (error: unknown) =>
      console.error(
        `Some saved figures may look plain until their cells are run (${messageOf(error)}).`,
      ),
  );
}

/** The first lesson's page, from the top of a JupyterLab that serves `course`. */
export function firstPage(course: string = root): string {
  const first = lessonFiles(course).find(isLessonPath);
  return `/lab${first ? `/tree/${encodeURI(first)}` : ""}`;
}

/** For a JupyterLab that something else starts. Gives the variables that it must have. */
export async function prepareJupyter(course: string): Promise<Record<string, string>> {
  installKernelspec(environment().JUPYTER_DATA_DIR);
  configure();
  await trustLessons(course);
  return environment();
}

/** The address of the first lesson in a running JupyterLab, with the token that lets a browser in. */
export async function ensureJupyter(): Promise<string> {
  installKernelspec(environment().JUPYTER_DATA_DIR);
  const [{ url, details }] = await Promise.all([ensureRunning(jupyterLab()), trustLessons(root)]);
  if (details.settings !== shortHash(JSON.stringify(typedSettings()))) {
    console.error(
      "JupyterLab was already running with other settings. To use these, run `npm run stop` first.",
    );
  }
  return `${url}${firstPage()}?token=${details.token}`;
}
