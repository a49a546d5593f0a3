// The file format of recorded replies.
import { existsSync, readFileSync } from "node:fs";
import { WorkbookError } from "../../system/errors.ts";
import { parseObject } from "../../system/json.ts";

export type Json = Record<string, unknown>;

export interface Message {
  role: string;
  content: string;
  calls?: { name: string; args: unknown }[];
  /** A digest of the pictures. */
  images?: string;
}

/** What a request asks, without the ids that differ from run to run. */
export interface Question {
  path: string;
  messages?: Message[];
  /** Each tool's name and a digest of its description and schema. */
  tools?: string[];
  /** A digest of the schema that constrains the reply. */
  format?: string;
  /** Options, and the model's name if it is not the recording's. They only break ties. */
  manner: Json;
}

export interface Reply {
  status: number;
  /** The lines of a stream before its last: text, or a whole message if it holds more. */
  pieces: (string | Json)[];
  /** The last line of a stream, or the whole of any other reply. */
  last: Json;
}

export interface Exchange {
  question: Question;
  reply: Reply;
}

export interface Recording {
  version: 1;
  /** The model that wrote these replies. */
  model: string;
  exchanges: Exchange[];
}

export function readRecording(path: string): Recording | undefined {
  if (!existsSync(path)) return undefined;
  const found = parseObject(readFileSync(path, "utf8")) as Partial<Recording> | undefined;
  if (Number(found?.version) > 1) {
    throw new WorkbookError(`${path} was made by a newer course.`, "Run `npm run update`.");
  }
  const whole = (exchange?: Exchange) =>
    exchange?.question?.manner && Array.isArray(exchange.reply?.pieces) && exchange.reply.last;
  const { version, model, exchanges } = found ?? {};
  if (version === 1 && model && Array.isArray(exchanges) && exchanges.every(whole)) {
    return { version, model, exchanges };
  }
  throw new WorkbookError(
    `The recording ${path} is damaged.`,
    "Restore it, or make a new one with `npm run lessons -- NN --record --fresh`.",
  );
}

/** A line for each question and one for its reply, so that a diff shows which changed. */
export function formatRecording({ version, model, exchanges }: Recording): string {
  const lines = exchanges.map(
    ({ question, reply }) =>
      `\n{"question":${JSON.stringify(question)},\n "reply":${JSON.stringify(reply)}}`,
  );
  return `{"version":${version},"model":${JSON.stringify(model)},"exchanges":[${lines}\n]}\n`;
}
