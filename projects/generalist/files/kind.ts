// What a file is, from its bytes. A name can lie, and a download may have none.
import { fileTypeFromBuffer } from "file-type";
import { decodeText, SAVE_AS_CSV } from "../../../lib/kit/system/decode.ts";
import { WorkbookError } from "../../../lib/kit/system/errors.ts";
import { findDialect } from "../../../lib/kit/tables/dialect.ts";

export type Kind =
  "spreadsheet" | "python" | "javascript" | "document" | "picture" | "sound" | "video";

/** `ending` is the one that the file should have had. */
export interface FileType {
  kind: Kind;
  ending: string;
}

const BY_ENDING: Record<string, Kind> = {
  xlsx: "spreadsheet",
  xlsm: "spreadsheet",
  xltx: "spreadsheet",
  pdf: "document",
  docx: "document",
};
const BY_FAMILY: Record<string, Kind> = { image: "picture", audio: "sound", video: "video" };
/** Recordings that ffmpeg reads and the file-type package does not know, by their first bytes. */
const OTHER_SOUNDS: Record<string, string> = {
  RF64: "wav",
  riff: "w64",
  caff: "caf",
  ".snd": "au",
};
const INSTEAD: Record<string, string> = {
  cfb: "It is in an old Office format, or has a password. Save it as XLSX or DOCX, with none.",
  ods: "Save it as XLSX or CSV.",
  rtf: "Save it as DOCX, PDF or plain text.",
  pptx: "Save it as a PDF.",
  zip: "Unpack it, and attach the files that it holds.",
  gz: "Unpack it first.",
};

export async function typeOf(bytes: Buffer, name: string): Promise<FileType> {
  if (bytes.length === 0) throw new WorkbookError(`${name} is empty.`, "Save or copy it again.");
  // Some servers send a blank line or a BOM before the file, and viewers do not mind.
  if (/^(\xef\xbb\xbf)?\s*%PDF-/.test(bytes.toString("latin1", 0, 1024)))
    return { kind: "document", ending: "pdf" };
  // A signature can be two letters long, and "BMI,age" is no bitmap. So text is ruled out first.
  const text = asText(bytes, name);
  if (text !== undefined) return typeOfText(text.slice(0, 200_000), name);
  const { ext, mime = "" } = (await fileTypeFromBuffer(bytes).catch(() => undefined)) ?? {};
  const ending = ext === "zip" && bytes.includes("xl/workbook.xml") ? "xlsx" : ext;
  const kind =
    BY_ENDING[ending ?? ""] ?? BY_FAMILY[mime.replace("application/ogg", "audio").split("/")[0]];
  if (kind && ending) return { kind, ending };
  const sound = OTHER_SOUNDS[bytes.toString("latin1", 0, 4)];
  if (sound && isBinary(bytes)) return { kind: "sound", ending: sound };
  // Text in an encoding that is not read has its own advice.
  if (!ending && !isBinary(bytes)) decodeText(bytes, name, SAVE_AS_CSV);
  throw new WorkbookError(
    `${name} is of a type that cannot be read (${ending ?? "unknown"}).`,
    INSTEAD[ending ?? ""] ?? "Attach a spreadsheet, document, script, picture, sound or video.",
  );
}

function isBinary(bytes: Buffer): boolean {
  const isWide = /^(fffe|feff)/.test(bytes.toString("hex", 0, 2));
  // Zeros are left to the decoder, since UTF-16 is full of them.
  return !isWide && bytes.subarray(0, 4096).some((byte) => byte > 0 && byte < 8);
}

function asText(bytes: Buffer, name: string): string | undefined {
  if (isBinary(bytes)) return undefined;
  try {
    return decodeText(bytes, name);
  } catch {
    return undefined;
  }
}

const PYTHON =
  /^(#!.*python|(from [\w.]+ )?import [\w., *]+$|\s*def \w+\(.*:$|class \w+.*:$|\s*print\(.*\)$|\s*(for \w.* in|while) .*:$)/m;
const JAVASCRIPT = /^\s*(#!.*node|(const|let|var) [\w$]+ =|function\*? [\w$]+\(|console\.log\()/m;

/** A title or a sentence, with which no script begins. Notes about code are not to be run. */
const STARTS_AS_PROSE = /^\s*\p{Lu}[^=(){};\n]*\n/u;

/** Text that is only read, though its lines may look like a script's or a table's. */
const ONLY_READ = new Set(
  `md markdown rst tex eml srt vtt pgn fen epd json jsonl jsonld ipynb xml yaml yml toml ini css sql
  c cpp cs go h java kt lua r rb rs sh swift`.split(/\s+/),
);

/** Text has no signature, so here a name that says what kind of text it is counts first. */
function typeOfText(text: string, name: string): FileType {
  const ending = /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? "";
  if (/^\s*(<!doctype html|<html)/i.test(text)) return { kind: "document", ending: "html" };
  if (/^\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*|<!doctype svg[^>]*>\s*)*<svg/i.test(text))
    return { kind: "picture", ending: "svg" };
  if (ending === "py") return { kind: "python", ending };
  if (/^[cm]?[jt]s$/.test(ending)) return { kind: "javascript", ending };
  if (/^[ct]sv$/.test(ending)) return { kind: "spreadsheet", ending };
  if (/^html?$/.test(ending)) return { kind: "document", ending };
  if (!ONLY_READ.has(ending)) {
    const lines = text
      .trim()
      .split("\n")
      .map((line) => line.trimEnd());
    const mayBeCode = !STARTS_AS_PROSE.test(text);
    if (mayBeCode && JAVASCRIPT.test(text)) return { kind: "javascript", ending: "js" };
    if (mayBeCode && PYTHON.test(lines.join("\n"))) return { kind: "python", ending: "py" };
    const { width, share } = findDialect(text);
    const isProse = lines.filter((line) => /\p{L}[.!?]$/u.test(line)).length * 2 >= lines.length;
    const isTable =
      width > 1 && share >= 0.7 && lines.length > 2 && !isProse && !/^\s*[[{]/.test(text);
    if (isTable) return { kind: "spreadsheet", ending: "csv" };
  }
  return { kind: "document", ending: "txt" };
}
