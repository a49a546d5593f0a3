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
  /** Texts that may hold the answer. The agent has the model read them, and cites the right one. */
  sources?: Source[];
  /** What the sources are to answer, if that is not the user's whole message. */
  question?: string;
  /** Where it looked, such as "in the documents". */
  place?: string;
}

export interface Source {
  /** Such as [handbook.pdf p.3] or [https://example.org/page]. */
  citation: string;
  text: string;
}

export type Arguments = Record<string, unknown>;

/** A request and the call that serves it. A small model learns more from these than from rules. */
export interface ToolExample {
  question: string;
  /** The call's arguments, or a list of them for several calls. */
  with: Arguments | Arguments[];
  /** A second tool that the request needs, with its arguments. "?" stands for the first result. */
  next?: [tool: string, args: Arguments];
  /** Reasoning that the model should write before such a call. */
  think?: string;
  /** For a tool that gives sources: a text that the call could find, and the answer from it. */
  reading?: { text: string; answer: string };
}

/** A tool's `metadata`. */
export type ToolTraits = {
  examples?: ToolExample[];
  /** It changes something. The agent then reports it in the tool's words, and never the model's. */
  writes?: boolean;
  /** Its arguments come from the user alone. The model may not write them after it has read a result. */
  fromRequestOnly?: boolean;
  /** For some arguments, the only values that this request allows. */
  allowedValues?: (request: string) => Record<string, string[]>;
  /** A call for each thing in the request that only this tool can describe, such as a course code. */
  lookups?: (request: string) => Arguments[];
};

export function traitsOf(tool: { name: string; metadata?: object }): ToolTraits {
  return tool.metadata ?? {};
}
