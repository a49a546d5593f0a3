import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import iconv from "iconv-lite";
import { decodeText } from "../../../../lib/kit/system/decode.ts";

const read = (bytes) => decodeText(Buffer.from(bytes), "a.txt");
const survives = (text, encoding, options?) =>
  assert.equal(read(iconv.encode(text, encoding, options)), text, encoding);

test("a word or two in Windows-1252 is not taken for another code page", () => {
  const words = "é|Zoë|£5|€|naïve|Niño|it’s|“hi”|© 2024|déjà vu|½ cup|ÄÖÜ|Þór|Größe|a – b|ação";
  for (const word of words.split("|")) {
    for (const text of [word, `DIR=C:\\${word}\\x\n`]) survives(text, "windows-1252");
  }
});

test("Unicode is read at any length, with or without its mark", () => {
  for (const text of ["Hi", "A=1\n", '"1","2"\n"3","4"\n', "Café", "name,age\n山田,30\n"]) {
    for (const encoding of ["utf-8", "utf-16le", "utf-16be"]) survives(text, encoding);
    for (const encoding of ["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"]) {
      survives(text, encoding, { addBOM: true });
    }
  }
});

for (const [encoding, text] of [
  ["shift_jis", "名前,年齢,住所\n山田,30,東京\n佐藤,41,名古屋\n"],
  ["euc-jp", "図書館は月曜日に休館します。"],
  ["gbk", "图书馆星期一闭馆。"],
  ["big5", "圖書館星期一休館。"],
  ["cp949", "도서관은 월요일에 쉽니다."],
  ["windows-1250", "Knihovna je v pondělí zavřená."],
  ["windows-1251", "code,title,description\nA1,Физика,An introduction"],
  ["windows-1253", "Η βιβλιοθήκη είναι κλειστή."],
  ["windows-1255", "הספרייה סגורה ביום שני"],
  ["windows-1256", "المكتبة مغلقة يوم الاثنين"],
  ["cp874", "ห้องสมุดปิดวันจันทร์"],
]) {
  test(`reads ${encoding}, also after much plain English`, () => {
    survives(text, encoding);
    survives("Plain English.\n".repeat(20_000) + text, encoding);
  });
}

test("zeros at the end are padding", () => {
  for (const encoding of ["utf-8", "utf-16le", "windows-1252"]) {
    const bytes = Buffer.concat([iconv.encode("Café au lait", encoding), Buffer.alloc(8)]);
    assert.equal(read(bytes), "Café au lait", encoding);
  }
});

test("what cannot be read with confidence is refused, with the cause", () => {
  const stray = Buffer.from("\ncaf\xe9", "latin1");
  for (const text of ["Zoë", "図書館は 月曜日に 休館します。"]) {
    assert.throws(() => read(Buffer.concat([Buffer.from(text), stray])), /mixes UTF-8.*line 2/);
  }
  assert.throws(() => read(iconv.encode("Café", "macroman")), /not clear which/);
});

test("any bytes give a text or a message, and print nothing", (t) => {
  const warn = t.mock.method(console, "warn");
  const property = fc.property(fc.uint8Array({ maxLength: 40 }), (bytes) => {
    try {
      assert.doesNotMatch(read(bytes), /[\0\r]/);
    } catch (error) {
      assert.equal((error as Error).name, "WorkbookError", String(error));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  assert.equal(warn.mock.callCount(), 0);
});
