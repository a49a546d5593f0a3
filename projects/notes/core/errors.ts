// One vocabulary of failures. A command prints the code, and the API adds the HTTP status.
import type { z } from "zod";

export const STATUS = {
  bad_input: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  store_damaged: 500,
  internal: 500,
  subagent_failed: 502,
  busy: 503,
} as const;

export type ErrorCode = keyof typeof STATUS;

/** A failure whose message says what happened and what to do next. */
export class AppError extends Error {
  override name = "AppError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export interface Failure {
  status: "error";
  error: string;
  code: ErrorCode;
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export const success = <T>(data: T): { status: "ok"; data: T } => ({ status: "ok", data });

export const failure = (error: unknown): Failure => ({
  status: "error",
  error: messageOf(error),
  code: error instanceof AppError ? error.code : "internal",
});

/** The first thing that is wrong with a value, and where. */
export function firstProblem({ issues: [{ path, message }] }: z.ZodError): string {
  return path.length > 0 ? `${path.join(".")}: ${message}` : message;
}

/** The value as the schema describes it, or a `bad_input` error that names the field. */
export function parse<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? "This is required" : undefined),
  });
  if (result.success) return result.data;
  // The field's name is enough. A place in its list means nothing to someone who typed "a, b".
  const { path, message } = result.error.issues[0];
  throw new AppError(
    "bad_input",
    path.length > 0 ? `${String(path[0])}: ${message}.` : `${message}.`,
  );
}
