/** One line of at most `length` characters, cut between words where it can be. */
export function truncate(text: string, length: number): string {
  const letters = [...text.replace(/\s+/g, " ").trim()];
  if (letters.length <= length) return letters.join("");
  const space = letters.lastIndexOf(" ", length - 1);
  const kept = letters.slice(0, space > length / 2 ? space : length - 1).join("");
  return `${kept.replace(/[,;:.]$/, "")}…`;
}
