export { RERANKER, prepareReranker, rerankerIsReady } from "../vectors/cross-encoder/reranker.ts";
