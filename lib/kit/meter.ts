/** A size as people say it: "523 MB", "3.4 GB". */
export function formatBytes(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`;
  if (bytes >= 999.5e3) return `${Math.round(bytes / 1e6)} MB`;
  return `${Math.ceil(bytes / 1e3)} kB`;
}

export interface Meter {
  update(bytes: number, total?: number): void;
  end(): void;
}

/** Shows a transfer on stderr: one live line in a terminal, a line every few seconds in a log. */
export function meter(label: string): Meter {
  const live = process.stderr.isTTY;
  let shownAt = Date.now();
  let shown = false;
  return {
    update(bytes, total) {
      if (Date.now() - shownAt < (live ? 250 : 5000)) return;
      [shownAt, shown] = [Date.now(), true];
      const share = total
        ? ` of ${formatBytes(total)} (${Math.floor((100 * bytes) / total)}%)`
        : "";
      const line = `  ${label}: ${formatBytes(bytes)}${share}`;
      process.stderr.write(
        live ? `\r\x1b[K${line.slice(0, process.stderr.columns || 80)}` : `${line}\n`,
      );
    },
    end() {
      if (live && shown) process.stderr.write("\r\x1b[K");
    },
  };
}
