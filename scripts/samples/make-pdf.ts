// The least that makes a PDF, for tests and benchmarks that need to control what is drawn where.

/** Text in 10-point Helvetica, in points from the top left corner of an A4 page. */
export type Placed = [x: number, y: number, text: string];

/** A page's texts in the order in which they are drawn, or a picture that fills the page. */
export type Sheet = Placed[] | "scan";

const SCAN = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q";

const draw = ([x, y, text]: Placed): string =>
  `BT /F 10 Tf ${x} ${842 - y} Td (${text.replace(/[\\()]/g, "\\$&")}) Tj ET`;

export function makePdf(sheets: Sheet[]): Buffer {
  const kids = sheets.map((_, i) => `${4 + 2 * i} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${sheets.length} /MediaBox [0 0 595 842] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...sheets.flatMap((sheet, i) => {
      const content = sheet === "scan" ? SCAN : sheet.map(draw).join("\n");
      return [
        `<< /Type /Page /Parent 2 0 R /Contents ${5 + 2 * i} 0 R /Resources << /Font << /F 3 0 R >> >> >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [i, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}`;
  return Buffer.from(`${file}${table}${trailer}\n%%EOF\n`, "latin1");
}
