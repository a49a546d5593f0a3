// Lesson 11's cross-encoder, which scores how well a passage answers a question.
import { crossEncoderIsReady, prepareCrossEncoder } from "./prepare.ts";

export const RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2";

export const rerankerIsReady = (): boolean => crossEncoderIsReady(RERANKER);

export const prepareReranker = (): Promise<string> => prepareCrossEncoder(RERANKER);
