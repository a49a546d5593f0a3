// Opens a PDF in PDFium, the reader in Chrome, and hides the pointers of its C interface.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { init, type WrappedPdfiumModule } from "@embedpdf/pdfium";
import { WorkbookError } from "../../system/errors.ts";

export interface Pdf {
  api: WrappedPdfiumModule;
  document: number;
  form: number;
  /** Has `fill` write to an address, and gives the first numbers that it wrote there. */
  floats(count: number, fill: (address: number) => unknown): number[];
  doubles(count: number, fill: (address: number) => unknown): number[];
  integers(count: number, fill: (address: number) => unknown): number[];
  /** The same for a text. `fill` returns how many bytes it needs. */
  text(fill: (address: number, size: number) => number, encoding?: "utf16le" | "utf8"): string;
  bytes(address: number, length: number): Uint8Array;
}

const PASSWORD_ERRORS = [4, 5];

let compiled: Promise<WebAssembly.Module> | undefined;

/** An instance for each file, since WebAssembly gives memory back only when its instance goes. */
async function startPdfium(): Promise<WrappedPdfiumModule> {
  const path = createRequire(import.meta.url).resolve("@embedpdf/pdfium/pdfium.wasm");
  const program = await (compiled ??= readFile(path).then((bytes) => WebAssembly.compile(bytes)));
  const api = await init({
    instantiateWasm: (imports: WebAssembly.Imports, use: (one: WebAssembly.Instance) => void) =>
      use(new WebAssembly.Instance(program, imports)),
    print() {},
    printErr() {},
  });
  api.PDFiumExt_Init();
  return api;
}

export async function openPdf(file: Buffer, name: string): Promise<Pdf> {
  const api = await startPdfium();
  const { malloc, free } = api.pdfium.wasmExports;
  // These arrays are replaced whenever the memory grows.
  const heap = api.pdfium as unknown as {
    HEAPU8: Uint8Array;
    HEAP32: Int32Array;
    HEAPF32: Float32Array;
    HEAPF64: Float64Array;
  };
  const start = malloc(file.length);
  heap.HEAPU8.set(file, start);
  const document = api.FPDF_LoadMemDocument(start, file.length, "");
  if (!document && PASSWORD_ERRORS.includes(api.FPDF_GetLastError())) {
    const fix = "Open it with its password, and save or print a copy that has none.";
    throw new WorkbookError(`${name} is encrypted.`, fix);
  }
  if (!document) {
    throw new WorkbookError(`${name} is a damaged PDF.`, "Download or export it again.");
  }

  const scratch = malloc(64);
  const numbers =
    (kind: "HEAP32" | "HEAPF32" | "HEAPF64"): Pdf["floats"] =>
    (count, fill) => {
      heap.HEAPU8.fill(0, scratch, scratch + 64);
      fill(scratch);
      const values: number[] = [];
      const first = scratch / heap[kind].BYTES_PER_ELEMENT;
      for (let i = 0; i < count; i++) values.push(heap[kind][first + i]);
      return values;
    };
  const bytes: Pdf["bytes"] = (address, length) => heap.HEAPU8.slice(address, address + length);
  return {
    api,
    document,
    form: api.PDFiumExt_InitFormFillEnvironment(document, api.PDFiumExt_OpenFormFillInfo()),
    floats: numbers("HEAPF32"),
    doubles: numbers("HEAPF64"),
    integers: numbers("HEAP32"),
    bytes,
    text(fill, encoding = "utf16le") {
      const size = fill(0, 0);
      const address = malloc(size);
      fill(address, size);
      const text = Buffer.from(bytes(address, size)).toString(encoding);
      free(address);
      return text.replace(/\0$/, "");
    },
  };
}
