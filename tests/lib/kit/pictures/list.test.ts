import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { listPictures } from "../../../../lib/kit/pictures/list.ts";
import { folderWith } from "./support.ts";

const holding = (...names: string[]) => folderWith(Object.fromEntries(names.map((n) => [n, "x"])));
const ids = (folder: string) => listPictures(folder).files.map(({ id }) => id);
const skip = process.platform === "win32" && "links to files need an administrator";

test("finds pictures in subfolders, in any letter case, and nothing else", () => {
  const pictures = [
    "2024/été à Nîmes/IMG_1.JPG",
    "a.jpe",
    "a.jpeg",
    "b.Png",
    "c.WEBP",
    "d.jpg/e.jpg",
  ];
  const others = ["notes.txt", "jpg", "._a.jpeg", ".hidden.jpg", ".thumbs/a.jpg", "@eaDir/a.jpg"];
  assert.deepEqual(ids(holding(...others, ...pictures)), pictures);
});

test("lists formats that it cannot read, so that they get named", () => {
  assert.deepEqual(ids(holding("a.HEIC", "b.bmp", "c.NEF")), ["a.HEIC", "b.bmp", "c.NEF"]);
});

test("follows links once, and never in a circle or upwards", { skip }, () => {
  const outer = holding("private.jpg", "photos/z/cat.jpg");
  const folder = join(outer, "photos");
  const elsewhere = holding("dog.jpg");
  symlinkSync(folder, join(folder, "z", "loop"));
  symlinkSync(outer, join(folder, "up"));
  symlinkSync(join(folder, "z"), join(folder, "alias"));
  symlinkSync(elsewhere, join(folder, "drive"));
  symlinkSync(elsewhere, join(elsewhere, "again"));
  symlinkSync(join(elsewhere, "dog.jpg"), join(folder, "linked.jpg"));
  assert.deepEqual(ids(folder), ["linked.jpg", "z/cat.jpg", "drive/dog.jpg"]);
});

test("a link to nothing, or to itself, is a fault by name", { skip }, () => {
  const folder = holding("a.jpg");
  symlinkSync(join(folder, "nowhere"), join(folder, "gone.jpg"));
  symlinkSync(join(folder, "self.jpg"), join(folder, "self.jpg"));
  assert.deepEqual([...listPictures(folder).faults.keys()], ["gone.jpg", "self.jpg"]);
});

test("a missing folder, a file, an empty folder and an overfull one are explained", () => {
  const folder = holding("notes.txt", ".a.jpg");
  assert.throws(() => ids(join(folder, "typo")), /typo does not exist\. Set IMAGES_DIR/);
  assert.throws(() => ids(join(folder, "notes.txt")), /is a file, not a folder/);
  assert.throws(() => ids(folder), /There are no pictures in .*JPEG, PNG or WebP/);
  assert.equal(listPictures(holding("a.jpg", "b.jpg"), 2).files.length, 2);
  assert.throws(() => listPictures(holding("a.jpg", "b.jpg"), 1), /more than 1 .*subfolders/);
});
