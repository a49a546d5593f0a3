// A browser may forbid storage or be full. The page then works on, and forgets when it closes.

export function recall(key: string): string | null {
  try {
    return localStorage.getItem(`workbook-${key}`);
  } catch {
    return null;
  }
}

/** False if it could not be stored. */
export function remember(key: string, value: string): boolean {
  try {
    localStorage.setItem(`workbook-${key}`, value);
    return true;
  } catch {
    return false;
  }
}
