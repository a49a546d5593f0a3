import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mergeFile } from "../../../scripts/course/merge-file.ts";
import { mergeNotebook } from "../../../scripts/course/merge-notebook.ts";

const cell = (id, source, workbook?) => ({ id, cell_type: "code", metadata: { workbook }, source });
const notebook = (...cells) => ({ cells, metadata: {} });
const code = ({ cells }) => cells.filter((it) => it.cell_type === "code").map((it) => it.source);

test("edits to different cells combine, and the learner's own cells keep their place", () => {
  const base = notebook(cell("a", "a"), cell("b", "b"), cell("c", "c"), cell("d", "d"));
  const mine = notebook(cell("a", "a"), cell("b", "my b"), cell("c", "c"), cell("x", "mine"));
  const theirs = notebook(cell("a", "new a"), cell("b", "b"), cell("n", "new"), cell("d", "d"));
  const merged = mergeNotebook(base, mine, theirs);
  assert.deepEqual([code(merged.notebook), merged.clashes], [["new a", "my b", "mine", "new"], 0]);
});

test("a rewritten exercise keeps both versions, with the learner's last", () => {
  const version = (id, source) => notebook(cell(id, source, { exercise: "01-a" }));
  const merged = mergeNotebook(
    version("a", "todo"),
    version(undefined, "42"),
    version("b", "TODO"),
  );
  assert.deepEqual([code(merged.notebook), merged.clashes], [["TODO", "42"], 1]);
  assert.match(merged.notebook.cells[1].source[0], /The course changed a cell/);
});

test("whatever both sides do, nothing new is lost, ids differ, and a second merge adds nothing", () => {
  const base = notebook(...[..."abcde"].map((id) => cell(id, id)));
  const edits = (who) =>
    fc
      .array(fc.constantFrom("keep", "edit", "delete", "insert", "new id"), {
        minLength: 5,
        maxLength: 5,
      })
      .map((actions) =>
        base.cells.flatMap((old, i) => {
          const fresh = cell(`${who}${i}`, `${who} ${i}`);
          return {
            keep: [old],
            edit: [{ ...fresh, id: old.id }],
            delete: [],
            insert: [fresh, old],
            "new id": [{ ...old, id: fresh.id }],
          }[actions[i]];
        }),
      )
      .chain((cells) =>
        fc.oneof(fc.constant(cells), fc.shuffledSubarray(cells, { minLength: cells.length })),
      )
      .map((cells) => notebook(...cells));
  const property = fc.property(edits("mine"), edits("theirs"), (mine, theirs) => {
    const merged = mergeNotebook(base, mine, theirs).notebook;
    for (const source of [...code(mine), ...code(theirs)].filter((it) => it.length > 1)) {
      assert.equal(code(merged).filter((it) => it === source).length, 1, source);
    }
    assert.equal(new Set(merged.cells.map(({ id }) => id)).size, merged.cells.length);
    assert.deepEqual(
      code(mergeNotebook(base, merged, theirs).notebook).sort(),
      code(merged).sort(),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("other files merge by lines, and stay the learner's where that fails", () => {
  const merge = (path, ...texts) => mergeFile(path, ...texts.map((it) => it && Buffer.from(it)));
  assert.equal(
    String(merge("a.ts", "1\n2\n3\n", "me\r\n2\r\n3\r\n", "1\n2\nnew\n").content),
    "me\n2\nnew\n",
  );
  assert.equal(merge("a.ts", "1\n", "1\r\n", "new\n").action, "updated");
  assert.equal(merge("a.ts", "1\n", "me\n", "new\n").action, "kept");
  assert.equal(merge("a.ts", "1\n", "me\n", undefined).action, "kept");
  assert.equal(merge("a.ts", undefined, "me\n", "new\n").action, "kept");
  assert.equal(merge("a.ipynb", '{"cells":[]}', '{"cel', '{"cells": []}').action, "kept");
});
