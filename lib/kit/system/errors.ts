/** A failure that the learner can fix. Commands print it without a stack trace. */
export class WorkbookError extends Error {
  override name = "WorkbookError";

  constructor(
    readonly problem: string,
    readonly fix: string,
    options?: ErrorOptions,
  ) {
    super(`${problem} ${fix}`, options);
  }
}

/** A full disk, or a place that may not be written to, with its fix. Undefined for other errors. */
export function diskError(cause: unknown, shownPath?: string): WorkbookError | undefined {
  const { code, syscall = "", path } = (cause ?? {}) as NodeJS.ErrnoException;
  const place = shownPath ?? path ?? "A file";
  const refused = (why: string, fix: string) =>
    new WorkbookError(`${place} cannot be written to: ${why} (${code}).`, fix, { cause });
  const move = "If that is in the workspace, set WORKSPACE_DIR to a folder of your own.";
  // ENOSPC also stands for "too many files are watched".
  if ((code === "ENOSPC" && syscall !== "watch") || code === "EDQUOT") {
    return refused("the disk is full", "Free some space, and try again.");
  }
  if (code === "EROFS") return refused("the disk is read-only", move);
  // This is what a recursive mkdir says on a read-only disk.
  if (code === "ENOENT" && syscall === "mkdir") {
    return refused("its folder is read-only or missing", move);
  }
  if (code !== "EACCES" && code !== "EPERM") return undefined;
  if (!/^(open|mkdir|mkdtemp|rename|unlink)$/.test(syscall)) return undefined;
  const problem = `You have no permission for ${place} (${code}).`;
  return new WorkbookError(problem, `Check who owns it, and whether it is read-only. ${move}`, {
    cause,
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? (diskError(error) ?? error).message : String(error);
}

/** Node's code for a failed system call, such as "ENOENT". */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
