// Copies every command on the site, and pastes it into zsh, which is the shell of a Mac.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { findOnPath } from "../../../lib/kit/services/programs.ts";
import { tempFolder } from "../../scripts/setup/sandbox.ts";
import { built, visit } from "./harness.ts";

const zsh = findOnPath("zsh");
const bash = findOnPath("bash");

/** With no PATH, a shell runs no program. It calls these, which print what one would be given. */
const STAND_INS = `PATH=none
command_not_found_handler() { printf '[%s]' "$@"; echo; }
command_not_found_handle() { printf '[%s]' "$@"; echo; }
cd() { echo cd "$@"; }
source() { echo source "$@"; }`;

function pasteInto(shell: string[], commands: string, cwd: string): string {
  // With no slash, nothing can name a program or a file outside the empty folder.
  const input = `${STAND_INS}\n${commands.replace(/~?\//g, "_")}\necho done\n`;
  const options = { input, cwd, env: { HOME: cwd }, encoding: "utf8" } as const;
  return spawnSync(shell[0], shell.slice(1), options).stdout;
}

/** Whether zsh at its prompt runs the same programs, with the same arguments, as a bash script. */
function runsInZsh(commands: string, cwd: string): boolean {
  // A pattern such as *.deb stands for what an earlier line downloads.
  for (const [, ending] of commands.matchAll(/ \*(\.\w+)/g))
    writeFileSync(join(cwd, `a${ending}`), "");
  const typed = pasteInto([zsh!, "--no-rcs", "--no-monitor", "--no-zle", "-i"], commands, cwd);
  const runsSomething = /^(\[|cd )/m.test(typed) || /^export | > /m.test(commands);
  const isWhole = typed.endsWith("done\n");
  return runsSomething && isWhole && typed === pasteInto([bash!], commands, cwd);
}

async function copyAll(page): Promise<string[]> {
  const pages = built.files
    .filter((file) => file.endsWith(".html"))
    .map((file) => readFileSync(join(built.dir, file), "utf8"));
  const blocks = pages.flatMap(
    (source) => source.match(/<div class="block terminal">.*?<\/pre>\s*<\/div>/gs) ?? [],
  );
  await page.evaluate(`window.copied = [];
    navigator.clipboard.writeText = async (text) => copied.push(text);`);
  return page.evaluate(
    (markup) => {
      document.querySelector("main")!.innerHTML = markup;
      const buttons = document.querySelectorAll<HTMLElement>('[aria-label="Copy Terminal"]');
      for (const button of buttons) button.click();
      return [...new Set((window as any).copied)];
    },
    [...new Set(blocks)].join(""),
  );
}

export function commandTests() {
  it("run in zsh as they are copied", { skip: !(zsh && bash) && "needs zsh and bash" }, (t) =>
    visit("glossary/", async (page) => {
      const cwd = tempFolder(t);
      const faulty = ["# the course's folder\nnpm start", "npm start # sets up", "curl a?b", "A=1"];
      for (const commands of faulty) assert.equal(runsInZsh(commands, cwd), false, commands);
      const copied = await copyAll(page);
      t.diagnostic(`${copied.length} blocks of commands`);
      assert.ok(copied.includes("cd workbook\nnpm start") && copied.length > 40);
      assert.deepEqual(
        copied.filter((commands) => !runsInZsh(commands, cwd)),
        [],
      );
    }),
  );
}
