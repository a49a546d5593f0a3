export { RERANKER, prepareReranker, rerankerIsReady } from "../vectors/reranker/index.ts";
