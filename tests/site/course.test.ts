import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { root } from "../../lib/kit/system/settings.ts";
import { contrast, readableAccent } from "../../site/generate/colour.ts";
import { readCourse } from "../../site/generate/course.ts";
import { readText } from "../../site/generate/site.ts";

const fixtures = join(import.meta.dirname, "fixtures");
const dir = mkdtempSync(join(tmpdir(), "workbook-course-"));
after(() => rmSync(dir, { recursive: true }));

function read(content: string | Buffer | object) {
  const file = join(dir, "course.json");
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  writeFileSync(file, isRaw ? content : JSON.stringify(content));
  return readCourse(file);
}

test("reads version 1", () => {
  assert.deepEqual(readCourse(join(fixtures, "course-v1.json")), {
    code: "CS 4410",
    title: "Agents & <Tools>",
    logo: join(fixtures, "logo.svg"),
    accent: "#ffff00",
    repository: "https://git.example.org/teach/agents",
  });
});

test("a missing file or setting takes the default, which names no repository", () => {
  assert.deepEqual(read({ title: " " }), readCourse(join(dir, "absent.json")));
  assert.equal(read({}).repository, "");
});

test("reads the file as Windows tools save it", () => {
  const text = '\uFEFF{\r\n"title": "Agents für alle"\r\n}\r\n';
  const utf16 = () => Buffer.from(text, "utf16le");
  const ansi = Buffer.from(text.slice(1), "latin1");
  for (const bytes of [Buffer.from(text), utf16(), utf16().swap16(), ansi]) {
    assert.equal(read(bytes).title, "Agents für alle");
    writeFileSync(join(dir, "page.md"), bytes);
    assert.equal(readText(join(dir, "page.md")), '{\n"title": "Agents für alle"\n}\n');
  }
  assert.throws(() => read("{\\rtf1\\ansi }"), /course.json is rich text/);
});

test("names what is wrong and what to do", () => {
  writeFileSync(join(dir, "logo.tiff"), "");
  writeFileSync(join(dir, "big.png"), Buffer.alloc(1_000_001));
  const cases: [string | object, RegExp][] = [
    ['{"title": "x",}', /cannot be read as JSON.*stray comma/],
    ["", /cannot be read as JSON/],
    ["[]", /does not hold an object/],
    [{ version: 2 }, /"version" is 2/],
    [{ colour: "#fff" }, /"colour" is not a setting. The settings are code, title, logo, accent/],
    [{ code: 4410 }, /"code" is not text/],
    [{ title: "x".repeat(81) }, /"title" is too long. Keep it to 80/],
    [{ accent: "red}</style>" }, /"accent" is .* hex colour/],
    [{ logo: "absent.png" }, /no such file/],
    [{ logo: "https://example.org/logo.png" }, /Put the picture in the course's folder/],
    [{ logo: "logo.tiff" }, /Use one of .svg/],
    [{ logo: "big.png" }, /over 1 MB/],
    [{ repository: "git@example.org:a/b.git" }, /https:\/\/ address/],
    [{ repository: "javascript:alert(1)" }, /https:\/\/ address/],
    [{ repository: "https://me:token@example.org/a" }, /no user name or token/],
  ];
  for (const [content, message] of cases) assert.throws(() => read(content), message);
});

test("contrast is WCAG's", () => {
  assert.equal(contrast("#000000", "#ffffff"), 21);
  assert.equal(contrast("#767676", "#ffffff").toFixed(2), "4.54");
});

test("any accent is readable on every surface of the style sheet, in both themes", () => {
  const css = readFileSync(join(root, "site/styles/tokens.css"), "utf8");
  const surfaces = [
    ...css.matchAll(/--(?:paper|card|well|on-accent): light-dark\((#\w+), (#\w+)\)/g),
  ];
  assert.equal(surfaces.length, 4);
  const colour = fc
    .integer({ min: 0, max: 0xffffff })
    .map((n) => `#${n.toString(16).padStart(6, "0")}`);
  const isReadable = (accent: string) =>
    surfaces.every(
      ([, light, dark]) =>
        contrast(readableAccent(accent, "light"), light) >= 4.5 &&
        contrast(readableAccent(accent, "dark"), dark) >= 4.5,
    );
  const examples = ["#000000", "#ffffff", "#ffff00", "#0000ff", "#777777"].map((c): [string] => [
    c,
  ]);
  fc.assert(fc.property(colour, isReadable), { seed: 1, numRuns: 200, examples });
  assert.equal(readableAccent("#2446e0", "light"), "#2446e0", "a readable accent is left alone");
});
