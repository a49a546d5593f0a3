/** A page, or the whole text of a file that has no pages. A page with no text has "". */
export interface Page {
  text: string;
  /** Counted from 1 as a PDF viewer does, whatever number is printed on it. */
  page?: number;
  pages?: number;
  /** For a page that is mostly a picture: whether OCR read words in it. */
  scan?: "read" | "unread";
  /** Why OCR could not be tried. */
  ocrFault?: string;
}
