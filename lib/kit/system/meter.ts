/** A size as people say it: "523 MB", "3.4 GB". */
export function formatBytes(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`;
  if (bytes >= 999.5e3) return `${Math.round(bytes / 1e6)} MB`;
  return `${Math.ceil(bytes / 1e3)} kB`;
}

/** Progress on stderr: one live line in a terminal, a line every few seconds in a log. */
export function statusLine(): { show(text: string): void; end(): void } {
  const { isTTY, columns } = process.stderr;
  let shownAt = Date.now();
  let shown = false;
  return {
    show(text) {
      if (Date.now() - shownAt < (isTTY ? 200 : 5000)) return;
      [shownAt, shown] = [Date.now(), true];
      const line = `  ${text}`.slice(0, (columns || 120) - 1);
      process.stderr.write(isTTY ? `\r\x1b[K${line}` : `${line}\n`);
    },
    end() {
      if (isTTY && shown) process.stderr.write("\r\x1b[K");
    },
  };
}

/** Shows how far a transfer has come. */
export function meter(label: string): { update(bytes: number, total?: number): void; end(): void } {
  const { show, end } = statusLine();
  const update = (bytes: number, total?: number) => {
    const share = total ? ` of ${formatBytes(total)} (${Math.floor((100 * bytes) / total)}%)` : "";
    show(`${formatBytes(bytes)}${share}, ${label}`);
  };
  return { update, end };
}
