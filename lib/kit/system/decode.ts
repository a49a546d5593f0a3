// Bytes to text, for files as editors and spreadsheets really save them.
import { isUtf8 } from "node:buffer";
import iconv from "iconv-lite";
import { WorkbookError } from "./errors.ts";

const BYTE_ORDER_MARKS = [
  ["fffe0000", "utf-32le"],
  ["0000feff", "utf-32be"],
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
];

const NOT_TEXT = [
  ["504b0304", "a zip file, such as an Excel, Numbers or Word document"],
  ["d0cf11e0", "an old Excel or Word document"],
  ["255044462d", "a PDF"],
  ["7b5c727466", "rich text (RTF), as TextEdit and WordPad save it"],
  ["1f8b", "a gzip archive"],
];

export const SAVE_AS_CSV = 'Save it again as UTF-8 text (in Excel: Save As, "CSV UTF-8").';
const SAVE_AS_UTF8 = "Save it again as plain text, in UTF-8.";

/** Reads UTF-8, UTF-16, UTF-32 or Windows-1252. The text has no BOM, and \n ends its lines. */
export function decodeText(bytes: Buffer, name: string, fix = SAVE_AS_UTF8): string {
  const start = bytes.subarray(0, 8).toString("hex");
  const format = NOT_TEXT.find(([magic]) => start.startsWith(magic))?.[1];
  if (format) throw new WorkbookError(`${name} is ${format}, not plain text.`, fix);

  const wide = BYTE_ORDER_MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? bareUtf16(bytes);
  const text = wide ? iconv.decode(bytes, wide) : decodeNarrow(bytes, name, fix);
  // Some exporters pad the end with zeros or Ctrl-Z.
  let end = text.length;
  while (["\0", "\x1a"].includes(text[end - 1])) end--;
  if (text.slice(0, end).includes("\0")) {
    throw new WorkbookError(`${name} is not plain text.`, fix);
  }
  return text
    .slice(0, end)
    .replaceAll("\ufeff", "")
    .replace(/\r+\n|\r/g, "\n")
    .normalize("NFC");
}

/** Without a mark, UTF-16 shows as a zero beside each Latin letter, always on the same side. */
function bareUtf16(bytes: Buffer): string | undefined {
  const sample = bytes.subarray(0, 200);
  const zeros = [0, 0];
  sample.forEach((byte, i) => (zeros[i % 2] += Number(byte === 0)));
  if (Math.abs(zeros[0] - zeros[1]) <= sample.length / 8) return undefined;
  return zeros[1] > zeros[0] ? "utf-16le" : "utf-16be";
}

const UTF8_SEQUENCE = /[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]|\xef\xbb\xbf/;

/**
 * Windows-1252 gives a letter for nearly any byte, so it never fails. Other old encodings show as
 * unassigned bytes, whole words of accents (Cyrillic, Chinese) or a stray sign in a word (Mac).
 */
const NOT_WINDOWS_1252 = /\ufffd|[À-ÿ]{5}|[a-z][ŽŠŸ‡ˆ‰ƒ]|[a-z][¹³¿ÕÐ][a-z]/;

function decodeNarrow(bytes: Buffer, name: string, fix: string): string {
  if (isUtf8(bytes)) return bytes.toString("utf8");
  const raw = bytes.toString("latin1");
  if (UTF8_SEQUENCE.test(raw)) {
    const line = raw.split("\n").findIndex((one) => !isUtf8(Buffer.from(one, "latin1"))) + 1;
    throw new WorkbookError(
      `${name} mixes UTF-8 with another encoding, first on line ${line}.`,
      `Retype the accented letters there. ${fix}`,
    );
  }
  const text = iconv.decode(bytes, "windows-1252");
  if (NOT_WINDOWS_1252.test(text)) {
    const problem = `${name} is in an encoding other than UTF-8, UTF-16 or Windows-1252.`;
    throw new WorkbookError(problem, fix);
  }
  return text;
}
