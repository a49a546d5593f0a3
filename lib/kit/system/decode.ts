// Bytes to text, for files as editors and spreadsheets really save them. jschardet names the
// encoding and iconv-lite reads it. Both load on first use, since most files are plain UTF-8.
import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { WorkbookError } from "./errors.ts";

const require = createRequire(import.meta.url);
const jschardet = (): typeof import("jschardet") => require("jschardet");
const iconv = (): typeof import("iconv-lite") => require("iconv-lite");

const WESTERN = "windows-1252";
const UNICODE = `${WESTERN} utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be`.split(" ");
const CODE_PAGES = `${WESTERN} windows-1250 windows-1251 windows-1253 windows-1254 windows-1255
  windows-1256 cp874 mac-roman cp932 euc-jis-2004 gb18030 big5hkscs cp949`.split(/\s+/);

const NOT_TEXT = [
  ["504b0304", "a zip file, such as an Excel, Numbers or Word document"],
  ["d0cf11e0", "an old Excel or Word document"],
  ["255044462d", "a PDF"],
  ["7b5c727466", "rich text (RTF), as TextEdit and WordPad save it"],
  ["1f8b", "a gzip archive"],
];

/** What a wrong reading leaves: a lost byte, a word made of accents, or a sign inside a word. */
const GARBLED = /\ufffd|[À-ÿ]{5}|[a-z][ŽŠŸ‡ˆ‰ƒ]|[a-z][¹³¿ÕÐ][a-z]/;
const UTF8_LETTER = /[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]|\xef\xbb\xbf/;

export const SAVE_AS_CSV = 'Save it again as UTF-8 text (in Excel: Save As, "CSV UTF-8").';
const SAVE_AS_UTF8 = "Save it again as plain text, in UTF-8.";

/** A file's text, or an error that names it. The text has no BOM, and \n ends its lines. */
export function decodeText(bytes: Buffer, name: string, fix = SAVE_AS_UTF8, label = ""): string {
  const start = bytes.toString("hex", 0, 8);
  const format = NOT_TEXT.find(([magic]) => start.startsWith(magic))?.[1];
  if (format) throw new WorkbookError(`${name} is ${format}, not plain text.`, fix);

  const encoding = encodingOf(bytes, label);
  const padded = decodeAs(bytes, encoding);
  // Some exporters pad the end with zeros or Ctrl-Z.
  let end = padded.length;
  while (["\0", "\x1a"].includes(padded[end - 1])) end--;
  const text = padded.slice(0, end);
  if (text.includes("\0")) throw new WorkbookError(`${name} is not plain text.`, fix);
  const problem = !encoding.startsWith("utf") && encoding !== label && doubt(bytes, text, encoding);
  if (problem) throw new WorkbookError(`${name} ${problem}`, fix);
  return text
    .replaceAll("\ufeff", "")
    .replace(/\r+\n|\r/g, "\n")
    .normalize("NFC");
}

/** The best reading of any bytes, with nothing checked or changed but a leading BOM. */
export const decodeBytes = (bytes: Buffer, label = ""): string =>
  decodeAs(bytes, encodingOf(bytes, label));

const decodeAs = (bytes: Buffer, encoding: string): string =>
  encoding === "utf-8" ? new TextDecoder().decode(bytes) : iconv().decode(bytes, encoding);

/** `label` is what a header or a tag says. Valid UTF-8 wins over it: labels are wrong more often. */
function encodingOf(bytes: Buffer, label: string): string {
  const unpadded = bytes.subarray(0, bytes.findLastIndex(Boolean) + 1);
  const hasZeros = unpadded.includes(0);
  if (!hasZeros && isUtf8(bytes)) return "utf-8";
  // The detector looks for letters, so it misses UTF-16 that is very short or all figures.
  if (/^(\0|[^\0]\0)[^\0](\0|$)/.test(bytes.toString("latin1", 0, 5))) return "utf-16";
  const wide = jschardet().detect(hasZeros ? bytes : unpadded, { detectEncodings: UNICODE });
  // iconv-lite finds the byte order.
  if (wide.encoding?.match(/^utf/i)) return wide.encoding.toLowerCase().slice(0, 6);
  if (isUtf8(bytes)) return "utf-8";
  // These labels are given by default, to any file.
  if (iconv().encodingExists(label) && !/^(utf|iso-8859-1$|latin1|(us-)?ascii)/i.test(label)) {
    return label;
  }
  const sample = wordsOutsideAscii(bytes).join("\n");
  // A few accents fit many code pages, so "Niño" stays Western unless another is clearly ahead.
  if (new Set(sample.match(/[\x80-\xff]/g)).size < 3) return WESTERN;
  const options = { detectEncodings: CODE_PAGES, minimumThreshold: 0 };
  const ranked = jschardet().detectAll(sample, options);
  const western = ranked.find(({ encoding }) => encoding?.toLowerCase() === WESTERN);
  const isClear = ranked[0].confidence >= 0.03 + 2 * (western?.confidence ?? 0);
  return (isClear && ranked[0].encoding?.toLowerCase()) || WESTERN;
}

/** The detector scores only a file's first 16 kB, where plain English would outweigh these. */
function wordsOutsideAscii(bytes: Buffer): string[] {
  const words = new Set<string>();
  for (const [word] of bytes.toString("latin1").matchAll(/[A-Za-z]{0,20}[\x80-\xff][\d@-\xff]*/g)) {
    if (words.add(word).size === 2000) break;
  }
  return [...words];
}

/** Why a reading in an old encoding cannot be trusted, if it cannot. */
function doubt(bytes: Buffer, text: string, encoding: string): string | undefined {
  const isValid = (raw: string) => isUtf8(Buffer.from(raw, "latin1"));
  const raw = bytes.toString("latin1");
  const words = wordsOutsideAscii(bytes);
  const isMostlyUtf8 = words.filter(isValid).length * 2 > words.length;
  if (isMostlyUtf8 || (encoding === WESTERN && UTF8_LETTER.test(raw))) {
    const line = raw.split("\n").findIndex((one) => !isValid(one)) + 1;
    return `mixes UTF-8 with another encoding, first on line ${line}. Retype the accented letters there.`;
  }
  if (encoding === WESTERN ? GARBLED.test(text) : text.includes("\ufffd")) {
    return "is in an encoding other than UTF-8, and it is not clear which.";
  }
}
