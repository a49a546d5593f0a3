// Which names a model may give a file. The rules are the same on every system, so that a
// workspace can be copied from one to another.
import { WorkbookError } from "./errors.ts";

const MAX_NAME_BYTES = 200;
const MAX_FOLDERS = 4;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)/i;
// Control characters, halves of characters, and the marks that reverse how a name is shown.
const INVISIBLE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/u;

/** Splits a name such as "notes/today.md" into parts that cannot lead out of a folder. */
export function safeParts(filename: string): string[] {
  const path = filename.trim().replace(/^(\.\/)?(workspace\/files\/)?/, "");
  const parts = path.normalize("NFC").split("/");
  if (/^([/\\]|~[/\\]|[a-z]:)/i.test(path) || path.split(/[/\\]/).includes("..")) {
    refuse("leads outside workspace/files");
  }
  if (parts.length > MAX_FOLDERS + 1) refuse(`has more than ${MAX_FOLDERS} folders`);
  parts.forEach(checkPart);
  return parts;
}

function checkPart(part: string): void {
  const forbidden = /[\\<>:"|?*]/.exec(part)?.[0];
  if (part === "") refuse("is empty, or has an empty part");
  if (Buffer.byteLength(part) > MAX_NAME_BYTES) refuse(`is longer than ${MAX_NAME_BYTES} bytes`);
  if (forbidden) refuse(`contains the character ${forbidden}`);
  if (INVISIBLE.test(part)) refuse("contains an invisible character");
  if (/^[. ]|[. ]$/.test(part)) refuse("starts or ends with a dot or a space");
  if (WINDOWS_DEVICE.test(part)) refuse("is reserved for a device on Windows");
}

function refuse(reason: string): never {
  throw new WorkbookError(
    `Nothing was saved: that file name ${reason}.`,
    "Use a plain name with an ending such as .txt.",
  );
}

const FILE_NAME =
  /["“'‘`]([^"”'’`\n]{1,80}\.[a-z][a-z0-9]{1,4})["”'’`]|([\p{L}\p{N}_.~:/\\-]{1,120}\.(?:txt|md|csv|tsv|json|log|html|ts|js|py|ya?ml|xml|ini|text))\b/giu;

/** The file names in a text, in order. A name with spaces counts when it is in quotes. */
export function fileNamesIn(text: string): string[] {
  return [...new Set([...text.matchAll(FILE_NAME)].map((match) => match[1] ?? match[2]))];
}
