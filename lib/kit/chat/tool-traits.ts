// How a tool describes itself to an agent, so that no agent needs to know a tool by name.

/**
 * What a tool with an artifact returns. It has the type of the text alone, because LangChain gives
 * `invoke` this type, and `invoke({ query })` gives only the text.
 */
export const withFindings = (text: string, findings: Findings): string =>
  [text, findings] as unknown as string;

/** The `artifact` of a tool with `responseFormat: "content_and_artifact"`: its result as data. */
export interface Findings {
  /** What it found or made, best first: codes, file names, a number. Empty means nothing. */
  found: string[];
  /** How many things match in all, where that can be more than `found` holds. */
  total?: number;
  /** The result in words for the user, where a model could only make it worse. */
  answer?: string;
  /** The paths of the pictures among the findings. */
  pictures?: string[];
}
