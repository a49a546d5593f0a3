// Natural language inference: whether one text follows from another, in whatever words.
import { crossEncoderIsReady, prepareCrossEncoder } from "./prepare.ts";
import { loadTransformers } from "../transformers.ts";

export const ENTAILMENT_MODEL = "cross-encoder/nli-MiniLM2-L6-H768";

export const ENTAILMENT_BYTES = 330e6;

export const entailmentIsReady = (): boolean => crossEncoderIsReady(ENTAILMENT_MODEL);

export const prepareEntailment = (): Promise<string> => prepareCrossEncoder(ENTAILMENT_MODEL);

/** The three add up to 1. */
export type Inference = Record<"entailment" | "contradiction" | "neutral", number>;

type Judge = (premise: string, claim: string) => Promise<Inference>;

let judge: Promise<Judge> | undefined;

export async function infer(premise: string, claim: string): Promise<Inference> {
  judge ??= load().catch((error: unknown) => {
    judge = undefined;
    throw error;
  });
  return (await judge)(premise, claim);
}

async function load(): Promise<Judge> {
  const folder = await prepareEntailment();
  const { AutoModelForSequenceClassification, AutoTokenizer, softmax } = await loadTransformers();
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const model = await AutoModelForSequenceClassification.from_pretrained(folder);
  return async (premise, claim) => {
    const { logits } = await model(tokenizer(premise, { text_pair: claim, truncation: true }));
    const [contradiction, entailment, neutral] = softmax(logits.data);
    return { entailment, contradiction, neutral };
  };
}
