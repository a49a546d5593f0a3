// The models that this process has used, which the lesson runner saves beside a lesson's outputs.

export type ModelJob = "chat" | "embed" | "clip" | "speech" | "vision";

/** The runner reads this global from a cell, so that it need not import anything there. */
export const MODELS_USED = "workbook.models";

export function modelsUsed(): Partial<Record<ModelJob, string>> {
  const shared = globalThis as Record<symbol, Partial<Record<ModelJob, string>>>;
  return (shared[Symbol.for(MODELS_USED)] ??= {});
}

export function noteModel(job: ModelJob, name: string): void {
  modelsUsed()[job] = name;
}
