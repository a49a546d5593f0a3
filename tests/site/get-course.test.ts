import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { git } from "../../scripts/course/git.ts";
import { readCourse } from "../../site/generate/course.ts";
import { publishedFiles } from "../../site/pages/get-course.ts";
import { tempFolder } from "../scripts/setup/sandbox.ts";

function write(dir: string, paths: string[]): void {
  for (const path of paths) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), '{"files": ["notebooks", "data"]}');
  }
}

test("the download holds the course, and nothing personal or untracked", (t) => {
  const dir = tempFolder(t);
  const course = ["data/café.csv", "notebooks/01-chat.ipynb", "package.json"];
  const personal = [".env", "data/.env", "workspace/a.txt", "notebooks/01-chat.mine-1.ipynb"];
  const warnings: string[] = [];
  const published = () => [...publishedFiles(dir, (text) => warnings.push(text)).keys()].sort();
  write(dir, [...course, ...personal]);
  assert.deepEqual(published(), course);
  git(dir, "init");
  git(dir, "add", ".");
  write(dir, ["data/marks.csv", "notebooks/02-new.ipynb"]);
  assert.deepEqual(published(), course);
  assert.match(warnings.join(), /^workbook.zip lacks notebooks\/02-new.ipynb[^,]*$/);
});

test("an empty repository setting takes the git remote, without its credentials", (t) => {
  const dir = tempFolder(t);
  const file = join(dir, "course.json");
  const web = "https://git.example.org/teach/agents";
  git(dir, "init");
  assert.equal(readCourse(file).repository, "");
  for (const [remote, address] of [
    [`${web}.git`, web],
    ["https://kim:secret@git.example.org/teach/agents/?token=secret", web],
    ["git@git.example.org:teach/agents.git", web],
    ["ssh://git@git.example.org:2222/teach/agents.git", web],
    ["git@work:teach/agents.git", ""],
    ["https://127.0.0.1/agents.git", ""],
    ["/home/kim/agents", ""],
    ["C:\\courses\\agents", ""],
  ]) {
    git(dir, "config", "remote.origin.url", remote);
    assert.equal(readCourse(file).repository, address, remote);
  }
  git(dir, "config", "remote.origin.url", web);
  writeFileSync(file, '{"repository": "https://example.org/own"}');
  assert.equal(readCourse(file).repository, "https://example.org/own");
});
